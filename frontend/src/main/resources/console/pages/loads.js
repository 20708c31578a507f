import { errorOf, showActivity } from '../activity.js';
import { el, empty } from '../dom.js';
import { tableLink } from '../links.js';

/** @typedef {import('../activity.js').Work & {LABEL: string | null, TYPE: string, TABLE_SCHEMA: string, TABLE_NAME: string}} Load */

/** @param {import('../app.js').Visit} visit */
export function show(visit) {
  /** @type {import('../listing.js').Column<Load>[]} */
  const columns = [
    { title: 'Table', cell: (load) => el('div', {}, tableLink(load.TABLE_SCHEMA, load.TABLE_NAME), errorOf(load)), className: 'wide' },
    { title: 'Type', cell: (load) => load.TYPE },
    { title: 'Label', cell: (load) => load.LABEL },
  ];
  showActivity(visit, {
    title: 'Loads',
    table: 'LOADS',
    condition: 'TRUE',
    columns,
    noneRunning: empty('Nothing is loading', 'A load shows here while it runs, with a button to cancel it.'),
    noneRecent: empty('No load yet', 'To load a file: ', el('code', {}, 'varve load visits.csv --table shop.visits --create')),
  });
}
