// A grid for any number of rows, of which Tabulator draws those in sight. It would read a string from a formatter, or a
// column's title, as HTML; so this file gives it elements only.

import { TabulatorFull as Tabulator } from './lib/tabulator-tables/dist/js/tabulator_esm.min.js';
import { el } from './dom.js';

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: Item) => import('./dom.js').Child} cell
 * @property {(a: Item, b: Item) => number} compare
 * @property {boolean} [number]
 * @property {number} [characters] its width, in digits. Without it, Tabulator measures the cells in sight, which is slow
 * @property {(item: Item) => void} [open] what a double click does
 */

const ROW_HEIGHT = 32;
const HEADER_HEIGHT = 52;
const ROWS_IN_SIGHT = 14;
const WIDEST_AT_FIRST = 460;
const CHARACTER_WIDTH = 8.5;
const CELL_PADDING = 40;
const MANY_COLUMNS = 40;

/**
 * @template Item
 * @param {HTMLElement} parent which is on the page
 * @param {Column<Item>[]} columns
 * @param {Item[]} items
 * @param {AbortSignal} signal ends the grid
 */
export function drawGrid(parent, columns, items, signal) {
  const grid = new Tabulator(parent.appendChild(el('div')), {
    data: items.map((item) => ({ item })),
    height: HEADER_HEIGHT + ROW_HEIGHT * Math.min(items.length, ROWS_IN_SIGHT),
    rowHeight: ROW_HEIGHT,
    layout: 'fitDataFill',
    renderHorizontal: columns.length > MANY_COLUMNS ? 'virtual' : 'basic',
    columns: columns.map(({ title, cell, compare, number, characters, open }) => ({
      field: 'item',
      titleFormatter: () => el('span', {}, title),
      formatter: (/** @type {{getValue: () => Item}} */ at) => el('span', {}, cell(at.getValue())),
      cellDblClick: (/** @type {Event} */ _, /** @type {{getValue: () => Item}} */ at) => open?.(at.getValue()),
      sorter: compare,
      headerSortTristate: true,
      hozAlign: number ? 'right' : 'left',
      headerHozAlign: number ? 'right' : 'left',
      width: characters && Math.min(WIDEST_AT_FIRST, Math.ceil(CELL_PADDING + CHARACTER_WIDTH * characters)),
      maxInitialWidth: WIDEST_AT_FIRST,
    })),
  });
  signal.addEventListener('abort', () => grid.destroy());
}

/** NULL comes first. @param {string | null} a @param {string | null} b */
export function compareText(a, b) {
  return a === b ? 0 : a === null || (b !== null && a < b) ? -1 : 1;
}

/** Exact numbers of a column have the same scale, so their digits decide where a double cannot. @type {typeof compareText} */
export function compareNumbers(a, b) {
  if (a === null || b === null) {
    return compareText(a, b);
  }
  return Number(a) - Number(b) || (a.length - b.length || compareText(a, b)) * (a.startsWith('-') ? -1 : 1);
}
