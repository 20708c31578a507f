// What the pages of queries and loads share: what runs now, with a way to cancel it, above what ran last.

import { ask, quoteText, SqlError } from './api.js';
import { badge, button, card, el, fill, heading, muted, notice, problem, update } from './dom.js';
import { count, duration } from './format.js';
import { listing } from './listing.js';
import { poll } from './poll.js';

/**
 * @typedef {object} Work
 * @property {string | null} QUERY_ID null, like the user and the start, for a prepared load
 * @property {string | null} [LABEL]
 * @property {string | null} [TABLE_SCHEMA]
 * @property {string | null} USER
 * @property {string | null} FRONTEND
 * @property {'QUEUED' | 'RUNNING' | 'PREPARED' | 'FINISHED' | 'FAILED' | 'CANCELLED' | 'ENDED'} STATE
 * @property {string | null} START_TIME
 * @property {string | null} DURATION_MS
 * @property {string | null} ROW_COUNT
 * @property {string | null} ERROR_CODE
 * @property {string | null} ERROR_MESSAGE
 */

const MOST_ROWS = 200;
const OPEN_STATES = ['QUEUED', 'RUNNING', 'PREPARED'];
const OPEN = `STATE IN (${OPEN_STATES.map(quoteText).join(', ')})`;
const UNKNOWN_ID = 1094;
/** An id ends in a counter, which orders the work of one instant. */
const NEWEST_FIRST = 'START_TIME DESC, LENGTH(QUERY_ID) DESC, QUERY_ID DESC';
/** So that a statement that starts does not move those above it. */
const OLDEST_FIRST = NEWEST_FIRST.replaceAll(' DESC', '');
const TONES = /** @type {const} */ ({ QUEUED: 'warn', RUNNING: 'busy', PREPARED: 'warn', FINISHED: 'good', FAILED: 'bad', CANCELLED: 'plain', ENDED: 'plain' });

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
 * @param {import('./listing.js').Column<Item>[]} [kind.counts] those that follow its number of rows
 * @param {HTMLElement} kind.noneRunning
 * @param {HTMLElement} kind.noneRecent
 */
export function showActivity({ root, signal }, { title, table, condition, columns, counts = [], noneRunning, noneRecent }) {
  const [refusal, warnings] = [el('div'), el('div', { className: 'page' })];
  let severalFrontends = false;

  /** @type {import('./listing.js').Column<Item>[]} */
  const all = [
    { title: 'State', cell: ({ STATE }) => badge(STATE.toLowerCase(), TONES[STATE]) },
    ...columns,
    { title: 'User', cell: (work) => el('div', {}, work.USER, severalFrontends && work.FRONTEND && el('div', { className: 'muted aside' }, `on ${work.FRONTEND}`)) },
    { title: 'Started', cell: (work) => work.START_TIME?.slice(0, 19) },
    { title: 'Time', cell: (work) => duration(work.DURATION_MS), className: 'number' },
    { title: 'Rows', cell: (work) => count(work.ROW_COUNT), className: 'number' },
    ...counts,
  ];
  const keyOf = (/** @type {Item} */ work) => work.QUERY_ID ?? JSON.stringify([work.TABLE_SCHEMA, work.LABEL]);
  const running = listing([...all, { title: '', cell: cancelButton, className: 'number' }], keyOf, noneRunning);
  const recent = listing(all, keyOf, noneRecent);

  /** @type {Item[]} */
  let listed = [];

  /** @param {Item} work */
  function cancelButton(work) {
    const id = work.QUERY_ID;
    if (id === null) {
      return muted('awaits its commit');
    }
    return Object.assign(button('Cancel', () => ask([`KILL QUERY ${quoteText(id)}`]).then(
      () => fill(refusal),
      (failure) => fill(refusal, failure instanceof SqlError && failure.code === UNKNOWN_ID ? notice('It had already ended.') : problem(failure)),
    ).then(refresh).catch(() => {}), 'danger'), { disabled: !OPEN_STATES.includes(work.STATE) });
  }

  async function refresh() {
    const [open, ended] = await ask([[OPEN, OLDEST_FIRST], [`NOT ${OPEN}`, NEWEST_FIRST]].map(([state, order]) =>
      `SELECT * FROM information_schema.${table} WHERE ${state} AND ${condition} ORDER BY ${order} LIMIT ${MOST_ROWS}`));
    severalFrontends = new Set([...open.rows, ...ended.rows].flatMap(({ FRONTEND }) => FRONTEND ?? [])).size > 1;
    update(warnings, ...ended.warnings.map(({ message }) => notice(message)));
    // While the user aims at a Cancel, work that ends keeps its row. The next statement would otherwise take its place, and the click.
    const latest = new Map([...open.rows, ...ended.rows].map((work) => [keyOf(work), work]));
    const held = running.element.matches(':hover, :has(:focus-visible)') ? listed.slice(0, MOST_ROWS) : [];
    const keys = new Set(held.map(keyOf));
    listed = [...held.map((work) => latest.get(keyOf(work)) ?? { ...work, STATE: 'ENDED' }), ...open.rows.filter((work) => !keys.has(keyOf(work)))];
    running.update(listed);
    recent.update(ended.rows);
  }

  fill(root,
    heading(title, muted(`The newest ${MOST_ROWS}, refreshed as you watch`)),
    poll(refresh, signal),
    Object.assign(card('Running', running.element), { id: 'running' }),
    refusal,
    warnings,
    card('Recent', recent.element));
}
