// A listing that the server gives a page at a time. The page in sight is refreshed.

import { ask } from './api.js';
import { button, el, fill, muted, problem } from './dom.js';
import { count } from './format.js';
import { poll } from './poll.js';

const REFRESH_MILLIS = 4000;

/**
 * @param {string} sql a SHOW statement without a LIMIT
 * @param {number} size the rows on a page
 * @param {(rows: any[], offset: number) => void} draw
 * @param {AbortSignal} signal
 */
export function pager(sql, size, draw, signal) {
  const [newer, older] = [button('Newer', () => turn(-size)), button('Older', () => turn(size))];
  const place = muted();
  const controls = el('div', { className: 'toolbar pager', hidden: true }, place, newer, older);
  let offset = 0;
  let shown = '';

  /** @param {number} rows */
  function turn(rows) {
    offset = Math.max(0, offset + rows);
    load().catch((cause) => fill(failure, problem(cause)));
  }

  /** Asks for one row more than it shows, which tells if there is another page. @returns {Promise<void>} */
  async function load() {
    const from = offset;
    const [{ rows }] = await ask([`${sql} LIMIT ${from}, ${size + 1}`], signal);
    if (from !== offset) {
      return;
    } else if (rows.length === 0 && from > 0) {
      offset -= size;
      return load();
    } else if (shown !== JSON.stringify([from, rows])) {
      shown = JSON.stringify([from, rows]);
      draw(rows.slice(0, size), from);
      fill(place, `${count(from + 1)} to ${count(from + Math.min(size, rows.length))}`);
      newer.disabled = from === 0;
      older.disabled = rows.length <= size;
      controls.hidden = newer.disabled && older.disabled;
    }
  }

  const failure = Object.assign(poll(load, signal, REFRESH_MILLIS), { className: 'messages' });
  return el('div', {}, failure, controls);
}
