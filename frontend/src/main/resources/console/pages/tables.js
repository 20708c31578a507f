import { ask } from '../api.js';
import { card, el, empty, figures, fill, heading, muted, notice } from '../dom.js';
import { bytes, count, plural, sum } from '../format.js';
import { editorLink, tableLink } from '../links.js';
import { listing } from '../listing.js';
import { poll } from '../poll.js';

/**
 * @typedef {{Rule: string | null, Partitions: string, DropsPartitions: string}} Retention
 * @typedef {object} Table
 * @property {string} TABLE_SCHEMA
 * @property {string} TABLE_NAME
 * @property {string} TABLE_ROWS
 * @property {string} DATA_LENGTH
 * @property {string | null} UPDATE_TIME
 * @property {Retention} [retention] if it is partitioned
 */

const MOST_SHOWN = 300;
/** A forecast of retention costs more than a list of queries does. */
const REFRESH_MILLIS = 10_000;
const EXAMPLE = `CREATE DATABASE IF NOT EXISTS shop;
CREATE TABLE shop.visits (ts DATETIME NOT NULL, page VARCHAR(200))
PARTITION BY date_trunc('day', ts)
PROPERTIES ("partition_ttl" = "30 DAY");
INSERT INTO shop.visits VALUES (NOW(), '/'), (NOW() - INTERVAL 1 DAY, '/cart');
SELECT * FROM shop.visits;`;

/** @type {import('../listing.js').Column<Table>[]} */
const COLUMNS = [
  { title: 'Table', cell: (table) => tableLink(table.TABLE_SCHEMA, table.TABLE_NAME), className: 'wide' },
  { title: 'Retention', cell: ({ retention }) => retention?.Rule ?? muted('keeps everything') },
  { title: 'Partitions', cell: ({ retention }) => retention && count(retention.Partitions), className: 'number' },
  { title: 'Rows', cell: (table) => count(table.TABLE_ROWS), className: 'number' },
  { title: 'Size', cell: (table) => bytes(table.DATA_LENGTH), className: 'number' },
  { title: 'Last write', cell: (table) => table.UPDATE_TIME?.slice(0, 19) },
];

/** @param {import('../app.js').Visit} visit */
export function show({ root, signal }) {
  const keyOf = (/** @type {Table} */ table) => JSON.stringify([table.TABLE_SCHEMA, table.TABLE_NAME]);
  const list = listing(COLUMNS, keyOf, empty('No table has such a name', 'Try a shorter one.'));
  const none = empty('No tables yet', 'Or none that this account may see. ',
    editorLink('Start from an example', EXAMPLE), ' ', el('a', { className: 'button', href: '#/upload' }, 'Upload a file'));
  const filter = el('input', { type: 'search', placeholder: 'Filter by name', ariaLabel: 'Filter by name', oninput: update });
  const [totals, body, more] = [el('div'), card(null), el('div')];
  /** @type {Table[]} */
  let tables = [];

  async function refresh() {
    const [found, rules] = await ask([
      `SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_ROWS, DATA_LENGTH, UPDATE_TIME FROM information_schema.TABLES
       WHERE TABLE_TYPE = 'BASE TABLE' ORDER BY 1, 2`,
      'SHOW RETENTION',
    ]);
    const retention = new Map(rules.rows.map((row) => [JSON.stringify([row.DbName, row.TableName]), row]));
    tables = found.rows.map((table) => ({ ...table, retention: retention.get(keyOf(table)) }));
    fill(totals, tables.length > 0 && figures([
      ['Tables', count(tables.length)],
      ['Partitions', count(sum(rules.rows, 'Partitions'))],
      ['Rows', count(sum(tables, 'TABLE_ROWS'))],
      ['Size', bytes(sum(tables, 'DATA_LENGTH'))],
    ]));
    const shown = tables.length > 0 ? list.element : none;
    if (body.firstChild !== shown) {
      fill(body, shown);
    }
    update();
  }

  function update() {
    const wanted = filter.value.trim().toLowerCase();
    const matching = tables.filter((table) => `${table.TABLE_SCHEMA}.${table.TABLE_NAME}`.toLowerCase().includes(wanted));
    list.update(matching.slice(0, MOST_SHOWN));
    fill(more, matching.length > MOST_SHOWN && notice(`These are the first ${MOST_SHOWN} of ${plural(matching.length, 'table')}. Filter to find the others.`));
  }

  fill(root, heading('Tables', filter), poll(refresh, signal, REFRESH_MILLIS), totals, body, more);
}
