// One table: its partitions on a timeline and in a grid, its versions, what was dropped from it, and its definition.

import { ask, quoteName } from '../api.js';
import { binCard, partitionsOf } from '../bin.js';
import { badge, card, el, empty, figures, fill, heading, muted, notice, update } from '../dom.js';
import { expiryInWords } from '../expiry.js';
import { bytes, bytesIn, count, plural, seconds, sum } from '../format.js';
import { compareNames, compareNumbers, compareText, drawGrid } from '../grid.js';
import { historyCard } from '../history.js';
import { editorLink } from '../links.js';
import { poll } from '../poll.js';
import { drawTimeline, expiryOf, fateOf } from '../timeline.js';

/** @typedef {import('../timeline.js').Partition & {place: number}} Partition `place` is in the server's order, which is that of the bounds' values */

const REFRESH_MILLIS = 5000;

/** Draws the page, and again after each change that it makes. @param {import('../app.js').Visit} visit */
export function show({ root, parameters, signal }) {
  let drawing = new AbortController();
  signal.addEventListener('abort', () => drawing.abort());

  /** @param {HTMLElement[]} messages */
  function redraw(messages) {
    drawing.abort();
    if (!signal.aborted) {
      drawing = new AbortController();
      draw({ root, parameters, signal: drawing.signal }, messages, redraw);
    }
  }

  redraw([]);
}

/** @param {import('../app.js').Visit} visit @param {HTMLElement[]} messages @param {(messages: HTMLElement[]) => unknown} changed */
function draw({ root, parameters, signal }, messages, changed) {
  const [database, name] = [parameters.get('database') ?? '', parameters.get('name') ?? ''];
  const table = quoteName(database, name);
  const [overview, plot, versions, bin, definition] = [el('div', { className: 'page' }), el('div'), el('div'), el('div'), el('pre', { tabIndex: 0 })];
  const [timeline, grid, defined] = [card('Timeline', plot), card('Partitions'), card('Definition', definition)].map((each) => Object.assign(each, { hidden: true }));
  let plotted = new AbortController();
  let shown = '';
  let now = 0;
  /** @type {((partitions: Partition[]) => void) | undefined} */
  let updateGrid;

  /** What has not changed stays as the user left it. */
  async function refresh() {
    // The partitions have a run of their own, since they may fill it.
    const [[fates], [clock, created, rules, data]] = await Promise.all([
      ask([`SHOW RETENTION FROM ${table}`], signal),
      ask(['SELECT NOW() AS now', `SHOW CREATE TABLE ${table}`, 'SHOW RETENTION', `SHOW DATA FROM ${table}`], signal),
    ]);
    /** @type {Partition[]} */
    const partitions = fates.rows.map((row, place) => ({ ...row, place }));
    const retention = rules.rows.find((row) => row.DbName === database && row.TableName === name);
    const sql = created.rows[0]['Create Table'];
    const partitioned = Boolean(retention) && !(partitions.length === 1 && partitions[0].PartitionName === name && !/\bPARTITION BY\b/.test(sql));
    now = seconds(clock.rows[0].now);
    const sentences = retention ? expiryInWords(retention, partitions, now) : [];
    const isDue = Number(retention?.DropsPartitions) + Number(retention?.ExpiringRows) > 0;

    update(overview,
      figures([
        ['Rows', count(sum(partitions, 'Rows'))],
        ['Size', bytes(sum(partitions, 'Bytes'))],
        ['History', bytes(bytesIn(data.rows[0].HistorySize))],
        ['Partitions', partitioned ? count(partitions.length) : 'Not partitioned'],
        ['Retention', retention?.Rule ?? 'Keeps everything'],
      ]),
      sentences.length > 0 && el('p', { className: `notice outlook ${isDue ? 'warn' : 'busy'}` }, sentences.join(' ')),
      retention?.Note && notice(retention.Note),
      fates.cut && notice(`Only the first ${plural(partitions.length, 'partition')} are shown and counted.`));
    update(definition, sql);
    defined.hidden = false;
    timeline.hidden = bin.hidden = !partitioned;
    grid.hidden = !partitioned || partitions.length === 0;
    if (!versions.firstChild) {
      fill(versions, historyCard(table, changed, signal));
    }
    if (partitioned && !bin.firstChild) {
      fill(bin, binCard({ title: 'Recycle bin', condition: partitionsOf(database, name), now }, changed, signal));
    }
    if (partitioned && shown !== JSON.stringify(partitions)) {
      shown = JSON.stringify(partitions);
      drawPartitions(partitions);
    }
  }

  /** @param {Partition[]} partitions */
  function drawPartitions(partitions) {
    plotted.abort();
    plotted = new AbortController();
    fill(plot, partitions.length === 0 && empty('No partitions yet', 'They show here as soon as they are made.'));
    if (partitions.length > 0) {
      drawTimeline(plot, partitions, now, AbortSignal.any([signal, plotted.signal]));
      updateGrid?.(partitions);
      updateGrid ??= drawGrid(grid, partitionColumns(() => now), partitions, signal);
    }
  }

  document.title = `${database}.${name} · Varve`;
  fill(root,
    heading(el('span', {}, muted(`${database}.`), name), editorLink('Query', `SELECT * FROM ${table} LIMIT 100`)),
    ...messages,
    poll(refresh, signal, REFRESH_MILLIS),
    overview, timeline, grid, versions, bin, defined);
  scrollTo(0, 0);
}

/** @param {() => number} now @returns {import('../grid.js').Column<Partition>[]} */
function partitionColumns(now) {
  return [
    { title: 'Name', cell: nameCell, compare: (a, b) => compareNames(a.PartitionName, b.PartitionName) },
    { title: 'Holds', cell: (p) => p.Range, compare: (a, b) => a.place - b.place },
    { title: 'Rows', cell: (p) => count(p.Rows), copied: (p) => p.Rows, compare: (a, b) => compareNumbers(a.Rows, b.Rows), number: true },
    { title: 'Size', cell: (p) => bytes(p.Bytes), compare: (a, b) => compareNumbers(a.Bytes, b.Bytes), number: true },
    { title: 'Expires', cell: (p) => expiryCell(p, now()), compare: (a, b) => compareText(a.ExpiresAt, b.ExpiresAt) },
  ];
}

/** @param {Partition} partition @param {number} now */
function expiryCell(partition, now) {
  const expiry = expiryOf(partition, now);
  return expiry
    ? el('span', {}, badge(expiry, fateOf(partition, now).tone), ' ', muted(partition.ExpiresAt?.slice(0, 19)))
    : muted(partition.Note ?? 'never');
}

/** @param {Partition} partition */
function nameCell({ PartitionName, Merged }) {
  return Merged === 'yes' ? el('span', {}, `${PartitionName} `, badge('merged', 'busy')) : PartitionName;
}
