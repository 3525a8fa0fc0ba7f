// KaTeX, with its style sheet.

import katex from "katex";

const styleSheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "katex.css" });

/** Shared by every formula, so that one cell's `\newcommand` holds in those after it, as in Jupyter. */
const macros = {};

/** @param {HTMLElement} formula */
export function typeset(formula) {
  // A shadow root cannot load fonts, and the page around it is not ours. So there the browser lays out the formula.
  const output = formula.getRootNode() instanceof ShadowRoot ? "mathml" : "htmlAndMathml";
  if (output !== "mathml" && formula.isConnected && !styleSheet.isConnected) document.head.append(styleSheet);
  const displayMode = formula.classList.contains("math-display");
  // KaTeX refuses to define a command twice, which is what rendering a cell again does.
  const tex = formula.textContent.replaceAll(/\\newcommand(\{?\\[a-z]+\}?)/gi, "\\providecommand$1{}\\renewcommand$1");
  const options = { displayMode, macros, globalGroup: /\\(renewcommand|def)\b/.test(tex), maxSize: 50 };
  katex.render(tex, formula, { ...options, output, throwOnError: false, strict: false, errorColor: "var(--bad)" });
}
