// A file into a new table. The page is made once, so an upload goes on during a visit to another.

import { ask, quoteName, SqlError } from '../api.js';
import { button, card, el, field, fill, heading, muted, notice, problem } from '../dom.js';
import { draft } from '../draft.js';
import { bytes, plural } from '../format.js';
import { editorLink, tableLink } from '../links.js';
import { poll } from '../poll.js';
import { previewForm } from '../preview.js';
import { readingForm } from '../reading.js';
import { sending } from '../sending.js';

const REFRESH_MILLIS = 10_000;

const picker = el('input', { type: 'file', name: 'file', onchange: () => choose(picker.files?.[0]) });
const chosen = el('strong');
const zone = el('label', {
  className: 'drop',
  ondragover: (event) => event.preventDefault(),
  ondrop(event) {
    event.preventDefault();
    choose(event.dataTransfer?.files[0]);
  },
}, picker, chosen, muted('CSV, TSV, JSON Lines, JSON or Parquet, gzipped or not, of up to 1 GiB'));
const database = el('select', { name: 'database', onchange: retry });
const name = el('input', { name: 'table', autocomplete: 'off', onchange: retry });
const reading = readingForm(look);
const form = previewForm();
const [noDatabase, status, title] = [el('div'), el('div', { role: 'status' }), el('h2')];
const create = el('button', { type: 'button', className: 'primary', onclick: ({ detail }) => detail > 1 || load() }, 'Create table');
const source = el('fieldset', {}, zone, el('div', { className: 'toolbar' }, field('Database', database), field('New table', name)), reading.element);
const plan = el('fieldset', { className: 'card', hidden: true }, title, el('div', { className: 'toolbar' }, create, ...form.partitioning), form.element);

/** @type {{file: File, sent: ReturnType<typeof sending>} | null} */
let current = null;
/** @type {AbortController | null} */
let working = null;
/** @type {(sent: number) => void} */
let progress = () => {};

addEventListener('pagehide', () => current?.sent.discard());
forget();

/** @param {import('../app.js').Visit} visit */
export function show({ root, signal }) {
  fill(root, heading('Upload a file', muted('Into a new table, as one commit')), poll(listDatabases, signal, REFRESH_MILLIS), noDatabase, card(null, source), status, plan);
}

async function listDatabases() {
  const [{ rows }] = await ask(['SHOW DATABASES']);
  const names = rows.map((row) => row.Database).filter((each) => each !== 'information_schema');
  if (JSON.stringify(names) !== JSON.stringify([...database.options].map(({ value }) => value))) {
    const wanted = database.value || draft()?.database;
    fill(database, ...names.map((value) => el('option', { value, selected: value === wanted }, value)));
  }
  fill(noDatabase, names.length === 0 && notice('A table needs a database, and this account sees none. ', editorLink('Make one', 'CREATE DATABASE uploads')));
}

function forget() {
  current?.sent.discard();
  current = null;
  plan.hidden = true;
  name.value = '';
  reading.reset();
  form.reset();
  fill(chosen, 'Choose a file, or drop one here');
}

/** @param {File | undefined} file */
function choose(file) {
  if (file && !working) {
    const typed = current ? '' : name.value;
    forget();
    name.value = typed || file.name.replace(/(\.[a-z]\w*){1,2}$/i, '').toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_').replace(/^_|_$/g, '').slice(0, 64);
    fill(chosen, `${file.name} (${bytes(file.size)})`);
    current = { file, sent: sending(file, () => ({ database: database.value, table: name.value.trim() }), (sent) => progress(sent)) };
    look();
  }
  // So that choosing the same file again, once it is mended, is a change.
  picker.value = '';
}

/** The last attempt may have lacked a privilege there. */
function retry() {
  return plan.hidden && look();
}

function look() {
  return step('Reading', async ({ sent }, signal) => {
    plan.hidden = true;
    /** @type {import('../preview.js').Preview} */
    const preview = await sent.preview(reading.values(), signal);
    form.show(preview);
    fill(title, 'Preview ', muted(`of ${plural(preview.rows, 'row')}. Names and types can be changed.`));
    reading.point(preview.columns.map(({ doubt }) => doubt).join());
    plan.hidden = false;
    return null;
  });
}

function load() {
  return step('Loading', async ({ sent }, signal) => {
    const table = { database: database.value, name: name.value.trim(), ...form.table() };
    const { results: [{ affectedRows, warnings }] } = await sent.load(reading.values(), table, signal);
    current = null;
    forget();
    return el('div', { className: 'page' },
      el('p', { className: 'notice good done' },
        el('span', {}, `Loaded ${plural(affectedRows, 'row')} into `, tableLink(table.database, table.name)),
        editorLink('Query', `SELECT * FROM ${quoteName(table.database, table.name)} LIMIT 100`)),
      ...warnings.map(({ message }) => notice(message)));
  });
}

/** @param {string} verb @param {(upload: NonNullable<typeof current>, signal: AbortSignal) => Promise<HTMLElement | null>} work gives what to show */
async function step(verb, work) {
  if (!current || working) {
    return;
  }
  const { file } = current;
  const { activeElement } = document;
  const [bar, words] = [el('progress', { max: file.size || 1 }), el('span', { className: 'running' })];
  progress = (sent) => {
    bar.value = sent;
    bar.toggleAttribute('value', sent < file.size);
    fill(words, sent < file.size ? `Sending, ${bytes(sent)} of ${bytes(file.size)}…` : `${verb}…`);
  };
  progress(0);
  working = new AbortController();
  source.disabled = plan.disabled = true;
  fill(status, card(null, el('div', { className: 'toolbar' }, bar, words, button('Cancel', () => working?.abort(new Error('Cancelled.')), 'danger'))));
  try {
    fill(status, await work(current, working.signal));
  } catch (failure) {
    const message = failure instanceof SqlError ? failure.reason : /** @type {Error} */ (failure).message;
    reading.point(message);
    fill(status, el('p', { className: 'problem done', role: 'alert' }, el('span', {}, message), plan.hidden && button('Try again', look)));
  }
  working = null;
  source.disabled = plan.disabled = false;
  if (activeElement instanceof HTMLElement && document.activeElement === document.body) {
    activeElement.focus();
  }
}
