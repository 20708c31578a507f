// The page's only way to the server. The token is kept in localStorage, which unlike a cookie is never sent to another port
// of this host, nor along with another site's request.

/**
 * @typedef {{token: string, user: string, version: string}} SignIn
 * @typedef {{name: string, kind: 'NUMBER' | 'TIME' | 'BINARY' | 'TEXT'}} Column
 * @typedef {(string | null)[]} Row
 * @typedef {{columns: Column[], rows: Row[], cut: 'ROWS' | 'BYTES' | 'MEMORY' | null}} Grid
 * @typedef {{level: string, code: number, message: string}} Warning
 * @typedef {{grid: Grid | null, affectedRows: number, info: string, warnings: Warning[], millis: number}} Result
 * @typedef {{code: number, state: string, message: string}} Failure
 * @typedef {{results: Result[], error: Failure | null, database: string | null, stateEnded: boolean}} Report
 * @typedef {'EDITOR' | 'PLAN' | 'PAGE'} Purpose
 */

const KEY = 'varve.sign-in';

/** The first parts of two tabs' run ids differ, since they share a sign-in. */
const TAB = crypto.getRandomValues(new Uint32Array(2)).join('-');
let runs = 0;

export class SqlError extends Error {
  /** @param {Failure} failure */
  constructor({ code, state, message }) {
    super(`Error ${code} (${state}): ${message}`);
    this.code = code;
  }
}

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
    sessionStorage.clear();
    forget();
  }
}

/** Starting the page afresh leaves nothing of the account on it. */
function forget() {
  localStorage.removeItem(KEY);
  location.reload();
}

addEventListener('storage', (event) => event.key === KEY && location.reload());

/** @param {string} action @param {object} body @param {AbortSignal} [signal] */
async function post(action, body, signal) {
  const who = signedIn();
  /** @param {unknown} cause */
  const lost = (cause) => {
    if (signal?.aborted) {
      throw cause;
    }
    dispatchEvent(new Event('unreachable'));
    throw new Unreachable('The server does not answer.', { cause });
  };
  const response = await fetch(`/console/${action}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(who && { Authorization: `Bearer ${who.token}` }) },
    body: JSON.stringify(body),
    signal,
  }).catch(lost);
  if (response.status === 401 && who) {
    forget();
  }
  const answer = await response.json().catch(lost);
  if (!response.ok) {
    throw new Error(answer.error);
  }
  return answer;
}

/**
 * Starts a script. A cancel asks the server, so that the report still says which statements took effect. If the script has
 * not arrived there yet, it drops the connection instead.
 *
 * @param {string} sql @param {string} database @param {Purpose} purpose
 * @returns {{report: Promise<Report>, cancel: () => Promise<void>}}
 */
export function start(sql, database, purpose) {
  const id = `${TAB}-${++runs}`;
  const connection = new AbortController();
  return {
    report: warningOfLoss(post('sql', { id, sql, database, purpose }, connection.signal)),
    async cancel() {
      const { found } = await post('cancel', { id }).catch(() => ({ found: false }));
      if (!found) {
        connection.abort(new Error('Cancelled. A write may have finished first.'));
      }
    },
  };
}

/**
 * Runs the page's own statements, and gives the rows of each, by column name.
 *
 * @param {string[]} statements @param {AbortSignal} [signal]
 * @returns {Promise<{rows: any[], cut: boolean}[]>}
 */
export async function ask(statements, signal) {
  /** @type {Report} */
  const report = await post('sql', { id: '', sql: statements.join(';\n'), database: '', purpose: 'PAGE' }, signal);
  if (report.error) {
    throw new SqlError(report.error);
  } else if (report.results.some(({ grid }) => grid?.cut === 'MEMORY')) {
    throw new Error("Other runs hold the console's memory. Try again in a moment.");
  }
  return report.results.map(({ grid }) => ({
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
  const report = await warningOfLoss(post('sql', { id: '', sql, database: '', purpose: 'EDITOR' }));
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
