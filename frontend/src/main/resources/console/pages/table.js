// One table: its partitions on a timeline and in a grid, what was dropped from it, and its definition.

import { ask, quoteName } from '../api.js';
import { badge, card, el, empty, figures, fill, heading, muted, notice } from '../dom.js';
import { bytes, count, plural, relative, seconds, sum } from '../format.js';
import { compareNumbers, compareText, drawGrid } from '../grid.js';
import { editorLink } from '../links.js';
import { listing } from '../listing.js';
import { drawTimeline, expiryOf, fateOf } from '../timeline.js';

/**
 * @typedef {import('../timeline.js').Partition} Partition
 * @typedef {{PartitionName: string, Rows: string, Bytes: string, DropTime: string, ExpiresAt: string, Cause: string | null, Undo: string | null}} Binned
 */

const MOST_BINNED = 20;

/** @param {import('../app.js').Visit} visit */
export async function show({ root, parameters, signal }) {
  const [database, name] = [parameters.get('database') ?? '', parameters.get('name') ?? ''];
  const table = quoteName(database, name);
  document.title = `${database}.${name} · Varve`;
  fill(root, heading(el('span', {}, muted(`${database}.`), name), editorLink('Query', `SELECT * FROM ${table} LIMIT 100`)));

  // The partitions have a run of their own, since they may fill it.
  const [[fates], [clock, definition, rules, bin]] = await Promise.all([
    ask([`SHOW RETENTION FROM ${table}`], signal),
    ask(['SELECT NOW() AS now', `SHOW CREATE TABLE ${table}`, 'SHOW RETENTION', 'SHOW RECYCLE BIN'], signal),
  ]);
  const ofTable = (/** @type {{DbName: string, TableName: string}} */ row) => row.DbName === database && row.TableName === name;
  /** @type {Partition[]} */
  const partitions = fates.rows;
  const retention = rules.rows.find(ofTable);
  const binned = bin.rows.filter((row) => ofTable(row) && row.PartitionName !== null).reverse();
  const now = seconds(clock.rows[0].now);
  const [timeline, grid] = [card('Timeline'), card('Partitions')];

  root.append(...[
    figures([
      ['Rows', count(sum(partitions, 'Rows'))],
      ['Size', bytes(sum(partitions, 'Bytes'))],
      ['Partitions', retention ? count(partitions.length) : 'Not partitioned'],
      ['Retention', retention?.Rule ?? 'Keeps everything'],
    ]),
    Number(retention?.DropsPartitions) > 0 && notice(`The next pass, ${relative(seconds(retention.NextPassAt), now)}, drops ${
      plural(retention.DropsPartitions, 'partition')} with ${plural(retention.DropsRows, 'row')}.`),
    retention?.Note && notice(retention.Note),
    fates.cut && notice(`Only the first ${plural(partitions.length, 'partition')} are shown and counted.`),
    retention && timeline,
    retention && partitions.length > 0 && grid,
    binned.length > 0 && recycleBin(binned, now),
    card('Definition', el('pre', { tabIndex: 0 }, definition.rows[0]['Create Table'])),
  ].filter(Boolean));

  if (partitions.length === 0) {
    timeline.append(empty('No partitions yet', 'They show here as soon as they are made.'));
  } else if (retention) {
    drawTimeline(timeline, partitions, now, signal);
    drawGrid(grid, partitionColumns(now), partitions, signal);
  }
}

/** @param {number} now @returns {import('../grid.js').Column<Partition>[]} */
function partitionColumns(now) {
  return [
    { title: 'Name', cell: (p) => p.PartitionName, compare: (a, b) => compareText(a.PartitionName, b.PartitionName) },
    { title: 'Holds', cell: (p) => p.Range, compare: (a, b) => compareText(a.RangeStart ?? a.Range, b.RangeStart ?? b.Range) },
    { title: 'Rows', cell: (p) => count(p.Rows), compare: (a, b) => compareNumbers(a.Rows, b.Rows), number: true },
    { title: 'Size', cell: (p) => bytes(p.Bytes), compare: (a, b) => compareNumbers(a.Bytes, b.Bytes), number: true },
    { title: 'Expires', cell: (p) => expiryCell(p, now), compare: (a, b) => compareText(a.ExpiresAt, b.ExpiresAt) },
  ];
}

/** @param {Partition} partition @param {number} now */
function expiryCell(partition, now) {
  const expiry = expiryOf(partition, now);
  return expiry
    ? el('span', {}, badge(expiry, fateOf(partition, now).tone), ' ', muted(partition.ExpiresAt?.slice(0, 19)))
    : muted(partition.Note ?? 'never');
}

/** @param {Binned[]} entries newest first @param {number} now */
function recycleBin(entries, now) {
  /** @type {import('../listing.js').Column<Binned>[]} */
  const columns = [
    { title: 'Partition', cell: (entry) => entry.PartitionName },
    { title: 'Dropped by', cell: (entry) => entry.Cause, className: 'wide' },
    { title: 'Rows', cell: (entry) => count(entry.Rows), className: 'number' },
    { title: 'Size', cell: (entry) => bytes(entry.Bytes), className: 'number' },
    { title: 'Dropped', cell: (entry) => entry.DropTime.slice(0, 19) },
    { title: 'Deleted', cell: (entry) => relative(seconds(entry.ExpiresAt), now) },
    { title: '', cell: (entry) => entry.Undo && editorLink('Recover…', entry.Undo), className: 'number' },
  ];
  const list = listing(columns, (entry) => String(entries.indexOf(entry)), el('div'));
  list.update(entries.slice(0, MOST_BINNED));
  return card(entries.length > MOST_BINNED ? `Recycle bin: the newest ${MOST_BINNED} of ${count(entries.length)}` : 'Recycle bin', list.element);
}
