// Help from the live kernel: a function's signature while its arguments are typed, and its docstring on Shift-Tab.

import { syntaxTree } from "@codemirror/language";
import { Prec, StateEffect, StateField } from "@codemirror/state";
import { EditorView, keymap, showTooltip } from "@codemirror/view";
import { highlight } from "./highlighting.js";
import { askKernel, textBeforeCursor } from "./kernel.js";

/** @import { EditorState, StateEffectType } from "@codemirror/state" */
/** @import { Tooltip } from "@codemirror/view" */

/** @type {StateEffectType<Tooltip | null>} */
const show = StateEffect.define();

/** The end of the name that is being called at the cursor. @param {EditorState} state */
function calleeEnd(state) {
  const { head } = state.selection.main;
  /** @type {import("@lezer/common").SyntaxNode | null} */
  let node = syntaxTree(state).resolveInner(head, -1);
  while (node && (node.name !== "ArgList" || (node.to === head && node.lastChild?.name === ")"))) node = node.parent;
  return node?.from;
}

/** @type {StateField<Tooltip | null>} */
const help = StateField.define({
  create: () => /** @type {Tooltip | null} */ (null),
  update(tooltip, transaction) {
    for (const effect of transaction.effects) if (effect.is(show)) return effect.value;
    if (!tooltip || !(transaction.docChanged || transaction.selection)) return tooltip;
    return calleeEnd(transaction.state) === tooltip.pos ? tooltip : null;
  },
  provide: (field) => showTooltip.from(field),
});

/** @type {(view: EditorView, position: number, withDoc: boolean) => Promise<void>} */
async function explain(view, position, withDoc) {
  const asked = view.state;
  const answer = await askKernel("inspect", asked, position);
  const isStillWanted = view.hasFocus && (view.state.doc === asked.doc || calleeEnd(view.state) === position);
  if (!isStillWanted || !(withDoc || answer?.signature)) return;
  const dom = Object.assign(document.createElement("div"), { className: "help", role: "status" });
  if (answer?.found) {
    const { name, signature, doc } = answer;
    const heading = dom.appendChild(document.createElement("code"));
    heading.textContent = !signature || signature.startsWith("(") ? name + (signature ?? "") : signature;
    highlight(heading);
    if (withDoc && doc) dom.appendChild(document.createElement("pre")).textContent = doc;
  } else {
    dom.textContent = answer ? "Python does not know this name yet." : "Help needs Python to be idle.";
  }
  // A click or a scroll in the help leaves the focus in the editor.
  dom.onmousedown = (event) => event.preventDefault();
  view.dispatch({ effects: show.of({ pos: position, above: true, create: () => ({ dom }) }) });
}

/** @param {EditorView} view */
function explainCursor(view) {
  const { state } = view;
  if (!state.selection.main.empty || textBeforeCursor(state).trim() === "") return false;
  void explain(view, calleeEnd(state) ?? state.selection.main.head, true);
  return true;
}

/** @param {EditorView} view */
function hide(view) {
  if (!view.state.field(help)) return false;
  view.dispatch({ effects: show.of(null) });
  return true;
}

export const signatureHelp = [
  help,
  Prec.high(
    keymap.of([
      { key: "Shift-Tab", run: explainCursor },
      { key: "Escape", run: hide },
    ]),
  ),
  EditorView.focusChangeEffect.of((_, isFocused) => (isFocused ? null : show.of(null))),
  EditorView.updateListener.of(({ view, state, transactions }) => {
    if (!transactions.some((transaction) => transaction.isUserEvent("input"))) return;
    const position = /[(,]$/.test(textBeforeCursor(state)) ? calleeEnd(state) : undefined;
    if (position !== undefined && position !== state.field(help)?.pos) void explain(view, position, false);
  }),
];
