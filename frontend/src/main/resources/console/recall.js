// The account's earlier runs, beside the editor. The server keeps them, without their secrets.

import { post } from './api.js';
import { button, el, fill, muted, problem } from './dom.js';
import { roving } from './roving.js';

/** @typedef {{sql: string, database: string, at: number, failed: boolean}} Entry */

const LONGEST_SHOWN = 300;
const WHEN = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });

/** @param {(entry: Entry) => void} choose */
export function recallPanel(choose) {
  const filter = el('input', { type: 'search', placeholder: 'Filter history', ariaLabel: 'Filter history', oninput: show });
  const list = el('div', { className: 'recall', role: 'group', ariaLabel: 'Earlier runs' });
  const draw = roving(list);
  const note = el('div', { className: 'note' });
  const clear = button('Clear history', () => post('history/clear', {}).then(update).catch((failure) => fill(note, problem(failure))), 'link');
  /** @type {Entry[]} */
  let entries = [];

  /** @param {Entry} entry */
  function item(entry) {
    const row = el('button', { type: 'button', onclick: () => choose(entry) },
      el('code', {}, entry.sql.slice(0, LONGEST_SHOWN)),
      muted([WHEN.format(entry.at), entry.database].filter(Boolean).join(' · '), entry.failed && el('span', { className: 'bad' }, ' · failed')));
    row.dataset.key = `${entry.at} ${entry.sql.length}`;
    return row;
  }

  function show() {
    const wanted = filter.value.trim().toLowerCase();
    draw(entries.filter(({ sql }) => sql.toLowerCase().includes(wanted)).map(item));
    clear.hidden = entries.length === 0;
    fill(note, list.children.length === 0 && (wanted ? 'No run has such a text.' : 'What you run shows here.'));
  }

  async function update() {
    entries = (await post('history', {})).runs;
    show();
  }

  return { element: el('div', { className: 'panel' }, filter, list, note, clear), update };
}
