import { errorOf, showActivity } from '../activity.js';
import { button, el, empty, showInFull } from '../dom.js';

/** @typedef {import('../activity.js').Work & {STATEMENT: string, DB: string | null}} Query */

/** @param {import('../app.js').Visit} visit */
export function show(visit) {
  showActivity(visit, {
    title: 'Queries',
    table: 'QUERIES',
    condition: 'CONNECTION_ID <> CONNECTION_ID()',
    columns: [
      { title: 'Statement', cell: statement, className: 'wide' },
      { title: 'Database', cell: (/** @type {Query} */ query) => query.DB },
    ],
    noneRunning: empty('Nothing is running', 'A statement shows here while it runs or waits, with a button to cancel it.'),
    noneRecent: empty('No statement yet', 'Run one from a client, or in the ', el('a', { href: '#/sql' }, 'SQL editor'), '.'),
  });
}

/** @param {Query} query */
function statement(query) {
  return el('div', {}, button(query.STATEMENT, () => showInFull(`Query ${query.QUERY_ID}`, query.STATEMENT), 'statement'), errorOf(query));
}
