// The form that says how a file is written. The server's messages name its fields by their labels.

import { el, field } from './dom.js';

/** @type {[name: string, label: string, choices: string | Record<string, string>][]} A text in place of the choices is a placeholder. */
const FIELDS = [
  ['format', 'Format', { '': 'By its extension', csv: 'CSV', tsv: 'TSV', jsonl: 'JSON Lines', json: 'JSON', parquet: 'Parquet' }],
  ['encoding', 'Encoding', Object.fromEntries([['', 'UTF-8'], ...['windows-1252', 'windows-1250', 'windows-1251', 'x-MacRoman', 'UTF-16LE', 'UTF-16BE',
    'GB18030', 'Big5', 'Shift_JIS', 'EUC-KR'].map((name) => [name, name.replace('x-', '')])])],
  ['separator', 'Separator', { '': 'Find it', ',': 'Comma', ';': 'Semicolon', tab: 'Tab', '|': 'Bar', ' ': 'Space' }],
  ['quotes', 'Quotes', { DOUBLED: 'Doubled inside a field', BACKSLASH: 'After a backslash', NONE: 'Ordinary characters' }],
  ['headerLine', 'Header line', 'Find it'],
  ['columns', 'Column names', 'a, b, c if it has no header'],
  ['nulls', 'NULL is written', 'such as n/a, -'],
  ['decimal', 'Decimal mark', { '': 'Find it', point: 'Point, as in 1,234.5', comma: 'Comma, as in 1.234,5' }],
  ['dateOrder', 'Date order', { '': 'Find it', dmy: 'Day first', mdy: 'Month first' }],
];

/** @param {() => void} changed */
export function readingForm(changed) {
  const controls = FIELDS.map(([name, , choices]) => (typeof choices === 'string'
    ? el('input', { name, placeholder: choices, autocomplete: 'off' })
    : el('select', { name }, ...Object.entries(choices).map(([value, label]) => el('option', { value }, label)))));
  const form = el('form', { className: 'fields', onchange: changed }, ...controls.map((control, i) => field(FIELDS[i][1], control)));
  const element = el('details', {}, el('summary', {}, 'How the file is written'), form);
  return {
    element,
    values: () => Object.fromEntries(controls.map(({ name, value }) => [name, name === 'separator' ? value : value.trim()])),
    /** Opens the form if the messages name a field, and marks those. @param {string} messages */
    point(messages) {
      controls.forEach((control, i) => control.classList.toggle('wanted', messages.includes(`“${FIELDS[i][1]}”`)));
      element.open ||= form.querySelector('.wanted') !== null;
    },
    reset() {
      form.reset();
      element.open = false;
    },
  };
}
