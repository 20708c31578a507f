// The recycle bin, or one table's part of it, a page at a time. A selection lasts from page to page.

import { quoteName, quoteText } from './api.js';
import { change, confirmChange } from './confirm.js';
import { badge, button, card, el, empty, field, fill, muted, problem } from './dom.js';
import { bytes, count, plural, relative, seconds, sum } from './format.js';
import { listing } from './listing.js';
import { pager } from './pager.js';

/**
 * A row of SHOW RECYCLE BIN.
 * @typedef {object} Entry
 * @property {string} Id
 * @property {string} DbName
 * @property {string | null} TableName
 * @property {string | null} PartitionName
 * @property {string | null} Range
 * @property {string} Rows
 * @property {string} Bytes
 * @property {string} DropTime
 * @property {string} ExpiresAt
 * @property {string | null} Cause
 * @property {string | null} Undo null if a later entry has the same name
 *
 * @typedef {{subject: string, sql: string}} Step
 */

const PAGE = 20;

/** @param {Entry} entry */
const kindOf = ({ TableName, PartitionName }) => (TableName === null ? 'database' : PartitionName === null ? 'table' : 'partition');

/** @param {Entry} entry */
const ownerOf = ({ DbName, TableName }) => (TableName === null ? DbName : `${DbName}.${TableName}`);

/** Tables and databases are recovered by name, which finds the latest. @param {Entry} entry */
const isRecoverable = (entry) => kindOf(entry) === 'partition' || entry.Undo !== null;

/** The condition for a table's own partitions. @param {string} database @param {string} table */
export function partitionsOf(database, table) {
  return `DbName = BINARY ${quoteText(database)} AND TableName = BINARY ${quoteText(table)} AND PartitionName IS NOT NULL`;
}

/**
 * Databases come first, and then tables, since the others may need them. A table's partitions return in one commit.
 *
 * @param {Entry[]} entries @param {string} newName of a single table or database, or empty @returns {Step[]}
 */
function stepsFor(entries, newName) {
  const ofKind = (/** @type {string} */ kind) => entries.filter((entry) => kindOf(entry) === kind);
  const tableOf = (/** @type {Entry} */ entry) => quoteName(entry.DbName, entry.TableName ?? '');
  const as = newName && ` AS ${quoteName(newName)}`;
  const partitions = ofKind('partition');
  return [
    ...ofKind('database').map((entry) => ({ subject: `the database ${newName || entry.DbName}`, sql: `RECOVER DATABASE ${quoteName(entry.DbName)}${as}` })),
    ...ofKind('table').map((entry) => ({ subject: `the table ${entry.DbName}.${newName || entry.TableName}`, sql: `RECOVER TABLE ${tableOf(entry)}${as}` })),
    ...[...new Set(partitions.map(tableOf))].map((table) => {
      const own = partitions.filter((entry) => tableOf(entry) === table);
      return {
        subject: `${plural(own.length, 'partition')} of ${ownerOf(own[0])}`,
        sql: `RECOVER PARTITIONS FROM ${table} ID IN (${own.map(({ Id }) => BigInt(Id)).join(', ')})`,
      };
    }),
  ];
}

/** One step's failure does not stop the next. @param {Step[]} steps */
async function recover(steps) {
  const messages = [];
  for (const { subject, sql } of steps) {
    messages.push(...await change(sql, `Recovered ${subject}.`).catch((cause) => [problem(`Could not recover ${subject}. ${cause.message}`)]));
  }
  return messages;
}

/**
 * @param {{title: string | null, condition: string, now: number}} view `condition` is SQL on the columns of an entry
 * @param {(messages: HTMLElement[]) => unknown} changed
 * @param {AbortSignal} signal
 */
