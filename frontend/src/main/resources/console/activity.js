// What the pages of queries and loads share: what runs now, with a way to cancel it, above what ran last.

import { ask, quoteText } from './api.js';
import { badge, button, card, el, fill, heading, muted, problem } from './dom.js';
import { count, duration } from './format.js';
import { listing } from './listing.js';
import { poll } from './poll.js';

/**
 * @typedef {object} Work
 * @property {string | null} QUERY_ID null, like the user and the start, for a prepared load
 * @property {string | null} [LABEL]
 * @property {string | null} [TABLE_SCHEMA]
 * @property {string | null} USER
 * @property {'QUEUED' | 'RUNNING' | 'PREPARED' | 'FINISHED' | 'FAILED' | 'CANCELLED'} STATE
 * @property {string | null} START_TIME
 * @property {string | null} DURATION_MS
 * @property {string | null} ROW_COUNT
 * @property {string | null} ERROR_CODE
 * @property {string | null} ERROR_MESSAGE
 */

const MOST_ROWS = 200;
const OPEN = "STATE IN ('QUEUED', 'RUNNING', 'PREPARED')";
/** An id ends in a counter, which orders the work of one instant. */
const NEWEST_FIRST = 'START_TIME DESC, LENGTH(QUERY_ID) DESC, QUERY_ID DESC';
const TONES = /** @type {const} */ ({ QUEUED: 'warn', RUNNING: 'busy', PREPARED: 'warn', FINISHED: 'good', FAILED: 'bad', CANCELLED: 'plain' });

/** @param {Work} work */
export function errorOf(work) {
  return work.ERROR_MESSAGE && el('div', { className: 'error-line' }, `${work.ERROR_CODE}: ${work.ERROR_MESSAGE}`);
}

/**
 * @template {Work} Item
 * @param {import('./app.js').Visit} visit
 * @param {object} kind
 * @param {string} kind.title
 * @param {string} kind.table of information_schema
 * @param {string} kind.condition which of its rows to show
 * @param {import('./listing.js').Column<Item>[]} kind.columns those that say what the work is
 * @param {HTMLElement} kind.noneRunning
 * @param {HTMLElement} kind.noneRecent
 */
export function showActivity({ root, signal }, { title, table, condition, columns, noneRunning, noneRecent }) {
  const refusal = el('div');

  /** @type {import('./listing.js').Column<Item>[]} */
  const all = [
    { title: 'State', cell: ({ STATE }) => badge(STATE.toLowerCase(), TONES[STATE]) },
    ...columns,
    { title: 'User', cell: (work) => work.USER },
    { title: 'Started', cell: (work) => work.START_TIME?.slice(0, 19) },
    { title: 'Time', cell: (work) => duration(work.DURATION_MS), className: 'number' },
    { title: 'Rows', cell: (work) => count(work.ROW_COUNT), className: 'number' },
  ];
  const keyOf = (/** @type {Item} */ work) => work.QUERY_ID ?? JSON.stringify([work.TABLE_SCHEMA, work.LABEL]);
  const running = listing([...all, { title: '', cell: cancelButton, className: 'number' }], keyOf, noneRunning);
  const recent = listing(all, keyOf, noneRecent);

  /** @param {Item} work */
  function cancelButton(work) {
    const id = work.QUERY_ID;
    return id === null
      ? muted('awaits its commit')
      : button('Cancel', () => ask([`KILL QUERY ${quoteText(id)}`])
        .then(refresh)
        .then(() => fill(refusal), (failure) => fill(refusal, problem(failure))), 'danger');
  }

  async function refresh() {
    const [open, ended] = await ask([OPEN, `NOT ${OPEN}`].map((state) =>
      `SELECT * FROM information_schema.${table} WHERE ${state} AND ${condition} ORDER BY ${NEWEST_FIRST} LIMIT ${MOST_ROWS}`));
    running.update(open.rows);
    recent.update(ended.rows);
  }

  fill(root,
    heading(title, muted(`The newest ${MOST_ROWS}, refreshed as you watch`)),
    poll(refresh, signal),
    refusal,
    card('Running', running.element),
    card('Recent', recent.element));
}
