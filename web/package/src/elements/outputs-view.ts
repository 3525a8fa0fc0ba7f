// A cell's outputs on the page, as the page's model (web/page/src/notebook/appearance.rs) says to show them.

import { add } from "./dom.js";
import { makePicture } from "./picture.js";
import { type Origin, showHtml, showMarkdown } from "./prose.js";

type Appearance =
  | { kind: "text"; content: { style: string; text: string } }
  | { kind: "traceback"; content: { frames: string; exception: string } }
  | { kind: "markdown"; content: string }
  | { kind: "html"; content: { source: string; fallback: string } }
  | { kind: "picture"; content: { url: string; description: string; width: number | null } };

const TAGS = { text: "pre", traceback: "pre", markdown: "div", html: "div", picture: "div" } as const;

export class OutputsView {
  readonly #root: HTMLElement;
  readonly #origin: Origin;
  /** Elements are reused, so that a changing figure does not flicker. */
  readonly #slots: { revision: number; kind: Appearance["kind"]; element: HTMLElement }[] = [];
  #frame = 0;

  constructor(root: HTMLElement, origin: Origin) {
    [this.#root, this.#origin] = [root, origin];
    this.draw();
  }

  drawSoon(): void {
    this.#frame ||= requestAnimationFrame(() => this.draw());
  }

  draw(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const drawn = Float64Array.from(this.#slots, ({ revision }) => revision);
    const shown: [number, Appearance | null][] = JSON.parse(this.#origin.cell.shown(drawn));
    for (const [index, [revision, appearance]] of shown.entries()) {
      if (!appearance) continue;
      const old = this.#slots.at(index);
      const element = old?.kind === appearance.kind ? old.element : add(this.#root, TAGS[appearance.kind]);
      if (element !== old?.element) old?.element.replaceWith(element);
      this.#slots[index] = { revision, kind: appearance.kind, element };
      this.#fill(element, appearance, () => this.#slots[index]?.revision === revision);
    }
    for (const { element } of this.#slots.splice(shown.length)) element.remove();
  }

  #fill(element: HTMLElement, { kind, content }: Appearance, isCurrent: () => boolean): void {
    if (kind === "text") {
      Object.assign(element, { className: content.style, textContent: content.text });
    } else if (kind === "traceback") {
      Object.assign(element, { className: "error", textContent: content.frames });
      add(element, "strong", { textContent: content.exception });
    } else if (kind === "markdown") {
      element.className = "prose";
      showMarkdown(element, content, this.#origin);
    } else if (kind === "html") {
      element.className = "prose html";
      showHtml(element, content.source, this.#origin);
      const isBlank = !element.textContent.trim() && !element.querySelector("img, svg, video, audio, hr, [style]");
      if (isBlank) add(element, "pre", { textContent: content.fallback });
    } else {
      void makePicture(content.url, content.description, content.width).then((picture) => {
        if (isCurrent() || !element.firstChild) element.replaceChildren(picture);
      });
    }
  }
}
