// What the timeline and the editor's chart share: uPlot in the page's colours and width, bars, and a tooltip.

import uPlot from './lib/uplot/dist/uPlot.esm.js';
import { el, fill } from './dom.js';

/**
 * @typedef {object} Plot
 * @property {string} description for those who cannot see it
 * @property {[number, number]} span of the x axis, before any zoom
 * @property {number[]} stops the places, in order, to which the arrow keys move the tooltip
 * @property {string[] | 'time' | 'number'} axis the labels of x = 0, 1, 2..., or what x measures
 * @property {(from: number, to: number) => [number, number]} extent the least and greatest y in a span
 * @property {(y: number) => string} yLabel
 * @property {number[]} [ySteps] the distances between ticks to choose from
 * @property {(canvas: Canvas) => void} draw
 * @property {(x: number) => import('./dom.js').Child[] | null} tooltip
 *
 * @typedef {object} Canvas
 * @property {(from: number, to: number, y: number, colour: string) => void} bar
 * @property {(points: [number, number | null][], colour: string) => void} line
 * @property {(x: number, label: string) => void} marker
 */

const HEIGHT = 280;
const FONT = '12px system-ui, sans-serif';
const LONGEST_LABEL = 16;
const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((step) => [step, 2 * step, 5 * step]);
const DARK = matchMedia('(prefers-color-scheme: dark)');

/** For ticks this many seconds apart: their label, and what is added when the year, the month or the day changes. */
const TIME_LABELS = [
  [365 * 86400, '{YYYY}', null, null, null, null, null, null, 1],
  [28 * 86400, '{MMM}', '\n{YYYY}', null, null, null, null, null, 1],
  [86400, '{MMM} {D}', '\n{YYYY}', null, null, null, null, null, 1],
  [60, '{HH}:{mm}', '\n{MMM} {D}, {YYYY}', null, '\n{MMM} {D}', null, null, null, 1],
  [1, '{HH}:{mm}:{ss}', '\n{MMM} {D}, {YYYY}', null, '\n{MMM} {D}', null, null, null, 1],
  [0.001, '{mm}:{ss}.{fff}', null, null, null, null, null, null, 1],
];

/** @param {string} name a colour of style.css */
function colourOf(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** @param {string} colour @param {...import('./dom.js').Child} label */
export function swatch(colour, ...label) {
  const mark = el('i');
  mark.style.background = `var(--${colour})`;
  return el('span', { className: 'swatch' }, mark, ...label);
}

/** Dragging zooms in, and a double click zooms out. @param {HTMLElement} parent @param {Plot} plot @param {AbortSignal} signal */
export function drawPlot(parent, plot, signal) {
  const frame = parent.appendChild(el('div', { className: 'plot', role: 'group', tabIndex: 0, ariaLabel: `${plot.description}. The arrow keys read its values.` }));
  const tooltip = el('div', { className: 'tooltip', role: 'status', hidden: true });
  const axis = { font: FONT, stroke: () => colourOf('muted'), ticks: { show: false }, grid: { stroke: () => colourOf('line'), width: 1 } };
  let inSight = plot.span;
  const chart = new uPlot({
    width: frame.clientWidth,
    height: HEIGHT,
    padding: [20, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false } },
    tzDate: (/** @type {number} */ time) => uPlot.tzDate(new Date(time * 1000), 'Etc/UTC'),
    scales: {
      // uPlot asks for x's range and then y's, before its own scales have either.
      x: { time: plot.axis === 'time', range: (/** @type {uPlot} */ _, /** @type {number} */ from, /** @type {number} */ to) => (inSight = [from, to]) },
      y: { range: () => yRange(plot.extent(...inSight)) },
    },
    axes: [
      { ...axis, space: 80, size: 44, grid: { show: false }, ...xTicks(plot.axis) },
      { ...axis, space: 44, size: 72, incrs: plot.ySteps, values: (/** @type {uPlot} */ _, /** @type {number[]} */ ticks) => ticks.map(plot.yLabel) },
    ],
    series: [{}, { paths: () => null, points: { show: false } }],
    hooks: {
      draw: [(/** @type {uPlot} */ drawn) => paint(drawn, plot)],
      setCursor: [(/** @type {uPlot} */ drawn) => moveTooltip(drawn, plot, tooltip)],
    },
  }, [plot.span, [0, 0]], frame);
  chart.over.append(tooltip);

  let stop = -1;
  frame.onblur = () => chart.setCursor({ left: -10, top: -10 });
  frame.onkeydown = (event) => {
    const next = { ArrowLeft: stop - 1, ArrowRight: stop + 1, Home: 0, End: Infinity }[event.key];
    const stops = plot.stops.filter((x) => x >= inSight[0] && x <= inSight[1]);
    if (next !== undefined && stops.length > 0) {
      event.preventDefault();
      stop = Math.max(0, Math.min(stops.length - 1, next));
      chart.setCursor({ left: chart.valToPos(stops[stop], 'x'), top: 0 });
    }
  };

  const resizes = new ResizeObserver(() => frame.clientWidth > 0 && chart.setSize({ width: frame.clientWidth, height: HEIGHT }));
  resizes.observe(frame);
  DARK.addEventListener('change', () => chart.redraw(), { signal });
  signal.addEventListener('abort', () => {
    resizes.disconnect();
    chart.destroy();
  });
}

