// A cell's editor: CodeMirror, behind the few calls that src/ui/editor.rs makes. Its colours are in page.css.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier], class: "keyword" },
  { tag: [tags.string, tags.escape], class: "string" },
  { tag: [tags.number, tags.bool, tags.null], class: "constant" },
  { tag: tags.comment, class: "comment" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: "function" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className, tags.meta], class: "function" },
]);

const python = [pythonLanguage, syntaxHighlighting(highlighting), indentOnInput(), bracketMatching()];

const editing = [
  history(),
  highlightSpecialChars(),
  indentUnit.of("    "),
  keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
  // Keeps the cursor clear of the toolbar and the status bar.
  EditorView.scrollMargins.of(() => ({ top: 64, bottom: 64 })),
];

export class Editor {
  #view;
  #lastRead;

  /**
   * @param {Element} parent
   * @param {string} text
   * @param {boolean} isPython
   * @param {string} label What a screen reader calls it.
   */
  constructor(parent, text, isPython, label) {
    const language = isPython ? python : EditorView.lineWrapping;
    const extensions = [editing, language, EditorView.contentAttributes.of({ "aria-label": label })];
    this.#view = new EditorView({ parent, doc: text, extensions });
    this.#lastRead = this.#view.state.doc;
  }

  /** @returns {string | undefined} The text, if it has changed since the last call. */
  editedText() {
    const { doc } = this.#view.state;
    if (doc === this.#lastRead) return undefined;
    this.#lastRead = doc;
    return doc.toString();
  }

  focus() {
    this.#view.focus();
    this.#view.dispatch({ scrollIntoView: true });
  }

  destroy() {
    this.#view.destroy();
  }
}
