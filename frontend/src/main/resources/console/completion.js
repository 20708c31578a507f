// What may come next in a statement that is still being typed. It reads only names and the words before them, so it needs no parse.

import { columnsOf, databases, spelled, tablesOf, words } from './schema.js';

/**
 * @typedef {{text: string, start: number, end: number, name: string | null, word: string | null}} Token `word` is a bare name in upper case
 * @typedef {{caption: string, value: string, meta: string, score: number}} Suggestion
 * @typedef {import('./schema.js').Table} Table
 */

const TOKEN = /(?:--(?=\s)|#).*|\/\*[^]*?(?:\*\/|$)|'(?:[^'\\]|\\[^])*'?|"(?:[^"\\]|\\[^])*"?|`(?:[^`\n]|``)*`|`?[\w$\u0080-\uffff]+|\S/g;
const NOT_CODE = /^(--|#|\/\*|'|")/;
const BEFORE_TABLE = new Set(['FROM', 'JOIN', 'INTO', 'UPDATE', 'TABLE', 'DESCRIBE', 'TRUNCATE']);
const CLAUSES = new Set(['SELECT', 'FROM', 'WHERE', 'BY', 'SET', 'HAVING', 'VALUES', 'UPDATE', 'LIMIT']);

/** The tokens of the statement at a place, or null inside a text or a comment. @param {string} script @param {number} at */
function statementAt(script, at) {
  /** @type {Token[]} */
  let tokens = [];
  for (const { 0: text, index: start } of script.matchAll(TOKEN)) {
    const end = start + text.length;
    if (NOT_CODE.test(text) && start < at && at <= end) {
      return null;
    } else if (text === ';' && start >= at) {
      break;
    } else if (text === ';') {
      tokens = [];
    } else if (!NOT_CODE.test(text)) {
      const bare = /^[\w$\u0080-\uffff]/.test(text);
      const name = bare ? text : text.startsWith('`') ? text.replace(/^`|`$/g, '').replaceAll('``', '`') : null;
      tokens.push({ text, start, end, name, word: bare ? text.toUpperCase() : null });
    }
  }
  return tokens;
}

/** @param {Token[]} tokens @param {number} i */
function isPlaceOfTable(tokens, i) {
  const clause = () => tokens.findLast(({ word }, j) => j < i && CLAUSES.has(word ?? ''))?.word;
  return BEFORE_TABLE.has(tokens[i - 1]?.word ?? '') || (tokens[i - 1]?.text === ',' && clause() === 'FROM');
}

/** @param {string} database @param {string | null} name */
const find = (database, name) => tablesOf(database).find((table) => table.name === name);

/** The tables that a statement names, each under its alias. @param {Token[]} tokens @param {string} database */
function sourcesIn(tokens, database) {
  return tokens.flatMap(({ name }, i) => {
    const qualified = tokens[i + 1]?.text === '.';
    const table = qualified ? find(name ?? '', tokens[i + 2]?.name) : find(database, name);
    if (!table || !isPlaceOfTable(tokens, i)) {
      return [];
    }
    const after = i + (qualified ? 3 : 1);
    const alias = tokens[tokens[after]?.word === 'AS' ? after + 1 : after];
    return [{ table, alias: alias?.name && !words().reserved.has(alias.word ?? '') ? alias.name : table.name }];
  });
}

/** @param {string} script @param {number} at the cursor @param {string} database the chosen one @returns {Promise<Suggestion[]>} */
export async function suggest(script, at, database) {
  const tokens = statementAt(script, at);
  if (!tokens) {
    return [];
  }
  const place = tokens.filter(({ end, name }) => end < at || (end === at && name === null)).length;
  const quoted = tokens[place]?.start < at && tokens[place].text.startsWith('`');
  /** @param {string} name @param {string} meta @param {number} score @param {string} [value] */
  const named = (name, meta, score, value = spelled(name)) => ({ caption: quoted ? `\`${name}\`` : name, value, meta, score });
  const ofTable = (/** @type {Table} */ table) => named(table.name, table.isView ? 'view' : 'table', 4);
  const ofColumns = async (/** @type {Table} */ table) => (await columnsOf(table)).map(({ name, type }) => named(name, type, 6));
  const sources = sourcesIn(tokens, database);

  if (tokens[place - 1]?.text === '.') {
    const owner = tokens[place - 2]?.name ?? '';
    const table = tokens[place - 3]?.text === '.'
      ? find(tokens[place - 4]?.name ?? '', owner)
      : !isPlaceOfTable(tokens, place - 2) && (sources.find(({ alias }) => alias === owner)?.table ?? find(database, owner));
    return table ? ofColumns(table) : tablesOf(owner).map(ofTable);
  }
  const ofDatabases = databases().map((name) => named(name, 'database', 3));
  if (tokens[place - 1]?.word === 'USE') {
    return ofDatabases;
  }
  const keywords = words().keywords.map((word) => ({ caption: word, value: word, meta: 'keyword', score: 2 }));
  if (isPlaceOfTable(tokens, place)) {
    const elsewhere = databases().filter((name) => name !== database && name !== 'information_schema').flatMap(tablesOf);
    return [
      ...tablesOf(database).map(ofTable),
      ...ofDatabases,
      ...elsewhere.map((table) => named(table.name, `in ${table.database}`, 2, `${spelled(table.database)}.${spelled(table.name)}`)),
    ];
  }
  return [
    ...(await Promise.all(sources.map(({ table }) => ofColumns(table)))).flat(),
    ...sources.map(({ alias, table }) => named(alias, table.name, 5)),
    ...keywords,
    ...words().functions.map((name) => ({ caption: name, value: `${name}(`, meta: 'function', score: 1 })),
  ];
}
