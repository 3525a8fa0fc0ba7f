// What an element shows: one cell, or a notebook's cells under a bar of buttons.

import startModel, { CellModel } from "gradbook:model";
import { modelFile } from "gradbook:shipped";
import { bytesOf } from "../python/files.js";
import { absolute, folderUrl, shippedUrl } from "../python/locations.js";
import { CodeCell } from "./code-cell.js";
import { add, addButton } from "./dom.js";
import { type SharedKernel, settings } from "./kernels.js";
import { showMarkdown } from "./prose.js";
import { styles } from "./styles.js";

export { parseNotebook } from "gradbook:model";

let model: Promise<unknown> | undefined;

export function loadModel(): Promise<unknown> {
  const { modelUrl, baseUrl } = settings;
  const url = modelUrl ?? (baseUrl === undefined ? shippedUrl(modelFile()) : `${folderUrl(baseUrl)}model.wasm`);
  model ??= bytesOf(new URL(absolute(url))).then((bytes) => startModel({ module_or_path: bytes as BufferSource }));
  // The next element tries again.
  model.catch(() => (model = undefined));
  return model;
}

export class Sheet {
  readonly #host: Element;
  readonly #kernel: SharedKernel;
  readonly #paper: HTMLElement;
  readonly #cells: CodeCell[] = [];
  readonly #lifetime = new AbortController();
  #base = document.baseURI;
  #filesGiven: Promise<unknown> | undefined;
  /** A notebook's cells leave the kernel's status to its bar. */
  #drawBar: (() => void) | undefined;

  constructor(root: ShadowRoot, kernel: SharedKernel) {
    [this.#host, this.#kernel] = [root.host, kernel];
    root.adoptedStyleSheets = [styles];
    root.replaceChildren();
    const frame = add(root, "div", { className: "frame" });
    this.#paper = add(frame, "div", { className: "paper" });
    this.#paper.part = "paper";
    add(frame, "div", { id: "tooltips" });
    const { signal } = this.#lifetime;
    kernel.addEventListener("change", () => this.#drawStatus(), { signal });
    const passOn = (event: Event) => this.#cells.forEach((cell) => cell.show((event as CustomEvent).detail));
    kernel.addEventListener("display", passOn, { signal });
    // What is typed in an editor must not set off the shortcuts of the page around it.
    for (const name of ["keydown", "keypress", "keyup"]) {
      frame.addEventListener(name, (event) => {
        if ((event.target as Element).closest(".editor, input")) event.stopPropagation();
      });
    }
  }

  /** Relative links, pictures and `files` start from `url`. */
  showNotebook(cells: CellModel[], url: string): void {
    this.#base = url;
    const bar = add(this.#paper, "div", { className: "bar" });
    addButton(bar, "Run All", "run primary", () => this.runAll());
    const stop = addButton(bar, "Stop", "", () => this.stop());
    addButton(bar, "Restart", "", () => this.#kernel.restart());
    const status = add(bar, "span", { className: "status", role: "status" });
    this.#drawBar = () => {
      status.textContent = this.#kernel.status;
      stop.ariaDisabled = this.#cells.some((cell) => cell.isBusy) ? null : "true";
    };
    for (const cell of cells) {
      if (cell.kind() === "code") this.#addCode(cell);
      else this.#addText(cell);
    }
    this.#drawStatus();
  }

  code(): string {
    return this.#cells[0].code();
  }

  setCode(code: string): void {
    this.#cells.pop()?.destroy();
    this.#addCode(new CellModel(code));
    this.#drawStatus();
  }

  async runAll(): Promise<boolean> {
    // All are queued at once, so that other elements' cells run after them, in the page's order.
    const stopAfter = (index: number) => this.#cells.slice(index + 1).forEach((cell) => cell.stop());
    return (await Promise.all(this.#cells.map((cell, index) => cell.run(() => stopAfter(index))))).every(Boolean);
  }

  stop(): void {
    this.#cells.forEach((cell) => cell.stop());
  }

  destroy(): void {
    this.#lifetime.abort();
    this.#cells.forEach((cell) => cell.destroy());
  }

  #addText(cell: CellModel): void {
    const section = add(this.#paper, "section", { className: "cell" });
    Object.assign(section.dataset, { kind: cell.kind(), rendered: "" });
    const prose = add(section, "div", { className: "prose" });
    if (cell.kind() === "raw") add(prose, "pre", { textContent: cell.source() });
    else showMarkdown(prose, cell.source(), { base: this.#base, cell });
    section.hidden = !prose.firstChild;
  }

  #addCode(model: CellModel): void {
    const index = this.#cells.length;
    const cell = new CodeCell(this.#paper, model, {
      host: this.#host,
      kernel: this.#kernel,
      base: this.#base,
      giveFiles: () => this.#giveFiles(),
      neighbour: (step) => this.#cells[index + step],
    });
    this.#cells.push(cell);
  }

  /** The `files` attribute lists URLs. A file keeps a plain relative path, and otherwise only its name. */
  #giveFiles(): Promise<unknown> {
    const references = (this.#host.getAttribute("files") ?? "").split(/\s+/).filter(Boolean);
    const give = async (reference: string) => {
      const url = new URL(reference, this.#base);
      const folder = new URL(".", this.#base);
      const isBelow = url.href.startsWith(folder.href);
      const path = url.pathname.slice(isBelow ? folder.pathname.length : url.pathname.lastIndexOf("/") + 1);
      await this.#kernel.python.writeFile(decodeURIComponent(path), url);
    };
    this.#filesGiven ??= Promise.all(references.map(give));
    this.#filesGiven.catch(() => (this.#filesGiven = undefined));
    return this.#filesGiven;
  }

  #drawStatus(): void {
    if (this.#drawBar) this.#drawBar();
    else this.#cells[0]?.showStatus(this.#kernel.status);
  }
}
