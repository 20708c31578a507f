// The text area of the SQL page: Ace, with MySQL's syntax. libraries.css has its colours.

import { el } from './dom.js';

const ACE = '/console/lib/ace-builds/src-min-noconflict';

await new Promise((onload, onerror) => document.head.append(el('script', { src: `${ACE}/ace.js`, onload, onerror })));
const { ace } = /** @type {any} */ (window);
ace.config.set('useStrictCSP', true);
ace.config.set('basePath', ACE);

/** @param {() => void} run what Ctrl-Enter does @param {string} key under which the tab keeps the text */
export function createEditor(run, key) {
  const element = el('div', { className: 'editor' });
  const editor = ace.edit(element, {
    mode: 'ace/mode/mysql',
    theme: { cssClass: 'ace-varve' },
    useWorker: false,
    minLines: 7,
    maxLines: 22,
    tabSize: 2,
    wrap: true,
    showPrintMargin: false,
    showFoldWidgets: false,
    highlightActiveLine: false,
    behavioursEnabled: false,
    textInputAriaLabel: 'SQL',
    placeholder: 'SELECT … Several statements may be separated by semicolons.',
  });
  editor.session.setValue(sessionStorage.getItem(key) ?? '');
  editor.on('change', () => sessionStorage.setItem(key, editor.getValue()));
  editor.renderer.setScrollMargin(10, 10);
  editor.commands.addCommand({ name: 'run', bindKey: { win: 'Ctrl-Enter', mac: 'Command-Enter|Ctrl-Enter' }, exec: run });
  // Tab moves the focus, as everywhere else on the page.
  editor.commands.bindKeys({ Tab: null, 'Shift-Tab': null });
  return {
    element,
    /** The selection, or else all the text. @returns {string} */
    chosen: () => editor.getSelectedText() || editor.getValue(),
    /** From the start of the cursor's line. @returns {string} */
    rest: () => editor.session.getLines(editor.getCursorPosition().row, editor.session.getLength()).join('\n'),
    /** Undo brings back the earlier text. @param {string} text */
    replace: (text) => editor.setValue(text, 1),
    focus() {
      editor.resize(true);
      editor.focus();
    },
  };
}
