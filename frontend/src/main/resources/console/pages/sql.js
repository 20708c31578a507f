// The SQL editor. It is made once, so its text, its results and a statement that is running outlast a visit to another page.

import { ask, signedIn, SqlError, start } from '../api.js';
import { button, card, el, empty, field, fill, heading, muted, problem } from '../dom.js';
import { createEditor } from '../editor.js';
import { drawRows, summary } from '../results.js';

/** @typedef {'Result' | 'Chart' | 'Plan'} View */

/** @type {View[]} */
const VIEWS = ['Result', 'Chart', 'Plan'];

const ALREADY_EXPLAINED = /^(\s|(--\s|#)[^\n]*\n|\/\*([^*]|\*(?!\/))*\*\/)*explain\b/i;

const editor = createEditor(() => run(editor.chosen()), `varve.editor.${signedIn()?.user}`);
const database = el('select', { name: 'database' });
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

/** @param {import('../app.js').Visit} visit */
export async function show({ root, parameters }) {
  fill(root,
    heading('SQL'),
    card(null,
      editor.element,
      el('div', { className: 'toolbar' }, ...runButtons, cancelButton, field('Database', database),
        el('span', { className: 'muted hint' }, 'Ctrl-Enter runs the selection, or everything'))),
    card(null, el('div', { className: 'tabs', role: 'group', ariaLabel: 'View' }, ...tabs), status, output));
  if (parameters.has('sql')) {
    editor.replace(parameters.get('sql') ?? '');
    history.replaceState(null, '', '#/sql');
  }
  editor.focus();
  display(view);
  await listDatabases(null);
}

/** @param {string | null} chosen null keeps the choice */
async function listDatabases(chosen) {
  const [{ rows }] = await ask(['SHOW DATABASES']);
  const wanted = chosen ?? database.value;
  fill(database,
    el('option', { value: '' }, '(none)'),
    ...rows.map(({ Database: name }) => el('option', { value: name, selected: name === wanted }, name)));
}

/** @param {string} sql @param {import('../api.js').Purpose} purpose */
async function execute(sql, purpose) {
  running = start(sql, database.value, purpose);
  display(purpose === 'PLAN' ? 'Plan' : view === 'Plan' ? 'Result' : view);
  try {
    const report = await running.report;
    if (purpose === 'EDITOR' && report.results.some(({ grid }) => !grid)) {
      // The report matters more than a fresh list.
      await listDatabases(report.database).catch(() => {});
    }
    return report;
  } catch (failure) {
    return /** @type {Error} */ (failure);
  } finally {
    running = null;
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
