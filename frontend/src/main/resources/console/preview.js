// The table that a file would make, with its names, types and partitions open to change.

import { el, field, fill, notice } from './dom.js';

/**
 * @typedef {{written: string | null, read: string | null}} Sample
 * @typedef {{name: string, type: string, doubt: string | null, samples: Sample[]}} Guess
 * @typedef {{columns: Guess[], rows: number, headerLine: number | null}} Preview
 */

const TYPES = ['TEXT', 'BIGINT', 'INT', 'DECIMAL(18,2)', 'DOUBLE', 'BOOLEAN', 'DATE', 'DATETIME', 'DATETIME(6)', 'TIME', 'JSON'];
const UNITS = ['hour', 'day', 'week', 'month', 'quarter', 'year'];

/** What the user has changed outlasts a new preview of the same file, until `reset`. */
export function previewForm() {
  /** @type {Map<string, {name?: string, type?: string, left?: boolean}>} */
  const edits = new Map();
  /** @type {Guess[]} */
  let guesses = [];
  const partition = el('select', { name: 'partition', onchange: listPartitions });
  const unit = el('select', { name: 'unit' }, ...UNITS.map((name) => el('option', { selected: name === 'month' }, name)));
  const [doubts, grid] = [el('div', { className: 'messages' }), el('div', { className: 'listing preview', oninput: listPartitions })];
  const types = el('datalist', { id: 'types' }, ...TYPES.map((value) => el('option', { value })));

  const columns = () => guesses.map(({ name, type }) => ({ source: name, name, type, ...edits.get(name) })).filter(({ left }) => !left)
    .map(({ source, name, type }) => ({ source, name: name.trim(), type }));

  function listPartitions() {
    const chosen = partition.value;
    fill(partition, el('option', { value: '' }, '(nothing)'), ...columns().filter(({ type }) => /^\s*(DATE|TIMESTAMP)/i.test(type))
      .map(({ source, name }) => el('option', { value: source, selected: source === chosen }, name)));
    unit.disabled = partition.value === '';
  }

  /** @param {Guess} guess */
  function columnOf(guess) {
    const edit = edits.get(guess.name) ?? {};
    edits.set(guess.name, edit);
    const cells = guess.samples.map(() => el('td'));
    const kept = el('input', { type: 'checkbox', checked: !edit.left, ariaLabel: `Load ${guess.name}`, oninput: () => (edit.left = !kept.checked) });
    const name = el('input', { value: edit.name ?? guess.name, ariaLabel: `Name of ${guess.name}`, oninput: () => (edit.name = name.value) });
    const type = el('input', { value: edit.type ?? guess.type, ariaLabel: `Type of ${guess.name}`, oninput: () => (edit.type = type.value) });
    type.setAttribute('list', types.id);

    function show() {
      name.disabled = type.disabled = !kept.checked;
      type.classList.toggle('wanted', guess.doubt !== null && type.value === guess.type);
      guess.samples.forEach((sample, i) => {
        const value = type.value === guess.type ? sample.read : sample.written;
        cells[i].className = kept.checked ? '' : 'left-out';
        fill(cells[i], value ?? el('span', { className: 'null' }, 'NULL'));
      });
    }

    show();
    return { cells, head: el('th', { scope: 'col', oninput: show }, el('div', {}, kept, name, type)) };
  }

  return {
    element: el('div', {}, doubts, grid, types),
    partitioning: [field('Partition by', partition), field('One for each', unit)],
    /** @param {Preview} preview */
    show(preview) {
      guesses = preview.columns;
      const drawn = guesses.map(columnOf);
      listPartitions();
      fill(doubts,
        preview.headerLine !== null && notice(`Line ${preview.headerLine} is the header, and the lines above it are left out.`),
        ...guesses.map(({ doubt }) => doubt && notice(doubt)));
      fill(grid, el('table', {},
        el('thead', {}, el('tr', {}, ...drawn.map(({ head }) => head))),
        el('tbody', {}, ...drawn[0].cells.map((_, row) => el('tr', {}, ...drawn.map(({ cells }) => cells[row]))))));
    },
    table() {
      const by = columns().find(({ source }) => source === partition.value);
      return { columns: columns(), partitionBy: by ? `${by.name}:${unit.value}` : '' };
    },
    reset() {
      edits.clear();
      fill(partition);
    },
  };
}