export function binCard({ title, condition, now }, changed, signal) {
  /** @type {Map<string, Entry>} */
  const selected = new Map();
  /** @type {Map<HTMLInputElement, Entry>} */
  const boxes = new Map();
  const all = el('input', { type: 'checkbox', onchange: () => select([...boxes.values()], all.checked) });
  const start = button('Recover…', confirmRecovery, 'primary');
  const chosen = muted();
  const tools = el('div', { className: 'toolbar', hidden: true }, el('label', { className: 'field' }, all, 'Select this page'), start, chosen);
  const body = el('div');
  const opened = Date.now();

  /** @param {Entry[]} entries @param {boolean} wanted */
  function select(entries, wanted) {
    entries.forEach((entry) => (wanted ? selected.set(entry.Id, entry) : selected.delete(entry.Id)));
    boxes.forEach((entry, box) => (box.checked = selected.has(entry.Id)));
    all.checked = boxes.size > 0 && [...boxes.keys()].every((box) => box.checked);
    start.disabled = selected.size === 0;
    fill(chosen, selected.size > 0 && `${count(selected.size)} selected, with ${plural(sum([...selected.values()], 'Rows'), 'row')}`);
  }

  /** @param {Entry} entry */
  function checkbox(entry) {
    const box = el('input', {
      type: 'checkbox',
      ariaLabel: `Select ${entry.PartitionName ?? ownerOf(entry)}`,
      disabled: !isRecoverable(entry),
      title: isRecoverable(entry) ? '' : 'Recover the later one of this name first',
      onchange: () => select([entry], box.checked),
    });
    if (isRecoverable(entry)) {
      boxes.set(box, entry);
    }
    return box;
  }

  function confirmRecovery() {
    const entries = [...selected.values()];
    const name = el('input', { name: 'as', placeholder: entries[0].TableName ?? entries[0].DbName });
    confirmChange('Recover from the recycle bin?', [
      el('ul', {}, ...stepsFor(entries, '').map(({ subject }) => el('li', {}, subject))),
      entries.some((entry) => kindOf(entry) === 'partition') && el('p', {},
        'The rows of each partition join those that the table has for the same values. A partition that has expired is dropped again, unless the rule has changed.'),
      entries.length === 1 && kindOf(entries[0]) !== 'partition' && field('Under the name', name),
    ], 'Recover', async () => void changed(await recover(stepsFor(entries, name.value))), signal);
  }

  /** @type {import('./listing.js').Column<Entry>[]} */
  const columns = [
    { title: '', cell: checkbox },
    { title: 'Kind', cell: (entry) => badge(kindOf(entry), kindOf(entry) === 'partition' ? 'plain' : 'busy') },
    {
      title: 'Name',
      cell: (entry) => (entry.PartitionName === null ? ownerOf(entry) : el('span', { title: entry.Range ?? '' }, muted(`${ownerOf(entry)} `), entry.PartitionName)),
      className: 'wide',
    },
    { title: 'Dropped by', cell: (entry) => el('span', { title: entry.Cause ?? '' }, entry.Cause) },
    { title: 'Rows', cell: (entry) => count(entry.Rows), className: 'number' },
    { title: 'Size', cell: (entry) => bytes(entry.Bytes), className: 'number' },
    { title: 'Dropped', cell: (entry) => entry.DropTime.slice(0, 19) },
    { title: 'Deleted', cell: (entry) => relative(seconds(entry.ExpiresAt), now + (Date.now() - opened) / 1000) },
  ];
  const pages = pager(`SHOW RECYCLE BIN WHERE ${condition} ORDER BY Id DESC`, PAGE, (entries) => {
    // A listing that is updated would keep its old boxes.
    const list = listing(columns, (entry) => entry.Id, empty('Nothing to recover', 'What is dropped waits here until it is deleted for good.'));
    const focused = boxes.get(/** @type {HTMLInputElement} */ (document.activeElement));
    boxes.clear();
    list.update(entries);
    fill(body, list.element);
    boxes.forEach((entry, box) => entry.Id === focused?.Id && box.focus());
    tools.hidden = entries.length === 0;
    select([], false);
  }, signal);
  return Object.assign(card(title, tools, body, pages), { id: 'bin' });
}
