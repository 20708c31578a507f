// One file on its way to the server. The server drops it after any failure and when it has lain idle, and it is then sent again.

import { Gone, post, SqlError, startAction } from './api.js';

/** Below the 1 MiB that nginx takes by default. */
const PART_BYTES = 1_000_000;

/** @param {any} answer */
function checked(answer) {
  if (answer.error) {
    throw new SqlError(answer.error);
  }
  return answer;
}

/** @param {File} file @param {() => {database: string, table: string}} target @param {(bytes: number) => void} progress */
export function sending(file, target, progress) {
  /** @type {string | null} */
  let id = null;

  /** @param {AbortSignal} signal */
  async function send(signal) {
    id = checked(await post('upload/begin', { name: file.name, size: file.size, ...target() })).id;
    for (let offset = 0; offset < file.size; offset += PART_BYTES) {
      progress(offset);
      const part = await file.slice(offset, offset + PART_BYTES).arrayBuffer().catch((cause) => {
        throw new Error(`${file.name} has changed or gone since it was chosen. Choose it again.`, { cause });
      });
      checked(await post(`upload/part?id=${id}&offset=${offset}`, part, signal));
    }
  }

  /** @template T @param {() => Promise<T>} action @param {AbortSignal} signal @returns {Promise<T>} */
  async function onceSent(action, signal) {
    const wasThere = id !== null;
    try {
      if (!wasThere) {
        await send(signal);
      }
      signal.throwIfAborted();
      progress(file.size);
      return checked(await action());
    } catch (failure) {
      discard();
      if (failure instanceof Gone && wasThere) {
        return onceSent(action, signal);
      }
      throw failure;
    }
  }

  function discard() {
    if (id !== null) {
      post('upload/discard', { id }).catch(() => {});
    }
    id = null;
  }

  return {
    discard,
    /** @param {object} reading @param {AbortSignal} signal */
    preview: (reading, signal) => onceSent(() => post('upload/preview', { id, reading }, signal), signal),
    /** @param {object} reading @param {object} table @param {AbortSignal} signal @returns {Promise<import('./api.js').Report>} */
    load: (reading, table, signal) => onceSent(() => {
      const { report, cancel } = startAction('upload/load', (run) => ({ id, run, reading, table }));
      signal.addEventListener('abort', cancel);
      return report;
    }, signal).finally(() => (id = null)),
  };
}
