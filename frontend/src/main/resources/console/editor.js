// The text area of the SQL page: Ace, with MySQL's syntax. libraries.css has its colours.

import { suggest } from './completion.js';
import { el } from './dom.js';
import { draft, keepDraft } from './draft.js';

const ACE = 'console/lib/ace-builds/src-min-noconflict';
const IN_NAME = /[\w$`\u0080-\uffff]/;

for (const script of ['ace.js', 'ext-language_tools.js']) {
  await new Promise((onload, onerror) => document.head.append(el('script', { src: `${ACE}/${script}`, onload, onerror })));
  // Before the next script adds its styles.
  /** @type {any} */ (window).ace.config.set('useStrictCSP', true);
}
const { ace } = /** @type {any} */ (window);
ace.config.set('basePath', ACE);

/** @param {{run: () => void, selected: (some: boolean) => void, database: () => string}} page `run` is what Ctrl-Enter does */
export function createEditor({ run, selected, database }) {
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
  editor.session.setValue(draft()?.text ?? '');
  editor.moveCursorToPosition(draft()?.cursor ?? { row: 0, column: 0 });
  const keep = () => keepDraft({ text: editor.getValue(), cursor: editor.getCursorPosition() });
  editor.on('change', keep);
  editor.on('changeSelection', () => {
    keep();
    selected(editor.getSelectedText().trim() !== '');
  });
  editor.renderer.setScrollMargin(10, 10);
  const completer = complete(editor, database);
  editor.commands.addCommand({
    name: 'run',
    bindKey: { win: 'Ctrl-Enter', mac: 'Command-Enter|Ctrl-Enter' },
    exec() {
      completer.detach();
      run();
    },
  });
  // Tab moves the focus, as everywhere else on the page.
  editor.commands.bindKeys({ Tab: null, 'Shift-Tab': null });
  return {
    element,
    /** The selection, or else all the text. @returns {string} */
    chosen: () => (editor.getSelectedText().trim() ? editor.getSelectedText() : editor.getValue()),
    /** From the start of the cursor's line. @returns {string} */
    rest: () => editor.session.getLines(editor.getCursorPosition().row, editor.session.getLength()).join('\n'),
    /** Undo brings back the earlier text. @param {string} text */
    replace: (text) => editor.setValue(text, 1),
    /** At the cursor. @param {string} text */
    insert(text) {
      const { row, column } = editor.getSelectionRange().start;
      editor.insert(/[\w`]/.test(editor.session.getLine(row)[column - 1] ?? '') ? ` ${text}` : text);
      editor.focus();
    },
    /** Below what is there, and selected, so that it alone is run next. @param {string} text */
    append(text) {
      const before = editor.getValue().trimEnd();
      editor.navigateFileEnd();
      editor.insert(before === '' ? '' : before.endsWith(';') ? '\n' : ';\n');
      const start = editor.getCursorPosition();
      editor.selection.setRange({ start, end: editor.session.insert(start, text) });
      editor.renderer.scrollCursorIntoView();
      editor.focus();
    },
    focus() {
      editor.resize(true);
      editor.focus();
    },
  };
}

/** Suggestions show as one types. None is chosen until an arrow key is pressed, so Enter still ends a line; Tab takes the first. @param {any} editor @param {() => string} database */
function complete(editor, database) {
  const completers = [{
    identifierRegexps: [IN_NAME],
    triggerCharacters: ['.'],
    /** @param {any} _ @param {any} session @param {object} cursor @param {string} prefix @param {(failure: null, found: object[]) => void} give */
    getCompletions(_, session, cursor, prefix, give) {
      const typed = prefix.toLowerCase();
      suggest(session.getValue(), session.doc.positionToIndex(cursor), database())
        .then((found) => give(null, found.filter(({ caption }) => caption.toLowerCase().startsWith(typed))));
    },
  }];
  editor.setOptions({ enableBasicAutocompletion: completers, enableLiveAutocompletion: completers });
  const completer = ace.require('ace/autocomplete').Autocomplete.for(editor);
  // Ace sets this anew for Ctrl-Space.
  Object.defineProperty(completer, 'autoSelect', { get: () => false, set() {} });
  editor.on('change', (/** @type {{action: string, lines: string[]}} */ { action, lines }) => action === 'insert' && !IN_NAME.test(lines.join('\n')) && completer.activated && completer.detach());
  completer.keyboardHandler.bindKey('Tab', () => {
    // Ace narrows its list only after a pause.
    if (completer.changeTimer.isPending()) {
      completer.changeTimer.call();
    }
    const { popup } = completer;
    return Boolean(popup?.isOpen) && completer.insertMatch(popup.getData(Math.max(0, popup.getRow())));
  });
  return completer;
}
