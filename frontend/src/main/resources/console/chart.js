// A chart of a result: one column along the x axis, and some of its numeric columns as bars or lines. Another column can split each of
// those into a series for each of its values.

import { el, empty, field, fill, notice } from './dom.js';
import { count, seconds } from './format.js';
import { drawPlot, nearest, swatch } from './plot.js';

/**
 * @typedef {import('./api.js').Grid} Grid
 * @typedef {{name: string, values: Map<number, string | null>}} Series its values, by their places along the axis
 * @typedef {{labels: (string | null)[], series: Series[], added: boolean}} Layout `added` tells that rows shared a place
 */

const COLOURS = ['teal', 'amber', 'blue', 'red', 'violet', 'green', 'pink', 'brown', 'sky', 'muted'];
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

/** @param {HTMLElement} parent @param {Grid} grid @param {AbortSignal} signal */
export function drawChart(parent, grid, signal) {
  const all = [...grid.columns.keys()];
  const numeric = all.filter((i) => grid.columns[i].kind === 'NUMBER');
  if (numeric.length === 0 || grid.rows.length === 0) {
    parent.append(empty('Nothing to chart', 'A chart needs rows, and a column of numbers.'));
    return;
  }
  const others = all.filter((i) => !numeric.includes(i));
  const along = others.find((i) => grid.columns[i].kind === 'TIME') ?? others[0] ?? 0;
  const first = numeric.find((column) => column !== along) ?? along;
  const distinct = (/** @type {number[]} */ ...columns) => new Set(grid.rows.map((row) => JSON.stringify(columns.map((i) => row[i])))).size;
  const splitter = distinct(along) < grid.rows.length ? others.find((i) => distinct(along, i) === grid.rows.length) : undefined;
  const options = (/** @type {number | undefined} */ chosen) => grid.columns.map(({ name }, i) => el('option', { selected: i === chosen }, name));
  const x = el('select', { name: 'x' }, ...options(along));
  const split = el('select', { name: 'split' }, el('option', {}, '(nothing)'), ...options(splitter));
  const shape = el('select', { name: 'shape' },
    el('option', {}, 'Bars'),
    el('option', { selected: grid.columns[along].kind === 'TIME' }, 'Lines'));
  const measures = numeric.map((column) => ({ column, box: el('input', { type: 'checkbox', checked: column === first }) }));
  const area = el('div');
  let drawn = new AbortController();

  function redraw() {
    drawn.abort();
    drawn = new AbortController();
    fill(area);
    const layout = layOut(grid, x.selectedIndex, split.selectedIndex - 1, measures.filter(({ box }) => box.checked).map(({ column }) => column));
    const series = largest(layout.series);
    drawPlot(area, plotOf(grid.columns[x.selectedIndex], layout.labels, series, shape.value === 'Lines'), drawn.signal);
    area.append(
      el('div', { className: 'legend' }, ...series.map(({ name }, i) => swatch(COLOURS[i], name))),
      el('div', { className: 'messages' },
        series.length < layout.series.length && notice(`These are the ${series.length} largest of ${count(layout.series.length)} series.`),
        layout.added && notice('Rows of one series at the same place are added up.')));
  }

  parent.append(
    el('div', { className: 'toolbar', onchange: redraw },
      field('Along', x),
      field('Split by', split),
      field('As', shape),
      ...measures.map(({ column, box }) => el('label', { className: 'field' }, box, grid.columns[column].name))),
    area);
  signal.addEventListener('abort', () => drawn.abort());
  redraw();
}

/** Without a split, which is -1, each row has a place of its own. @param {Grid} grid @param {number} along @param {number} split @param {number[]} measures @returns {Layout} */
function layOut({ columns, rows }, along, split, measures) {
  const labels = split < 0 ? rows.map((row) => row[along]) : [...new Set(rows.map((row) => row[along]))];
  const places = new Map(labels.map((label, place) => [label, place]));
  /** @type {Map<string, Series>} */
  const series = new Map();
  let added = false;
  rows.forEach((row, i) => measures.forEach((column) => {
    const key = JSON.stringify([row[split], column]);
    const name = split < 0 ? columns[column].name : `${row[split] ?? 'NULL'}${measures.length > 1 ? ` · ${columns[column].name}` : ''}`;
    const own = series.get(key) ?? { name, values: new Map() };
    const place = split < 0 ? i : places.get(row[along]) ?? 0;
    const [before, value] = [own.values.get(place) ?? null, row[column]];
    added ||= before !== null && value !== null;
    own.values.set(place, before === null || value === null ? before ?? value : String(Number((Number(before) + Number(value)).toPrecision(15))));
    series.set(key, own);
  }));
  return { labels, series: [...series.values()], added };
}

/** As many as there are colours, in their order. @param {Series[]} series */
function largest(series) {
  const sized = series.map((each) => ({ each, size: [...each.values.values()].reduce((sum, value) => sum + Math.abs(Number(value)), 0) }));
  const kept = new Set(sized.sort((a, b) => b.size - a.size).slice(0, COLOURS.length).map(({ each }) => each));
  return series.filter((each) => kept.has(each));
}

/**
 * Bars stand in the order of the rows. Lines follow the scale of the x column, if it has one; a NULL breaks them.
 *
 * @param {import('./api.js').Column} column @param {(string | null)[]} labels @param {Series[]} series @param {boolean} lines
 * @returns {import('./plot.js').Plot}
 */
function plotOf({ kind, name }, labels, series, lines) {
  const scaled = lines && (kind === 'TIME' || kind === 'NUMBER') && !labels.includes(null);
  const position = kind === 'TIME' ? seconds : Number;
  const points = labels.map((label, place) => ({ place, x: scaled ? position(label ?? '') : place })).sort((a, b) => a.x - b.x);
  const [from, to] = [points[0].x, points[points.length - 1].x];
  const margin = scaled ? (to - from) * 0.01 || Math.max(1, Math.abs(to) * 1e-6) : 0.6;
  const width = 0.8 / series.length;
  return {
    description: `A chart of the result by ${name}`,
    span: [from - margin, to + margin],
    stops: points.map(({ x }) => x),
    axis: scaled ? (kind === 'TIME' ? 'time' : 'number') : labels.map((label) => label ?? 'NULL'),
    extent(left, right) {
      const seen = points.filter(({ x }) => x >= left && x <= right).flatMap(({ place }) => series.map(({ values }) => Number(values.get(place) ?? 0)));
      return [seen.reduce((a, b) => Math.min(a, b), 0), seen.reduce((a, b) => Math.max(a, b), 0)];
    },
    yLabel: COMPACT.format,
    draw: (canvas) => series.forEach(({ values }, i) => {
      /** @type {[number, number | null][]} */
      const own = points.filter(({ place }) => values.has(place)).map(({ x, place }) => [x, values.get(place) === null ? null : Number(values.get(place))]);
      if (lines) {
        canvas.line(own, COLOURS[i]);
      } else {
        own.forEach(([x, y]) => y !== null && canvas.bar(x - 0.4 + i * width, x - 0.4 + (i + 1) * width, y, COLOURS[i]));
      }
    }),
    tooltip(at) {
      const { place } = nearest(points, ({ x }) => Math.abs(x - at));
      return [
        el('strong', {}, labels[place] ?? 'NULL'),
        ...series.map((each, i) => each.values.has(place) && swatch(COLOURS[i], `${each.name}: ${each.values.get(place) ?? 'NULL'}`)),
      ];
    },
  };
}
