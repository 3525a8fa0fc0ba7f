// The two custom elements. What they show, with the editor, is loaded when the first of them joins a page.

import { bytesOf } from "../python/files.js";
import { absolute } from "../python/locations.js";
import type { Python } from "../python/python.js";
import { SharedKernel } from "./kernels.js";
import type { Sheet } from "./sheet.js";

type SheetModule = typeof import("./sheet.js");

// A server has no HTMLElement, and never makes one of these.
const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

abstract class GradbookElement extends Base {
  readonly #root = this.attachShadow({ mode: "open" });
  #kernel: SharedKernel | undefined;
  #shown: Promise<Sheet> | undefined;
  #sheet: Sheet | undefined;

  /** The kernel behind this element, which this starts if need be. */
  get python(): Python {
    return this.#joined().python;
  }

  /** Resolves when the element shows its cells. */
  get ready(): Promise<void> {
    return this.sheet().then(() => {});
  }

  /** Runs the code, up to the first error. Tells whether there was none. */
  async run(): Promise<boolean> {
    return (await this.sheet()).runAll();
  }

  /** Stops this element's code, whether it is running or waiting to. */
  interrupt(): void {
    this.#sheet?.stop();
  }

  /** Starts Python afresh, for every element that shares it. */
  restart(): void {
    this.#kernel?.restart();
  }

  connectedCallback(): void {
    if (!this.#kernel) this.reload();
  }

  disconnectedCallback(): void {
    // An element that is only being moved keeps its state.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#sheet?.destroy();
      this.#kernel?.leave(this);
      this.#kernel = this.#shown = this.#sheet = undefined;
    });
  }

  protected abstract sessionName(): string | undefined;

  /** @internal Fetches what the element shows, and gives the function that shows it. */
  protected abstract prepare(module: SheetModule): Promise<(sheet: Sheet) => void>;

  /** @internal */
  protected get presentSheet(): Sheet | undefined {
    return this.#sheet;
  }

  /** @internal */
  protected sheet(): Promise<Sheet> {
    return this.#shown ?? Promise.reject(new Error(`this <${this.localName}> is not in a page`));
  }

  protected reload(): void {
    if (!this.isConnected) return;
    const kernel = this.#joined();
    if (!this.#sheet) this.#showPlainly(document.createElement("slot"));
    const shown: Promise<Sheet> = this.#load().then(({ module, fill }) => {
      if (shown !== this.#shown) return this.sheet();
      this.#sheet?.destroy();
      const sheet = (this.#sheet = new module.Sheet(this.#root, kernel));
      fill(sheet);
      if (this.hasAttribute("autorun")) void sheet.runAll();
      return sheet;
    });
    this.#shown = shown;
    shown.catch((error: Error) => {
      if (shown !== this.#shown) return;
      this.#sheet?.destroy();
      this.#sheet = undefined;
      this.#showPlainly(`gradbook cannot show this: ${error.message}`).role = "alert";
      this.dispatchEvent(new ErrorEvent("error", { error, message: error.message }));
    });
  }

  async #load() {
    const module = await import("./sheet.js");
    await module.loadModel();
    // The parser may not have reached the element's text.
    if (document.readyState === "loading") {
      await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
    }
    return { module, fill: await this.prepare(module) };
  }

  #joined(): SharedKernel {
    if (!this.isConnected) throw new Error(`this <${this.localName}> is not in a page`);
    return (this.#kernel ??= SharedKernel.join(this, this.sessionName()));
  }

  #showPlainly(content: Node | string): HTMLElement {
    const box = document.createElement("pre");
    box.style.whiteSpace = "pre-wrap";
    box.append(content);
    this.#root.replaceChildren(box);
    return box;
  }
}

/** Shows the notebook at `src`. It has a kernel of its own, unless it names a `session`. */
export class GradbookNotebook extends GradbookElement {
  static observedAttributes = ["src"];
  #loadedSource: string | undefined;

  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(url: string) {
    this.setAttribute("src", url);
  }

  attributeChangedCallback(): void {
    if (this.#loadedSource !== undefined && this.#loadedSource !== this.src) this.reload();
  }

  protected override reload(): void {
    this.#loadedSource = this.src;
    super.reload();
  }

  protected sessionName(): string | undefined {
    return this.getAttribute("session") ?? undefined;
  }

  /** @internal */
  protected async prepare({ parseNotebook }: SheetModule) {
    if (!this.src) throw new Error("<gradbook-notebook> needs a src");
    const url = absolute(this.src);
    const bytes = await bytesOf(new URL(url));
    try {
      const cells = parseNotebook(bytes);
      return (sheet: Sheet) => sheet.showNotebook(cells, url);
    } catch (error) {
      throw new Error(`${url} cannot be opened, as ${(error as Error).message}`, { cause: error });
    }
  }
}

/** Makes its text editable and runnable. The cells of a page share one kernel, or one for each `session`. */
export class GradbookCell extends GradbookElement {
  /** What a script has set, in place of the element's text. */
  #given: string | undefined;

  constructor() {
    super();
    // Frameworks fill an element after they have placed it, and reuse it for other text.
    new MutationObserver(() => {
      this.#given = undefined;
      this.presentSheet?.setCode(this.#original());
    }).observe(this, { childList: true, characterData: true, subtree: true });
  }

  /** With the reader's edits. */
  get code(): string {
    return this.presentSheet?.code() ?? this.#original();
  }

  set code(code: string) {
    this.#given = String(code);
    this.presentSheet?.setCode(this.#given);
  }

  protected sessionName(): string {
    return this.getAttribute("session") ?? "";
  }

  /** @internal */
  protected async prepare() {
    return (sheet: Sheet) => sheet.setCode(this.#original());
  }

  #original(): string {
    return this.#given ?? dedent(this.textContent);
  }
}

/** Removes the blank lines around the code, and the margin that it has from the HTML around it. */
function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split(/\r?\n/);
  const margins = lines.map((line) => line.search(/\S/)).filter((margin) => margin >= 0);
  const least = margins.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(least)).join("\n");
}
