// The page's only way to the server. The token is kept in localStorage, which unlike a cookie is never sent to another port
// of this host, nor along with another site's request. Every address is relative to the page, which a proxy may serve under any path.

import { dropDraft } from './draft.js';

/**
 * @typedef {{token: string, user: string, version: string}} SignIn
 * @typedef {{name: string, kind: 'NUMBER' | 'TIME' | 'BINARY' | 'TEXT'}} Column
 * @typedef {(string | null)[]} Row
 * @typedef {{columns: Column[], rows: Row[], cut: 'ROWS' | 'BYTES' | 'MEMORY' | null}} Grid
 * @typedef {{level: string, code: number, message: string}} Warning
 * @typedef {{grid: Grid | null, affectedRows: number, info: string, warnings: Warning[], millis: number}} Result
 * @typedef {{code: number, state: string, message: string}} Failure
 * @typedef {{results: Result[], error: Failure | null, database: string | null, stateEnded: boolean}} Report
 * @typedef {'EDITOR' | 'PLAN' | 'ACTION' | 'PAGE'} Purpose
 */

/** One proxy may serve several servers. */
const KEY = `varve.sign-in:${location.pathname}`;
/** Tells other tabs that the sign-in has not ended by itself. */
const SIGNED_OUT = 'null';
/** Well within the minute that nginx waits by default. */
const HEARTBEAT_MILLIS = 15_000;
/** How long the report of a run that has just ended may still be on its way. */
const REPORT_MILLIS = 1000;
/** What a proxy answers when it has lost the server. */
const BAD_GATEWAY = [502, 503, 504];

/** The first parts of two tabs' run ids differ, since they share a sign-in. */
const TAB = crypto.getRandomValues(new Uint32Array(2)).join('-');
let runs = 0;
/** The page's own statements take turns, so that they use only one of the account's connections. @type {Promise<unknown>} */
let asking = Promise.resolve();

export class SqlError extends Error {
  /** @param {Failure} failure */
  constructor({ code, state, message }) {
    super(`Error ${code} (${state}): ${message}`);
    this.code = code;
    this.reason = message;
  }
}

/** The server no longer has an uploaded file. */
export class Gone extends Error {}

/** No answer came, so a request may or may not have been carried out. */
class Unreachable extends Error {}

/** @param {Promise<Report>} report of a run that may write */
function warningOfLoss(report) {
  return report.catch((cause) => {
    throw cause instanceof Unreachable
      ? new Error('The connection was lost, so the outcome is unknown. Check whether a write took effect before you run it again.', { cause })
      : cause;
  });
}

/** @returns {SignIn | null} */
export function signedIn() {
  return JSON.parse(localStorage.getItem(KEY) ?? 'null');
}

/** @param {string} user @param {string} password */
export async function signIn(user, password) {
  localStorage.setItem(KEY, JSON.stringify(await post('sign-in', { user, password })));
}

export async function signOut() {
  try {
    await post('sign-out', {});
  } finally {
    dropDraft();
    localStorage.setItem(KEY, SIGNED_OUT);
    forget();
  }
}

/** Starting the page afresh leaves nothing of the account on it. */
function forget() {
  localStorage.removeItem(KEY);
  location.reload();
}

addEventListener('storage', ({ key, newValue }) => {
  if (key === KEY) {
    if (newValue === SIGNED_OUT) {
      dropDraft();
    }
    location.reload();
  }
});

/** @param {string} action @param {object | ArrayBuffer} body @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function post(action, body, signal) {
  const who = signedIn();
  /** @param {unknown} cause */
  const lost = (cause) => {
    if (signal?.aborted) {
      throw signal.reason;
    }
    dispatchEvent(new Event('unreachable'));
    throw new Unreachable('The server does not answer.', { cause });
  };
  const raw = body instanceof ArrayBuffer;
  const response = await fetch(`console/${action}`, {
    method: 'POST',
    headers: {
      'Content-Type': raw ? 'application/octet-stream' : 'application/json',
      'Varve-Console': '1',
      'Varve-Heartbeat': String(HEARTBEAT_MILLIS),
      ...(who && { Authorization: `Bearer ${who.token}` }),
    },
    body: raw ? body : JSON.stringify(body),
    keepalive: action === 'upload/discard',
    signal,
  }).catch(lost);
  // Another tab may have signed in again meanwhile.
  if (response.status === 401 && who && signedIn()?.token === who.token) {
    forget();
  }
  const answer = await response.json().catch((cause) => (response.ok || BAD_GATEWAY.includes(response.status)
    ? lost(cause)
    : { error: `The proxy answered ${response.status} ${response.statusText}` }));
  // After a heartbeat, even a refusal has the status 200.
  if (typeof answer.error === 'string') {
    throw response.status === 410 ? new Gone(answer.error) : new Error(answer.error);
  }
  return answer;
}

/** @param {string} sql @param {string} database @param {Purpose} purpose */
export function start(sql, database, purpose) {
  return startAction('sql', (id) => ({ id, sql, database, purpose }));
}

/**
 * Starts a run. A cancel names it to the server, so that it can stop no other, and the report still says which statements
 * took effect. If the run is not found there and gives no report either, it has not arrived, and its connection is dropped.
 *
 * @param {string} action @param {(id: string) => object} bodyFor
 * @returns {{report: Promise<Report>, cancel: () => Promise<void>}}
 */
export function startAction(action, bodyFor) {
  const id = `${TAB}-${++runs}`;
  const connection = new AbortController();
  return {
    report: warningOfLoss(post(action, bodyFor(id), connection.signal)),
    async cancel() {
      const { found } = await post('cancel', { id }).catch(() => ({ found: false }));
      if (!found) {
        setTimeout(() => connection.abort(new Error('Cancelled. A write may have finished first.')), REPORT_MILLIS);
      }
    },
  };
}

/**
 * Runs the page's own statements, and gives the rows of each, by column name.
 *
 * @param {string[]} statements @param {AbortSignal} [signal]
 * @returns {Promise<{rows: any[], cut: boolean, warnings: Warning[]}[]>}
 */
export async function ask(statements, signal) {
  /** @type {Promise<Report>} */
  const asked = asking.then(() => post('sql', { id: '', sql: statements.join(';\n'), database: '', purpose: 'PAGE' }, signal));
  asking = asked.catch(() => {});
  const report = await asked;
  if (report.error) {
    throw new SqlError(report.error);
  } else if (report.results.some(({ grid }) => grid?.cut === 'MEMORY')) {
    throw new Error("Other runs hold the console's memory. Try again in a moment.");
  }
  return report.results.map(({ grid, warnings }) => ({
    warnings,
    rows: grid?.rows.map((row) => Object.fromEntries(grid.columns.map(({ name }, i) => [name, row[i]]))) ?? [],
    cut: Boolean(grid?.cut),
  }));
}

/**
 * Runs one statement that changes something. It has no signal, so leaving the page does not cancel it.
 *
 * @param {string} sql @returns {Promise<Warning[]>}
 */
export async function execute(sql) {
  /** @type {Report} */
  const report = await warningOfLoss(post('sql', { id: '', sql, database: '', purpose: 'ACTION' }));
  if (report.error) {
    throw new SqlError(report.error);
  }
  return report.results.flatMap(({ warnings }) => warnings);
}

/** @param {...string} parts */
export function quoteName(...parts) {
  return parts.map((part) => `\`${part.replaceAll('`', '``')}\``).join('.');
}

/** @param {string} text */
export function quoteText(text) {
  return `'${text.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`;
}
