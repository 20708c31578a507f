// A result as text for a spreadsheet, which would run a cell that begins as a formula does.

import { button, el } from './dom.js';

/** @typedef {import('./api.js').Grid} Grid */

/** @param {Grid} grid @param {string} separator */
export function delimited({ columns, rows }, separator) {
  /** @param {string | null} value @param {boolean} number */
  const cell = (value, number) => (value === null || number ? (value ?? '') : `"${value.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`);
  return [columns.map(({ name }) => cell(name, false)), ...rows.map((row) => row.map((value, i) => cell(value, columns[i].kind === 'NUMBER')))]
    .map((cells) => `${cells.join(separator)}\r\n`).join('');
}

/** @param {Grid} grid */
export function exportButtons(grid) {
  function download() {
    // The mark tells Excel that it is UTF-8.
    const href = URL.createObjectURL(new Blob(['\ufeff', delimited(grid, ',')], { type: 'text/csv' }));
    el('a', { href, download: 'result.csv' }).click();
    URL.revokeObjectURL(href);
  }
  // A browser gives the clipboard only to pages of loopback or HTTPS.
  return [navigator.clipboard && button('Copy', () => navigator.clipboard.writeText(delimited(grid, '\t')), 'link'), button('Download CSV', download, 'link')];
}
