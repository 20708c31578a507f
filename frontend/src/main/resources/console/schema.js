// The names that the account may see, for the editor's browser and its completion.

import { ask, quoteName, SqlError } from './api.js';

/**
 * @typedef {{database: string, name: string, isView: boolean}} Table
 * @typedef {{name: string, type: string}} Column
 * @typedef {{keywords: string[], reserved: Set<string>, functions: string[]}} Words
 */

/** The server lists only the words that it reserves. */
const UNRESERVED = `BEGIN BOOLEAN COLUMNS COMMENT COMMIT DATE DATETIME DAY DUPLICATE END EVENT FOLLOWING HOUR JSON MATERIALIZED MINUTE MONTH
  OFFSET OVERWRITE PARTITIONS PRECEDING PROPERTIES RECOVER RESTORE ROLLBACK ROLLUP SECOND TABLES TEXT TIMESTAMP TRUNCATE UNBOUNDED VIEW WEEK YEAR`.split(/\s+/);

/** @type {Map<string, Table[]>} */
let byDatabase = new Map();
/** @type {Map<string, Promise<Column[]>>} */
const columns = new Map();
/** @type {Words} */
let known = { keywords: [], reserved: new Set(), functions: [] };

export const databases = () => [...byDatabase.keys()];
export const words = () => known;

/** @param {string} database */
export const tablesOf = (database) => byDatabase.get(database) ?? [];

export async function refreshSchema() {
  const [names, tables, system, reserved, functions] = await ask([
    'SHOW DATABASES',
    'SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE FROM information_schema.TABLES ORDER BY 2',
    'SHOW TABLES FROM information_schema',
    ...(known.reserved.size > 0 ? [] : ['SELECT WORD FROM information_schema.KEYWORDS', 'SHOW BUILTIN FUNCTIONS']),
  ]);
  byDatabase = new Map(names.rows.map((row) => [row.Database, []]));
  for (const { TABLE_SCHEMA: database, TABLE_NAME: name, TABLE_TYPE: type } of tables.rows) {
    byDatabase.get(database)?.push({ database, name, isView: type !== 'BASE TABLE' });
  }
  byDatabase.set('information_schema', system.rows.map((row) => ({ database: 'information_schema', name: String(Object.values(row)[0]), isView: false })));
  columns.clear();
  if (reserved) {
    const list = reserved.rows.map((row) => row.WORD);
    known = { keywords: [...list, ...UNRESERVED], reserved: new Set(list), functions: functions.rows.map((row) => row['Function Name']) };
  }
}

/** None for a table that has gone, or a view that no longer works. @param {Table} table @returns {Promise<Column[]>} */
export function columnsOf({ database, name }) {
  const table = quoteName(database, name);
  const found = columns.get(table) ?? ask([`SHOW COLUMNS FROM ${table}`]).then(
    ([{ rows }]) => rows.map((row) => ({ name: row.Field, type: row.Type })),
    (failure) => {
      if (!(failure instanceof SqlError)) {
        columns.delete(table);
      }
      return [];
    });
  columns.set(table, found);
  return found;
}

/** A name as one would type it, with quotes only if it needs them. @param {string} name */
export function spelled(name) {
  return /^[A-Za-z_]\w*$/.test(name) && !known.reserved.has(name.toUpperCase()) ? name : quoteName(name);
}
