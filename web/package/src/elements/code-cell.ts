// A cell of code: its editor, its buttons and its outputs.

import type { CellModel } from "gradbook:model";
import { Editor } from "../../../page/js/editor/editor.js";
import type { Output } from "../python/outputs.js";
import { PythonError } from "../python/python.js";
import { add, addButton } from "./dom.js";
import type { SharedKernel } from "./kernels.js";
import { OutputsView } from "./outputs-view.js";

interface Surroundings {
  /** Sends the cell's events. */
  host: Element;
  kernel: SharedKernel;
  base: string;
  giveFiles(): Promise<unknown>;
  neighbour(step: 1 | -1): CodeCell | undefined;
}

const RESTARTED = "Python was restarted, so its variables are gone.\n";

export class CodeCell {
  readonly #model: CellModel;
  readonly #around: Surroundings;
  readonly #section: HTMLElement;
  readonly #editorBox: HTMLElement;
  readonly #runButton: HTMLButtonElement;
  readonly #revertButton: HTMLButtonElement;
  readonly #status: HTMLElement;
  readonly #outputs: OutputsView;
  #editor!: Editor;
  #running: { stopper: AbortController; succeeded: Promise<boolean> } | undefined;

  constructor(parent: HTMLElement, model: CellModel, around: Surroundings) {
    [this.#model, this.#around] = [model, around];
    const section = (this.#section = add(parent, "section", { className: "cell" }));
    section.dataset.kind = "code";
    this.#editorBox = add(section, "div", { className: "editor" });
    const bar = add(section, "div", { className: "bar" });
    this.#runButton = addButton(bar, "Run", "run", () => (this.isBusy ? this.stop() : this.run()));
    this.#runButton.title = "Shift+Enter in the editor. Escape leaves it.";
    this.#revertButton = addButton(bar, "Revert", "plain muted", () => {
      this.#showOriginal();
      this.#runButton.focus();
    });
    this.#status = add(bar, "span", { className: "status" });
    const outputs = add(section, "div", { className: "outputs" });
    this.#outputs = new OutputsView(outputs, { base: around.base, cell: model });
    [this.#editorBox.part, this.#runButton.part, outputs.part] = ["editor", "run", "outputs"];
    this.#showOriginal();

    section.addEventListener("edit", () => (this.#revertButton.hidden = this.code() === model.source()));
    section.addEventListener("page-command", (event) => this.#leaveEditor((event as CustomEvent).detail));
    this.#editorBox.addEventListener("keydown", (event) => this.#runOnEnter(event), { capture: true });
  }

  get isBusy(): boolean {
    return this.#running !== undefined;
  }

  code(): string {
    return this.#editor.text();
  }

  /** Tells whether the code ran to its end. `afterFailure` is called before the kernel takes its next cell. */
  run(afterFailure?: () => void): Promise<boolean> {
    if (this.#running) return this.#running.succeeded;
    const stopper = new AbortController();
    const succeeded = this.#execute(stopper, afterFailure).then((ok) => {
      this.#running = undefined;
      this.#drawState(-1);
      this.#tell("gradbook-done", { ok });
      return ok;
    });
    this.#running = { stopper, succeeded };
    this.#drawState(1);
    return succeeded;
  }

  stop(): void {
    this.#running?.stopper.abort();
  }

  show(output: Output): void {
    this.#model.apply(JSON.stringify({ msg_type: output.type, content: output }, wellFormed));
    this.#outputs.drawSoon();
  }

  showStatus(text: string): void {
    this.#status.textContent = text;
  }

  destroy(): void {
    this.stop();
    this.#editor.destroy();
    this.#section.remove();
  }

  async #execute(stopper: AbortController, afterFailure?: () => void): Promise<boolean> {
    const { kernel, giveFiles } = this.#around;
    const onOutput = (output: Output) => {
      if (output.type === "update_display_data") kernel.announce(output);
      else this.show(output);
      if (output.type === "error") afterFailure?.();
      this.#tell("gradbook-output", output);
    };
    this.#model.resetOutputs();
    this.#outputs.drawSoon();
    const { python } = kernel;
    const { ready } = python;
    let missingFile: unknown;
    try {
      giveFiles().catch((error) => {
        missingFile = error;
        this.stop();
      });
      await python.run(this.code(), { onOutput, onInput: this.#ask, signal: stopper.signal });
      return true;
    } catch (thrown) {
      const error = missingFile ?? thrown;
      const isShownOrWanted = error instanceof PythonError || error === stopper.signal.reason;
      if (!isShownOrWanted) this.show({ type: "stream", name: "stderr", text: `${(error as Error).message}\n` });
      else if (python.ready !== ready) this.show({ type: "stream", name: "stderr", text: RESTARTED });
      afterFailure?.();
      return false;
    } finally {
      this.#section.querySelector("#question")?.remove();
      this.#outputs.draw();
    }
  }

  readonly #ask = (prompt: string, isPassword: boolean) =>
    new Promise<string>((resolve) => {
      const line = add(this.#section, "div", { id: "question" });
      add(line, "span", { textContent: prompt });
      const type = isPassword ? "password" : "text";
      const field = add(line, "input", { type, autocomplete: "off", ariaLabel: prompt || "Input for Python" });
      field.onkeydown = (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        // The key would go on to press Stop.
        event.preventDefault();
        this.show({ type: "stream", name: "stdout", text: `${prompt}${isPassword ? "········" : field.value}\n` });
        this.#runButton.focus();
        line.remove();
        resolve(field.value);
      };
      field.focus();
    });

  #showOriginal(): void {
    const ask = ({ type, code, cursor }: Record<string, any>) => {
      const answer = this.#around.kernel.idlePython?.[type as "complete" | "inspect"](code, cursor);
      return answer?.then((fields) => ({ type: "done", ...fields })).catch(() => undefined);
    };
    this.#editor?.destroy();
    this.#editor = new Editor(this.#editorBox, this.#model.source(), "Python code", ask);
    this.#revertButton.hidden = true;
  }

  #runOnEnter(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    void this.run();
    if (event.shiftKey) this.#leaveEditor("edit-next");
  }

  #leaveEditor(command: string): void {
    if (command === "leave-editor") return this.#runButton.focus();
    const neighbour = this.#around.neighbour(command === "edit-next" ? 1 : -1);
    if (neighbour) neighbour.#editor.focus(command !== "edit-next");
  }

  #drawState(change: 1 | -1): void {
    this.#section.dataset.state = this.isBusy ? "running" : "idle";
    this.#runButton.textContent = this.isBusy ? "Stop" : "Run";
    this.#runButton.classList.toggle("stops", this.isBusy);
    this.#around.kernel.count(change);
  }

  #tell(name: string, detail: unknown): void {
    this.#around.host.dispatchEvent(new CustomEvent(name, { detail, bubbles: true }));
  }
}

/** Half of a surrogate pair is legal in Python and JavaScript, but not in Rust. */
const wellFormed = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);
