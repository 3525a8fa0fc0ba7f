// `gradbook/elements`: importing it defines <gradbook-notebook> and <gradbook-cell>. On a server it does nothing.

import { GradbookCell, GradbookNotebook } from "./elements.js";

export { GradbookCell, GradbookNotebook };
export { type ElementsOptions, configure } from "./kernels.js";

declare global {
  interface HTMLElementTagNameMap {
    "gradbook-cell": GradbookCell;
    "gradbook-notebook": GradbookNotebook;
  }
}

for (const [name, element] of Object.entries({
  "gradbook-cell": GradbookCell,
  "gradbook-notebook": GradbookNotebook,
})) {
  if (globalThis.customElements && !customElements.get(name)) customElements.define(name, element);
}
