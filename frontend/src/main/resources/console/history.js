// A table's versions, newest first, each with a button that brings it back.

import { change, confirmChange } from './confirm.js';
import { badge, button, card, el, empty } from './dom.js';
import { bytes, count } from './format.js';
import { editorLink } from './links.js';
import { listing } from './listing.js';
import { pager } from './pager.js';

/**
 * A row of SHOW HISTORY, and whether it is the table as it is.
 * @typedef {{Version: string, Time: string, Kind: string, Account: string | null, RowsAdded: string, RowsRemoved: string, Bytes: string, current: boolean}} Version
 */

const PAGE = 10;

/** @param {string} table quoted @param {(messages: HTMLElement[]) => unknown} changed @param {AbortSignal} signal */
export function historyCard(table, changed, signal) {
  /** @param {Version} version */
  function restore({ Version, Time }) {
    const sql = `RESTORE TABLE ${table} TO VERSION ${BigInt(Version)}`;
    confirmChange(`Restore version ${Version}?`, [
      el('p', {}, `The table gets the rows and the definition that it had at ${Time.slice(0, 19)}. Every later change is undone, and stays in the history.`),
      el('pre', {}, sql),
    ], 'Restore table', async () => void changed(await change(sql, `Restored version ${Version}.`)), signal);
  }

  /** @param {Version} version */
  const actions = (version) => el('span', { className: 'actions' },
    editorLink('View', `SELECT * FROM ${table} FOR VERSION AS OF ${BigInt(version.Version)} LIMIT 100`),
    version.current ? badge('current', 'good') : button('Restore…', () => restore(version)));

  /** @type {import('./listing.js').Column<Version>[]} */
  const columns = [
    { title: 'Version', cell: (version) => version.Version },
    { title: 'Time', cell: (version) => version.Time.slice(0, 19) },
    { title: 'Change', cell: (version) => version.Kind, className: 'wide' },
    { title: 'Account', cell: (version) => version.Account },
    { title: 'Rows added', cell: (version) => count(version.RowsAdded), className: 'number' },
    { title: 'Rows removed', cell: (version) => count(version.RowsRemoved), className: 'number' },
    { title: 'Size', cell: (version) => bytes(version.Bytes), className: 'number' },
    { title: '', cell: actions, className: 'number' },
  ];
  const list = listing(columns, (version) => version.Version, empty('No versions are kept', 'The next change makes one.'));
  const pages = pager(`SHOW HISTORY FROM ${table}`, PAGE,
    (rows, offset) => list.update(rows.map((row, i) => ({ ...row, current: offset + i === 0 }))), signal);
  return Object.assign(card('History', list.element, pages), { id: 'history' });
}