/** @param {[number, number]} extent */
function yRange([least, greatest]) {
  return least === 0 && greatest === 0 ? [0, 1] : [Math.min(0, least) * 1.08, Math.max(0, greatest) * 1.08];
}

/** @param {Plot['axis']} axis */
function xTicks(axis) {
  if (!Array.isArray(axis)) {
    return axis === 'time' ? { values: TIME_LABELS } : {};
  }
  const shorten = (/** @type {string} */ label) => (label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label);
  const longest = axis.reduce((most, label) => Math.max(most, shorten(label).length), 1);
  return {
    incrs: WHOLE_STEPS,
    space: 12 + 7 * longest,
    values: (/** @type {uPlot} */ _, /** @type {number[]} */ ticks) => ticks.map((tick) => shorten(axis[tick] ?? '')),
  };
}

/** @param {uPlot} chart @param {Plot} plot */
function paint(chart, plot) {
  const { ctx, bbox } = chart;
  const pixel = devicePixelRatio;
  const atX = (/** @type {number} */ x) => chart.valToPos(x, 'x', true);
  const atY = (/** @type {number} */ y) => chart.valToPos(y, 'y', true);
  /** @type {Map<string, string>} */
  const colours = new Map();
  const colour = (/** @type {string} */ name) => colours.get(name) ?? colours.set(name, colourOf(name)).get(name);
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  // A marker's label stands above the plot, and may reach past its sides.
  ctx.rect(0, 0, ctx.canvas.width, bbox.top);
  ctx.clip();
  plot.draw({
    bar(from, to, y, name) {
      const [left, right] = [Math.round(atX(from)), Math.round(atX(to))];
      const gap = right - left > 5 * pixel ? pixel : 0;
      const height = Math.max(2 * pixel, Math.abs(atY(y) - atY(0)));
      ctx.fillStyle = colour(name);
      ctx.fillRect(left + gap, y < 0 ? atY(0) : atY(0) - height, Math.max(pixel, right - left - 2 * gap), height);
    },
    line(points, name) {
      ctx.strokeStyle = ctx.fillStyle = colour(name);
      ctx.lineWidth = 2 * pixel;
      ctx.lineJoin = 'round';
      ctx.beginPath();
      points.forEach(([x, y], i) => {
        if (y !== null) {
          ctx[i > 0 && points[i - 1][1] !== null ? 'lineTo' : 'moveTo'](atX(x), atY(y));
          ctx.fillRect(atX(x) - 1.5 * pixel, atY(y) - 1.5 * pixel, 3 * pixel, 3 * pixel);
        }
      });
      ctx.stroke();
    },
    marker(x, label) {
      if (x < chart.scales.x.min || x > chart.scales.x.max) {
        return;
      }
      ctx.fillStyle = colour('text');
      ctx.fillRect(Math.round(atX(x)), bbox.top - 2 * pixel, pixel, bbox.height + 2 * pixel);
      ctx.font = FONT.replace('12', String(12 * pixel));
      ctx.textAlign = 'center';
      ctx.textBaseline = 'bottom';
      ctx.fillText(label, atX(x), bbox.top - 4 * pixel);
    },
  });
  ctx.restore();
}

/** @param {uPlot} chart @param {Plot} plot @param {HTMLElement} tooltip */
function moveTooltip(chart, plot, tooltip) {
  const { left } = chart.cursor;
  const content = left >= 0 ? plot.tooltip(chart.posToVal(left, 'x')) : null;
  tooltip.hidden = !content;
  if (content) {
    fill(tooltip, ...content);
    const fitsRight = left + tooltip.offsetWidth + 12 < chart.over.clientWidth;
    tooltip.style.left = `${Math.max(0, fitsRight ? left + 12 : left - tooltip.offsetWidth - 12)}px`;
  }
}

/**
 * @template Item
 * @param {Item[]} items at least one
 * @param {(item: Item) => number} distance
 */
export function nearest(items, distance) {
  return items.reduce((best, item) => (distance(item) < distance(best) ? item : best));
}
