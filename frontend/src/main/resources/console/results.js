// What came of a run in the editor: a line for each statement, and the rows of one of them as a grid or a chart.

import { SqlError } from './api.js';
import { drawChart } from './chart.js';
import { button, el, empty, fill, notice, problem, showInFull } from './dom.js';
import { exportButtons, exported } from './export.js';
import { duration, plural } from './format.js';
import { compareNumbers, compareText, drawGrid } from './grid.js';

/**
 * @typedef {import('./api.js').Grid} Grid
 * @typedef {import('./api.js').Report} Report
 * @typedef {import('./api.js').Result} Result
 * @typedef {import('./api.js').Row} Row
 */

const LONGEST_CELL = 300;
const LIMITS = {
  ROWS: 'the most that the editor shows',
  BYTES: 'since the results of a run may take 8 MiB',
  MEMORY: "since other runs hold the console's memory for now",
};

/** @param {Report} report @param {Result | undefined} shown @param {(result: Result) => void} choose */
export function summary({ results, error, stateEnded }, shown, choose) {
  const several = results.length + (error ? 1 : 0) > 1;
  return el('div', { className: 'summary' },
    error && problem(`${several ? `Statement ${results.length + 1}: ` : ''}${new SqlError(error).message}`),
    ...results.flatMap((result, i) => [
      el('p', { className: 'outcome' },
        `${several ? `Statement ${i + 1}: ` : ''}${outcome(result)}`,
        ...(!result.grid ? [] : result === shown ? exportButtons(result.grid) : [button('Show', () => choose(result), 'link')])),
      result.grid?.cut && notice(cutMessage(result.grid)),
      ...result.warnings.map(({ level, code, message }) => notice(`${level} ${code}: ${message}`)),
    ]),
    stateEnded && notice('Variables, prepared statements and table locks ended with this run. Run them together with the statements that need them.'));
}

/** @param {Result} result */
function outcome({ grid, affectedRows, info, millis }) {
  const what = grid ? plural(grid.rows.length, 'row') : `Done, ${plural(affectedRows, 'row')} affected`;
  return `${what} in ${duration(millis)}${info && `. ${info}`}`;
}

/** @param {Grid} grid */
function cutMessage({ rows, cut }) {
  return `The result was cut after ${plural(rows.length, 'row')}, ${cut && LIMITS[cut]}. A client or 'varve export' gets them all.`;
}

/** @param {HTMLElement} parent @param {Grid} grid @param {'Result' | 'Chart'} view @param {AbortSignal} signal */
export function drawRows(parent, grid, view, signal) {
  if (view === 'Chart') {
    drawChart(parent, grid, signal);
  } else if (grid.rows.length === 0) {
    fill(parent, empty('No rows', grid.columns.map(({ name }) => name).join(', ')));
  } else {
    drawGrid(parent, grid.columns.map((_, i) => columnOf(grid, i)), grid.rows, signal);
  }
}

/** @param {Grid} grid @param {number} i @returns {import('./grid.js').Column<Row>} */
function columnOf({ columns, rows }, i) {
  const { name, kind } = columns[i];
  const compare = kind === 'NUMBER' ? compareNumbers : compareText;
  return {
    title: name,
    number: kind === 'NUMBER',
    characters: rows.reduce((most, row) => Math.max(most, widthOf(row[i] ?? 'NULL')), Math.max(1, widthOf(name))),
    cell: (row) => cellOf(row[i], kind),
    copied: (row) => exported(row[i], kind),
    compare: (a, b) => compare(a[i], b[i]),
    open: (row) => showInFull(name, row[i] ?? 'NULL'),
  };
}

/** In digits, roughly: capitals and the signs of East Asia are wider. @param {string} text */
function widthOf(text) {
  const shown = text.slice(0, LONGEST_CELL);
  return shown.length + 0.6 * (shown.match(/[A-Zmw@%\u1100-\uffff]/g)?.length ?? 0);
}

/** @param {string | null} value @param {import('./api.js').Column['kind']} kind */
function cellOf(value, kind) {
  if (value === null) {
    return el('span', { className: 'null' }, 'NULL');
  }
  const text = value.length > LONGEST_CELL ? `${value.slice(0, LONGEST_CELL)}…` : value;
  return el(kind === 'BINARY' ? 'code' : 'span', { className: 'value' }, text.replaceAll('\n', '↵'));
}
