// A chart of a result: one column along the x axis, and some of its numeric columns as bars or lines.

import { el, empty, field, fill } from './dom.js';
import { seconds } from './format.js';
import { drawPlot, nearest, swatch } from './plot.js';

/** @typedef {import('./api.js').Grid} Grid */

const COLOURS = ['teal', 'amber', 'blue', 'red', 'violet', 'muted'];
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

/** @param {HTMLElement} parent @param {Grid} grid @param {AbortSignal} signal */
export function drawChart(parent, grid, signal) {
  const numeric = grid.columns.flatMap(({ kind }, i) => (kind === 'NUMBER' ? [i] : []));
  if (numeric.length === 0 || grid.rows.length === 0) {
    parent.append(empty('Nothing to chart', 'A chart needs rows, and a column of numbers.'));
    return;
  }
  const along = Math.max(0, grid.columns.findIndex(({ kind }) => kind !== 'NUMBER'));
  const first = numeric.find((column) => column !== along) ?? along;
  const x = el('select', { name: 'x' }, ...grid.columns.map(({ name }, i) => el('option', { selected: i === along }, name)));
  const shape = el('select', { name: 'shape' },
    el('option', {}, 'Bars'),
    el('option', { selected: grid.columns[along].kind === 'TIME' }, 'Lines'));
  const series = numeric.map((column, i) => ({
    column,
    colour: COLOURS[i % COLOURS.length],
    box: el('input', { type: 'checkbox', checked: column === first }),
  }));
  const area = el('div');
  let drawn = new AbortController();

  function redraw() {
    drawn.abort();
    drawn = new AbortController();
    fill(area);
    const plot = plotOf(grid, x.selectedIndex, series.filter(({ box }) => box.checked), shape.value === 'Lines');
    drawPlot(area, plot, drawn.signal);
  }

  parent.append(
    el('div', { className: 'toolbar', onchange: redraw },
      field('Along', x),
      field('As', shape),
      ...series.map(({ column, colour, box }) => el('label', { className: 'field' }, box, swatch(colour, grid.columns[column].name)))),
    area);
  signal.addEventListener('abort', () => drawn.abort());
  redraw();
}

/**
 * Bars stand in the order of the rows. Lines follow the scale of the x column, if it has one.
 *
 * @param {Grid} grid @param {number} along @param {{column: number, colour: string}[]} series @param {boolean} lines
 * @returns {import('./plot.js').Plot}
 */
function plotOf({ columns, rows }, along, series, lines) {
  const { kind, name } = columns[along];
  const scaled = lines && (kind === 'TIME' || kind === 'NUMBER') && rows.every((row) => row[along] !== null);
  const position = kind === 'TIME' ? seconds : Number;
  const points = rows.map((row, i) => ({ row, x: scaled ? position(row[along] ?? '') : i })).sort((a, b) => a.x - b.x);
  const [from, to] = [points[0].x, points[points.length - 1].x];
  const margin = scaled ? (to - from) * 0.01 || Math.max(1, Math.abs(to) * 1e-6) : 0.6;
  const width = 0.8 / series.length;
  return {
    description: `A chart of the result by ${name}`,
    span: [from - margin, to + margin],
    axis: scaled ? (kind === 'TIME' ? 'time' : 'number') : rows.map((row) => row[along] ?? 'NULL'),
    extent(left, right) {
      const values = points.filter(({ x }) => x >= left && x <= right).flatMap(({ row }) => series.map(({ column }) => Number(row[column])));
      return [values.reduce((a, b) => Math.min(a, b), 0), values.reduce((a, b) => Math.max(a, b), 0)];
    },
    yLabel: COMPACT.format,
    draw: (canvas) => series.forEach(({ column, colour }, i) => {
      if (lines) {
        canvas.line(points.map(({ x, row }) => [x, row[column] === null ? null : Number(row[column])]), colour);
      } else {
        points.filter(({ row }) => row[column] !== null)
          .forEach(({ x, row }) => canvas.bar(x - 0.4 + i * width, x - 0.4 + (i + 1) * width, Number(row[column]), colour));
      }
    }),
    tooltip(at) {
      const { row } = nearest(points, ({ x }) => Math.abs(x - at));
      return [
        el('strong', {}, row[along] ?? 'NULL'),
        ...series.map(({ column, colour }) => swatch(colour, `${columns[column].name}: ${row[column] ?? 'NULL'}`)),
      ];
    },
  };
}
