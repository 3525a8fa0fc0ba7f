// Completion from the live kernel. While that is loading or busy, the cell's own names and Python's stand in.

import {
  acceptCompletion,
  autocompletion,
  currentCompletions,
  moveCompletionSelection,
  selectedCompletionIndex,
  startCompletion,
} from "@codemirror/autocomplete";
import { globalCompletion, localCompletionSource } from "@codemirror/lang-python";
import { syntaxTree } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { askKernel, textBeforeCursor } from "./kernel.js";

/** @import { CompletionContext, CompletionResult } from "@codemirror/autocomplete" */
/** @import { EditorView } from "@codemirror/view" */

const NAME = /[\p{L}\p{N}_]*$/u;

/** Enter takes the first completion only from a list that was asked for. Otherwise it would swallow line breaks. */
let wasAskedFor = false;

/** @type {(context: CompletionContext) => Promise<CompletionResult | null>} */
async function complete(context) {
  const { state, pos, explicit } = context;
  wasAskedFor = explicit;
  const isProse = /String|Comment|Number/.test(syntaxTree(state).resolveInner(pos, -1).name);
  if (!explicit && (isProse || !context.matchBefore(/[\p{L}\p{N}_.]$/u))) return null;
  const answer = await askKernel("complete", state, pos);
  const word = context.matchBefore(NAME)?.from ?? pos;
  const from = answer ? [...state.doc.toString()].slice(0, answer.start).join("").length : word;
  /** @type {{text: string, kind: string}[]} */
  const matches = answer?.matches ?? [];
  const options = new Map(matches.map(({ text, kind }) => [text, { label: text, detail: kind }]));
  if (from === word && state.sliceDoc(word - 1, word) !== ".") {
    const local = [localCompletionSource(context), answer ? null : await globalCompletion(context)];
    for (const { label, type = "", apply } of local.flatMap((result) => result?.options ?? [])) {
      const isBeingTyped = label === state.sliceDoc(word, pos);
      if (!options.has(label) && !apply && !isBeingTyped) options.set(label, { label, detail: type });
    }
  }
  return { from, options: [...options.values()] };
}

/** @param {EditorView} view */
function acceptFirst(view) {
  if (currentCompletions(view.state).length === 0) return false;
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** @param {EditorView} view */
const followsWord = ({ state }) => state.selection.main.empty && /\S$/.test(textBeforeCursor(state));

export const completion = [
  autocompletion({ override: [complete], selectOnOpen: false, icons: false, interactionDelay: 0 }),
  Prec.high(
    keymap.of([
      { key: "Tab", run: (view) => acceptFirst(view) || (followsWord(view) && startCompletion(view)) },
      { key: "Enter", run: (view) => wasAskedFor && acceptFirst(view) },
    ]),
  ),
];
