// Builds elements. Strings become text nodes, and nothing in the console is ever parsed as HTML.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/** @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** As `fill`, but keeps what is there, and so a selection in it, if it looks the same. @param {Element} parent @param {...Child} children */
export function update(parent, ...children) {
  const next = /** @type {Element} */ (parent.cloneNode());
  fill(next, ...children);
  if (!next.isEqualNode(parent)) {
    parent.replaceChildren(...next.childNodes);
  }
}

/** @param {string} label @param {() => unknown} action @param {string} [className] */
export function button(label, action, className = '') {
  return el('button', { type: 'button', className, onclick: action }, label);
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  return el('label', { className: 'field' }, el('span', {}, label), control);
}

/** @param {string} text @param {'good' | 'busy' | 'warn' | 'bad' | 'plain'} tone */
export function badge(text, tone) {
  return el('span', { className: `badge ${tone}` }, text);
}

/** @param {...Child} children */
export function muted(...children) {
  return el('span', { className: 'muted' }, ...children);
}

/** @param {...Child} children */
export function notice(...children) {
  return el('p', { className: 'notice' }, ...children);
}

/** @param {unknown} failure */
export function problem(failure) {
  return el('p', { className: 'problem', role: 'alert' }, failure instanceof Error ? failure.message : String(failure));
}

/** @param {string} title @param {...Child} advice */
export function empty(title, ...advice) {
  return el('div', { className: 'empty' }, el('strong', {}, title), el('p', {}, ...advice));
}

/** A page's title, with what belongs beside it. @param {Child} title @param {...Child} tools */
export function heading(title, ...tools) {
  return el('div', { className: 'heading' }, el('h1', {}, title), ...tools);
}

/** @param {string | null} title @param {...Child} children */
export function card(title, ...children) {
  return el('section', { className: 'card' }, title && el('h2', {}, title), ...children);
}

/** @param {[label: string, value: string][]} pairs */
export function figures(pairs) {
  return el('dl', { className: 'figures' },
    ...pairs.map(([label, value]) => el('div', {}, el('dt', {}, label), el('dd', {}, value))));
}

/** Shows a text that was too long for its place. @param {string} title @param {string} text */
export function showInFull(title, text) {
  const dialog = el('dialog', { ariaLabel: title, onclose: () => dialog.remove() },
    el('div', { className: 'heading' }, el('h2', {}, title), button('Close', () => dialog.close())),
    el('pre', { tabIndex: 0 }, text));
  document.body.append(dialog);
  dialog.showModal();
}
