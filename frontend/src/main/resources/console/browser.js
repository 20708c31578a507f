// The tree of databases, tables and columns beside the editor.

import { el, fill, muted } from './dom.js';
import { count } from './format.js';
import { roving } from './roving.js';
import { columnsOf, databases, spelled, tablesOf } from './schema.js';

const MOST_TABLES = 300;

/** @param {(text: string) => void} insert @param {() => string} chosen the editor's database */
export function schemaBrowser(insert, chosen) {
  const filter = el('input', { type: 'search', placeholder: 'Filter tables', ariaLabel: 'Filter tables', oninput: update });
  const tree = el('div', { className: 'tree', role: 'tree', ariaLabel: 'Databases, tables and columns' });
  const draw = roving(tree);
  const note = el('p', { className: 'note' });
  /** What the user has opened or closed. @type {Map<string, boolean>} */
  const opened = new Map();
  let updates = 0;

  /** @param {string[]} path @param {string} detail @param {string} text what it inserts @param {boolean} [open] */
  function item(path, detail, text, open) {
    const key = JSON.stringify(path);
    const toggle = (/** @type {boolean} */ wanted) => open !== undefined && opened.set(key, wanted) && update();
    /** @type {Record<string, () => unknown>} */
    const keys = { ArrowRight: () => toggle(true), ArrowLeft: () => toggle(false), ' ': () => toggle(!open), Enter: () => insert(text) };
    const adder = el('span', { className: 'insert', title: `Insert ${text}`, ariaHidden: 'true' });
    const row = el('div', {
      role: 'treeitem',
      ariaLevel: String(path.length),
      ariaExpanded: open === undefined ? null : String(open),
      title: `${path.at(-1)} ${detail}`.trim(),
      onclick: ({ target }) => (open === undefined || target === adder ? insert(text) : toggle(!open)),
      onkeydown(event) {
        if (keys[event.key]) {
          event.preventDefault();
          keys[event.key]();
        }
      },
    }, el('span', { className: 'name' }, path.at(-1)), muted(detail), adder);
    row.dataset.key = key;
    return row;
  }

  /** @param {import('./schema.js').Table} table */
  async function tableItems(table) {
    const path = [table.database, table.name];
    const open = opened.get(JSON.stringify(path)) ?? false;
    return [
      item(path, table.isView ? 'view' : '', path.slice(table.database === chosen() ? 1 : 0).map(spelled).join('.'), open),
      ...(open ? await columnsOf(table) : []).map(({ name, type }) => item([...path, name], type, spelled(name))),
    ];
  }

  async function update() {
    const mine = ++updates;
    const wanted = filter.value.trim().toLowerCase();
    let left = 0;
    const items = await Promise.all(databases().map(async (database) => {
      const tables = tablesOf(database).filter(({ name }) => `${database}.${name}`.toLowerCase().includes(wanted));
      const open = opened.get(JSON.stringify([database])) ?? (wanted !== '' || database === chosen());
      left += open ? Math.max(0, tables.length - MOST_TABLES) : 0;
      return wanted && tables.length === 0 ? [] : [
        item([database], count(tables.length), spelled(database), open),
        ...(await Promise.all((open ? tables.slice(0, MOST_TABLES) : []).map(tableItems))).flat(),
      ];
    }));
    if (mine === updates) {
      draw(items.flat());
      fill(note, wanted && tree.children.length === 0 ? 'No table has such a name.' : left > 0 && `Filter to find ${count(left)} more.`);
    }
  }

  return { element: el('div', { className: 'panel' }, filter, tree, note), update };
}
