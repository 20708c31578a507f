// The SQL editor. It is made once, so its text, its results and a statement that is running outlast a visit to another page.

import { SqlError, start } from '../api.js';
import { schemaBrowser } from '../browser.js';
import { button, card, el, empty, field, fill, heading, muted, problem } from '../dom.js';
import { draft, keepDraft } from '../draft.js';
import { createEditor } from '../editor.js';
import { poll } from '../poll.js';
import { recallPanel } from '../recall.js';
import { drawRows, summary } from '../results.js';
import { databases, refreshSchema } from '../schema.js';

/** @typedef {'Result' | 'Chart' | 'Plan'} View */

/** @type {View[]} */
const VIEWS = ['Result', 'Chart', 'Plan'];

const ALREADY_EXPLAINED = /^(\s|(--\s|#)[^\n]*\n|\/\*([^*]|\*(?!\/))*\*\/)*explain\b/i;

const REFRESH_MILLIS = 10_000;

const editor = createEditor({
  run: () => run(editor.chosen()),
  selected: (some) => fill(runButtons[0], some ? 'Run selection' : 'Run'),
  database: () => database.value,
});
const database = el('select', { name: 'database', onchange: () => useDatabase(database.value) });
const browser = schemaBrowser(editor.insert, () => database.value);
const recall = recallPanel((entry) => {
  useDatabase(entry.database);
  editor.append(entry.sql);
});
const panels = Object.entries({ Schema: browser, History: recall }).map(([name, { element }], i) => ({ element, tab: button(name, () => showPanel(i)) }));
const runButtons = [runButton('Run', editor.chosen, 'primary'), runButton('Run from this line', editor.rest, '')];
const cancelButton = Object.assign(button('Cancel', () => running?.cancel(), 'danger'), { disabled: true });
const tabs = VIEWS.map((name) => button(name, () => (name === 'Plan' ? explain() : display(name))));
const status = el('div', { role: 'status' });
const output = el('div', { className: 'output' });

/** @type {ReturnType<typeof start> | null} */
let running = null;
/** The last run, or why it has no report. @type {import('../api.js').Report | Error | null} */
let last = null;
/** @type {import('../api.js').Result | undefined} */
let shown;
/** @type {View} */
let view = 'Result';
/** @type {HTMLElement} */
let plan = el('div');
let drawn = new AbortController();

showPanel(0);
fill(database, el('option', { value: draft()?.database ?? '' }, draft()?.database || '(none)'));

/** @param {import('../app.js').Visit} visit */
export function show({ root, parameters, signal }) {
  fill(root,
    heading('SQL', el('span', { className: 'muted hint' }, 'Ctrl-Enter runs the selection, or everything. Tab takes a suggestion.')),
    poll(refresh, signal, REFRESH_MILLIS),
    el('div', { className: 'workbench' },
      el('aside', { className: 'card' },
        el('div', { className: 'tabs', role: 'group', ariaLabel: 'Beside the editor' }, ...panels.map(({ tab }) => tab)),
        ...panels.map(({ element }) => element)),
      el('div', { className: 'page' },
        card(null, editor.element, el('div', { className: 'toolbar' }, ...runButtons, cancelButton, field('Database', database))),
        card(null, el('div', { className: 'tabs', role: 'group', ariaLabel: 'View' }, ...tabs), status, output))));
  if (parameters.has('sql')) {
    editor.replace(parameters.get('sql') ?? '');
    history.replaceState(null, '', '#/sql');
  }
  editor.focus();
  display(view);
}

/** @param {number} chosen */
function showPanel(chosen) {
  panels.forEach(({ element, tab }, i) => {
    element.hidden = i !== chosen;
    tab.ariaPressed = String(i === chosen);
  });
}

async function refresh() {
  await Promise.all([refreshSchema(), recall.update()]);
  const names = ['', ...databases()];
  if (JSON.stringify(names) !== JSON.stringify([...database.options].map(({ value }) => value))) {
    const wanted = database.value;
    fill(database, ...names.map((value) => el('option', { value, selected: value === wanted }, value || '(none)')));
  }
  await browser.update();
}

/** @param {string} name which the list may not have yet */
function useDatabase(name) {
  if (![...database.options].some(({ value }) => value === name)) {
    database.append(el('option', { value: name }, name));
  }
  database.value = name;
  keepDraft({ database: name });
  browser.update();
}

/** @param {string} sql @param {import('../api.js').Purpose} purpose */
async function execute(sql, purpose) {
  const { activeElement } = document;
  running = start(sql, database.value, purpose);
  display(purpose === 'PLAN' ? 'Plan' : view === 'Plan' ? 'Result' : view);
  try {
    const report = await running.report;
    if (report.database !== null) {
      useDatabase(report.database);
    }
    // The next poll shows a failure.
    (report.results.some(({ grid }) => !grid) ? refresh() : recall.update()).catch(() => {});
    return report;
  } catch (failure) {
    return /** @type {Error} */ (failure);
  } finally {
    running = null;
    // The button that began the run lost the focus while it was disabled.
    setTimeout(() => document.activeElement === document.body && activeElement instanceof HTMLElement && activeElement.focus({ preventScroll: true }));
  }
}

/** A quick statement ends between the two clicks of a double one. @param {string} label @param {() => string} sql @param {string} className */
function runButton(label, sql, className) {
  return el('button', { type: 'button', className, onclick: ({ detail }) => detail > 1 || run(sql()) }, label);
}

/** @param {string} sql */
async function run(sql) {
  if (!running) {
    last = await execute(sql, 'EDITOR');
    shown = last instanceof Error ? undefined : last.results.findLast(({ grid }) => grid);
    display(view);
  }
}

async function explain() {
  const sql = editor.chosen();
  if (!sql.trim()) {
    plan = empty('No query to explain', 'Type one above.');
  } else {
    const report = await execute(ALREADY_EXPLAINED.test(sql) ? sql : `EXPLAIN ${sql}`, 'PLAN');
    if (report instanceof Error || report.error) {
      plan = el('div', { className: 'summary' },
        problem(report instanceof Error ? report : report.error && new SqlError(report.error)),
        muted('A plan is for one query. If there are several, select one.'));
    } else {
      plan = el('pre', { className: 'plan', tabIndex: 0 }, report.results[0].grid?.rows.map((row) => row.join('  ')).join('\n'));
    }
  }
  display('Plan');
}

/** @param {View} next */
function display(next) {
  view = next;
  drawn.abort();
  drawn = new AbortController();
  tabs.forEach((tab, i) => Object.assign(tab, { ariaPressed: String(VIEWS[i] === view), disabled: Boolean(running) }));
  runButtons.forEach((each) => (each.disabled = Boolean(running)));
  cancelButton.disabled = !running;
  fill(status);
  fill(output);
  if (running) {
    fill(status, el('div', { className: 'summary' }, el('p', { className: 'running' }, 'Running…')));
  } else if (view === 'Plan') {
    fill(output, plan);
  } else if (last === null) {
    fill(output, empty('Nothing has run yet', 'Each run is a session of its own, so a transaction must commit in the run that begins it.'));
  } else if (last instanceof Error) {
    fill(status, el('div', { className: 'summary' }, problem(last)));
  } else {
    fill(status, summary(last, shown, (result) => {
      shown = result;
      display(view);
    }));
    if (shown?.grid && output.isConnected) {
      drawRows(output, shown.grid, view, drawn.signal);
    }
  }
}
