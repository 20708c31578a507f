// A plain table of at most some hundred rows. An update keeps the cells that have not changed, and so the focus and the
// selection in them.

import { el, fill } from './dom.js';

/**
 * @template Item
 * @typedef {{title: string, cell: (item: Item) => import('./dom.js').Child, className?: string}} Column
 */

/**
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {(item: Item) => string} keyOf
 * @param {HTMLElement} whenEmpty
 */
export function listing(columns, keyOf, whenEmpty) {
  const body = el('tbody');
  const table = el('table', {},
    el('thead', {}, el('tr', {}, ...columns.map(({ title, className = '' }) => el('th', { scope: 'col', className }, title)))),
    body);
  const element = el('div', { className: 'listing' });
  /** @type {Map<string, HTMLTableRowElement>} */
  let rows = new Map();

  /** @param {Item} item */
  function rowOf(item) {
    const cells = columns.map(({ cell, className = '' }) => el('td', { className }, cell(item)));
    const row = rows.get(keyOf(item)) ?? el('tr', {}, ...cells);
    cells.forEach((cell, i) => cell.isEqualNode(row.cells[i]) || row.cells[i].replaceWith(cell));
    return row;
  }

  /** @param {Item[]} items */
  function update(items) {
    const next = new Map(items.map((item) => [keyOf(item), rowOf(item)]));
    rows.forEach((row, key) => next.has(key) || row.remove());
    rows = next;
    [...rows.values()].forEach((row, i) => body.rows[i] === row || body.insertBefore(row, body.rows[i] ?? null));
    const shown = items.length > 0 ? table : whenEmpty;
    if (element.firstChild !== shown) {
      fill(element, shown);
    }
  }

  return { element, update };
}
