// Python's colours, in editors and in Markdown's code blocks. The classes are in style/cells.css.

import { pythonLanguage } from "@codemirror/lang-python";
import { HighlightStyle } from "@codemirror/language";
import { highlightCode, tags } from "@lezer/highlight";

export const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier], class: "keyword" },
  { tag: [tags.string, tags.escape], class: "string" },
  { tag: [tags.number, tags.bool, tags.null], class: "constant" },
  { tag: tags.comment, class: "comment" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: "function" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className, tags.meta], class: "function" },
]);

/** Colours the Python that is an element's text. @param {Element} element */
export function highlight(element) {
  const code = element.textContent;
  element.replaceChildren();
  /** @type {(text: string, className: string) => void} */
  const put = (text, className) =>
    element.append(className ? Object.assign(document.createElement("span"), { className, textContent: text }) : text);
  highlightCode(code, pythonLanguage.parser.parse(code), highlighting, put, () => element.append("\n"));
}
