// A cell's editor. It is plain text until it nears the screen, so that a long notebook holds only a few CodeMirrors.
// It tells the page of an edit by an `edit` event, and of a key that leaves it by a `page-command` event.

import { closeBrackets, closeBracketsKeymap, completionStatus, closeCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, Prec } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, tooltips } from "@codemirror/view";
import { completion } from "./completion.js";
import { highlighting } from "./highlighting.js";
import { kernel } from "./kernel.js";
import { signatureHelp } from "./signature.js";

/** @type {(view: EditorView, name: string, detail?: string) => true} */
function emit(view, name, detail) {
  view.dom.dispatchEvent(new CustomEvent(name, { bubbles: true, detail }));
  return true;
}

/**
 * At the first or last line, an arrow key goes on to the next cell.
 *
 * @type {(view: EditorView, down: boolean) => boolean}
 */
function cross(view, down) {
  const cursor = view.state.selection.main;
  const edge = view.moveToLineBoundary(cursor, down).head;
  const isAtEdge = cursor.empty && edge === (down ? view.state.doc.length : 0);
  return isAtEdge && emit(view, "page-command", down ? "edit-next" : "edit-previous");
}

/** A completion that is only on its way must not swallow the key. @param {EditorView} view */
function dropPendingCompletion(view) {
  if (completionStatus(view.state) === "pending") closeCompletion(view);
  return false;
}

const numbering = new Compartment();

const editing = [
  history(),
  highlightSpecialChars(),
  indentUnit.of("    "),
  Prec.highest(keymap.of([{ key: "Escape", run: dropPendingCompletion }])),
  keymap.of([
    { key: "Escape", run: (view) => emit(view, "page-command", "leave-editor") },
    { key: "ArrowUp", run: (view) => cross(view, false) },
    { key: "ArrowDown", run: (view) => cross(view, true) },
    { key: "Tab", run: indentMore, shift: indentLess },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
  ]),
  EditorView.scrollMargins.of(() => ({ top: 32, bottom: 32 })),
  EditorView.updateListener.of(({ view, docChanged }) => docChanged && emit(view, "edit")),
];

const python = [
  pythonLanguage,
  syntaxHighlighting(highlighting),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  completion,
  signatureHelp,
];

/** @type {WeakMap<Element, (isNear: boolean) => void>} */
const watchers = new WeakMap();

/** @type {WeakMap<Document | ShadowRoot, IntersectionObserver>} */
const observers = new WeakMap();

/** @param {Document | ShadowRoot} root */
function nearScreen(root) {
  const observer =
    observers.get(root) ??
    new IntersectionObserver(
      (entries) => entries.forEach(({ target, isIntersecting }) => watchers.get(target)?.(isIntersecting)),
      { root: root.getElementById("notebook"), rootMargin: "100% 0px" },
    );
  observers.set(root, observer);
  return observer;
}

export class Editor {
  #parent;
  /** The page, or the shadow root of one of the npm package's elements. */
  #root;
  #extensions;
  #standIn = document.createElement("pre");
  #hasNumbers = false;
  /** @type {EditorView | undefined} */
  #view;
  /** @type {EditorState | undefined} Holds the history and the cursor while there is no view. */
  #resting;

  /**
   * @param {Element} parent
   * @param {string} text
   * @param {string} label What a screen reader calls it.
   * @param {import("./kernel.js").Ask} [ask] Given if the text is Python.
   */
  constructor(parent, text, label, ask) {
    this.#parent = parent;
    const top = parent.getRootNode();
    this.#root = top instanceof ShadowRoot ? top : document;
    // On the page, Tab goes from the selected cell to what follows the notebook, and Enter goes into the editor.
    const tabindex = this.#root === document ? "-1" : "0";
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex });
    const floating = tooltips({ parent: this.#root.getElementById("tooltips") ?? undefined });
    const language = ask ? [python, kernel.of(ask)] : EditorView.lineWrapping;
    this.#extensions = [editing, floating, language, attributes, numbering.of([])];
    this.#standIn.textContent = text;
    parent.replaceChildren(this.#standIn);
    watchers.set(parent, (isNear) => (isNear ? this.#wake() : this.#rest()));
    nearScreen(this.#root).observe(parent);
  }

  #wake() {
    if (this.#view) return this.#view;
    const state = this.#resting ?? EditorState.create({ doc: this.#standIn.textContent, extensions: this.#extensions });
    this.#view = new EditorView({ state, root: this.#root });
    this.#parent.replaceChildren(this.#view.dom);
    if (this.#hasNumbers || this.#resting) this.showLineNumbers(this.#hasNumbers);
    return this.#view;
  }

  #rest() {
    if (!this.#view || this.#parent.contains(this.#root.activeElement)) return;
    this.#resting = this.#view.state;
    this.#standIn.textContent = this.text();
    this.#view.destroy();
    this.#view = undefined;
    this.#parent.replaceChildren(this.#standIn);
  }

  text() {
    return this.#view?.state.doc.toString() ?? this.#standIn.textContent;
  }

  /** The text before the cursor and after it. */
  halves() {
    const { state } = this.#wake();
    return [state.sliceDoc(0, state.selection.main.head), state.sliceDoc(state.selection.main.head)];
  }

  /** At the cursor. @param {string} text */
  insert(text) {
    const view = this.#wake();
    view.dispatch(view.state.replaceSelection(text));
  }

  /** @param {boolean} shown */
  showLineNumbers(shown) {
    this.#hasNumbers = shown;
    this.#view?.dispatch({ effects: numbering.reconfigure(shown ? lineNumbers() : []) });
  }

  /** @param {boolean} [atEnd] Where to put the cursor. Undefined leaves it where it was. */
  focus(atEnd) {
    const view = this.#wake();
    view.focus();
    const selection = atEnd === undefined ? undefined : { anchor: atEnd ? view.state.doc.length : 0 };
    view.dispatch({ selection, scrollIntoView: true });
  }

  destroy() {
    nearScreen(this.#root).unobserve(this.#parent);
    watchers.delete(this.#parent);
    this.#view?.destroy();
  }
}
