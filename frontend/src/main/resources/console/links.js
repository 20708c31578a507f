import { el, muted } from './dom.js';

/** @param {string} database @param {string} name */
export function tableLink(database, name) {
  return el('a', { href: `#/table?${new URLSearchParams({ database, name })}` }, muted(`${database}.`), name);
}

/** Puts SQL in the editor, and does not run it. @param {string} label @param {string} sql */
export function editorLink(label, sql) {
  return el('a', { className: 'button', href: `#/sql?${new URLSearchParams({ sql })}` }, label);
}
