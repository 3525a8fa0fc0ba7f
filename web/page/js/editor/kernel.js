// How an editor asks the kernel about its code.

import { Facet } from "@codemirror/state";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Message } from "../connection/connection.js" */
/** @typedef {(request: Message) => Promise<Message | undefined> | undefined} Ask Undefined if it is busy. */

/** @type {Facet<Ask, Ask>} */
export const kernel = Facet.define({ combine: (values) => values[0] });

/** The kernel counts code points. @type {(type: string, state: EditorState, position: number) => ReturnType<Ask>} */
export const askKernel = (type, state, position) =>
  state.facet(kernel)({ type, code: state.doc.toString(), cursor: [...state.sliceDoc(0, position)].length });

/** On the cursor's line. @param {EditorState} state */
export function textBeforeCursor(state) {
  const { head } = state.selection.main;
  return state.sliceDoc(state.doc.lineAt(head).from, head);
}
