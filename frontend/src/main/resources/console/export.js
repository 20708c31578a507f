// Rows as text for a spreadsheet, which would run a text that begins as a formula does, and make a number of one such as 007.

import { button, el } from './dom.js';

/** @typedef {import('./api.js').Grid} Grid */

/** The same texts get an apostrophe as in `varve export`, so that an upload or `varve load` gives them back as they were. */
const LIKE_FORMULA = /^'*(?:[\t\r\n]|\s*[=+@\uff1d\uff0b\uff0d\uff20-])/;
const LIKE_NUMBER = /^'* *\.?\d[\d.,:/eE%+ -]*$/;

/** @param {string} text */
export const guarded = (text) => (LIKE_FORMULA.test(text) || LIKE_NUMBER.test(text) ? `'${text}` : text);

/** @param {string} text */
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** @param {string | null} value @param {import('./api.js').Column['kind']} kind */
export const exported = (value, kind) => (value !== null && kind === 'TEXT' ? guarded(value) : value);

/** @param {(string | null)[][]} rows */
export function tabbed(rows) {
  return rows.map((cells) => cells.map((cell) => (cell !== null && /["\t\r\n]/.test(cell) ? quoted(cell) : cell ?? '')).join('\t')).join('\n');
}

/** @param {Grid} grid */
function withHeader({ columns, rows }) {
  return [columns.map(({ name }) => guarded(name)), ...rows.map((row) => row.map((value, i) => exported(value, columns[i].kind)))];
}

/** A lone NULL is written as `varve load` reads it, since an empty line would be no row. @param {Grid} grid */
function csv(grid) {
  const isText = (/** @type {number} */ row, /** @type {number} */ i) => row === 0 || grid.columns[i].kind === 'TEXT';
  return withHeader(grid)
    .map((cells, row) => `${cells.map((cell, i) => (cell !== null && isText(row, i) ? quoted(cell) : cell ?? '')).join(',') || '\\N'}\r\n`).join('');
}

/** @param {Grid} grid */
export function exportButtons(grid) {
  function download() {
    // The mark tells Excel that it is UTF-8.
    const href = URL.createObjectURL(new Blob(['\ufeff', csv(grid)], { type: 'text/csv' }));
    el('a', { href, download: 'result.csv' }).click();
    URL.revokeObjectURL(href);
  }

  // Unlike navigator.clipboard, this also works on a page of plain HTTP beyond loopback.
  const copy = button('Copy', () => {
    const done = new AbortController();
    addEventListener('copy', (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      event.clipboardData?.setData('text/plain', tabbed(withHeader(grid)));
    }, { capture: true, signal: done.signal });
    copy.textContent = document.execCommand('copy') ? 'Copied' : 'Cannot copy';
    done.abort();
    setTimeout(() => (copy.textContent = 'Copy'), 1500);
  }, 'link');
  return [copy, button('Download CSV', download, 'link')];
}
