// A grid for any number of rows, of which Tabulator draws those in sight. It would read a string from a formatter, or a
// column's title, as HTML; so this file gives it elements only.

import { TabulatorFull as Tabulator } from './lib/tabulator-tables/dist/js/tabulator_esm.min.js';
import { el } from './dom.js';
import { guarded, tabbed } from './export.js';

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: Item) => import('./dom.js').Child} cell
 * @property {(a: Item, b: Item) => number} compare
 * @property {(item: Item) => string | null} [copied] its text for a spreadsheet, if that is not what it shows
 * @property {boolean} [number]
 * @property {number} [characters] its width, in digits. Without it, Tabulator measures the cells in sight, which is slow
 * @property {(item: Item) => void} [open] what a double click or Enter does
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
 * @returns {(items: Item[]) => void} what gives it other rows, and keeps their order
 */
export function drawGrid(parent, columns, items, signal) {
  const element = parent.appendChild(el('div'));
  const heightOf = (/** @type {Item[]} */ rows) => HEADER_HEIGHT + ROW_HEIGHT * Math.min(rows.length, ROWS_IN_SIGHT);
  const grid = new Tabulator(element, {
    data: items.map((item) => ({ item })),
    height: heightOf(items),
    selectableRange: 1,
    selectableRangeAutoFocus: false,
    // Tab leaves the grid, and the arrow keys move within it.
    keybindings: { navPrev: false, navNext: false },
    rowHeight: ROW_HEIGHT,
    layout: 'fitDataFill',
    renderHorizontal: columns.length > MANY_COLUMNS ? 'virtual' : 'basic',
    columns: columns.map(({ title, cell, compare, number, characters, open }) => ({
      field: 'item',
      titleFormatter: () => el('button', { type: 'button', className: 'sort' }, title),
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

  /** The selected rows and columns, or null if the focus is elsewhere. @returns {[Item[], Column<Item>[]] | null} */
  function selection() {
    const [range] = element.querySelector('.tabulator-tableholder')?.contains(document.activeElement) ? grid.getRanges() : [];
    return range ? [range.getRows().map((/** @type {any} */ row) => row.getData().item), columns.slice(range.getLeftEdge(), range.getRightEdge() + 1)] : null;
  }

  addEventListener('copy', (event) => {
    const [rows, chosen] = selection() ?? [];
    if (rows && chosen) {
      event.preventDefault();
      event.clipboardData?.setData('text/plain', tabbed(rows.map((item) => chosen.map(({ cell, copied }) => (
        copied ? copied(item) : guarded(el('span', {}, cell(item)).textContent ?? ''))))));
    }
  }, { signal });
  element.addEventListener('keydown', (event) => {
    const [rows, chosen] = (event.key === 'Enter' || (event.key === 'a' && (event.ctrlKey || event.metaKey)) ? selection() : null) ?? [];
    if (rows && chosen) {
      // Tabulator would try to edit the cell.
      event.stopPropagation();
      event.preventDefault();
      if (event.key === 'Enter') {
        chosen[0].open?.(rows[0]);
      } else {
        const all = grid.getRows('active');
        grid.getRanges()[0].setBounds(all[0].getCells()[0], all.at(-1).getCells().at(-1));
      }
    }
  }, { capture: true });
  signal.addEventListener('abort', () => grid.destroy());
  return (next) => {
    grid.setHeight(heightOf(next));
    grid.replaceData(next.map((item) => ({ item })));
  };
}

/** NULL comes first. @param {string | null} a @param {string | null} b */
export function compareText(a, b) {
  return a === b ? 0 : a === null || (b !== null && a < b) ? -1 : 1;
}

/** Names such as p9 and p10, by the numbers in them. */
export const compareNames = new Intl.Collator('en-US', { numeric: true }).compare;

/** Exact numbers of a column have the same scale, so their digits decide where a double cannot. @type {typeof compareText} */
export function compareNumbers(a, b) {
  if (a === null || b === null) {
    return compareText(a, b);
  }
  return Number(a) - Number(b) || (a.length - b.length || compareText(a, b)) * (a.startsWith('-') ? -1 : 1);
}
