import { errorOf, showActivity } from '../activity.js';
import { badge, el, empty } from '../dom.js';
import { count } from '../format.js';
import { tableLink } from '../links.js';

/** @typedef {import('../activity.js').Work & {LABEL: string | null, TYPE: string, TABLE_SCHEMA: string, TABLE_NAME: string, FILTERED_ROWS: string | null}} Load */

/** @param {import('../app.js').Visit} visit */
export function show(visit) {
  /** @type {import('../listing.js').Column<Load>[]} */
  const columns = [
    { title: 'Table', cell: (load) => el('div', {}, tableLink(load.TABLE_SCHEMA, load.TABLE_NAME), errorOf(load)), className: 'wide' },
    { title: 'Label', cell: (load) => load.LABEL, className: 'label' },
    { title: 'Type', cell: (load) => load.TYPE },
  ];
  showActivity(visit, {
    title: 'Loads',
    table: 'LOADS',
    condition: 'TRUE',
    columns,
    counts: [{ title: 'Filtered', cell: ({ FILTERED_ROWS: rows }) => (Number(rows) > 0 ? badge(count(rows), 'warn') : count(rows)), className: 'number' }],
    noneRunning: empty('Nothing is loading', 'A load shows here while it runs, with a button to cancel it.'),
    noneRecent: empty('No load yet', el('a', { href: '#/upload' }, 'Upload a file'), ', or run ', el('code', {}, 'varve load visits.csv --table shop.visits --create')),
  });
}
