// The kernels behind the elements. Each starts when it is first needed, and ends when its last element leaves the page.

import type { Output } from "../python/outputs.js";
import { Python, type PythonOptions } from "../python/python.js";

export interface ElementsOptions extends Omit<PythonOptions, "onOutput" | "onInput" | "onProgress"> {
  /** The place of the package's `lib/kernel/model.wasm`. `baseUrl` moves it too. */
  modelUrl?: string | URL;
}

export let settings: ElementsOptions = {};

/** Sets the options of every kernel that the elements start from now on. Call it straight after the import. */
export function configure(options: ElementsOptions): void {
  settings = { ...options };
}

const named = new Map<string, SharedKernel>();

/** Sends `change` when `status` or `unfinished` changes, and `display` with an update that any cell may hold. */
export class SharedKernel extends EventTarget {
  /** The download's progress, and then the device. */
  status = "";
  /** Cells that are running or waiting to. */
  unfinished = 0;
  readonly #name: string | undefined;
  readonly #users = new Set<Element>();
  #python: Python | undefined;
  #isReady = false;

  /** Without a name the kernel is the element's own. */
  static join(user: Element, name: string | undefined): SharedKernel {
    const kernel = (name === undefined ? undefined : named.get(name)) ?? new SharedKernel(name);
    kernel.#users.add(user);
    return kernel;
  }

  private constructor(name: string | undefined) {
    super();
    this.#name = name;
    if (name !== undefined) named.set(name, this);
  }

  leave(user: Element): void {
    this.#users.delete(user);
    if (this.#users.size > 0) return;
    this.#python?.dispose();
    if (this.#name !== undefined) named.delete(this.#name);
  }

  /** A kernel that could not start, or has died, is started again. */
  get python(): Python {
    if (!this.#python) {
      const chosen = [...this.#users].map((user) => user.getAttribute("device")).find(Boolean);
      const onProgress = (loaded: number, total: number) =>
        this.#show(`Loading Python… ${Math.floor((100 * loaded) / total)}%`);
      this.#python = new Python({ ...settings, device: (chosen ?? settings.device) as "auto", onProgress });
      this.#follow(this.#python);
    } else if (this.#python.hasEnded && this.#users.size > 0) {
      this.restart();
    }
    return this.#python;
  }

  /** For completion, which must not start a download or wait behind a cell. */
  get idlePython(): Python | undefined {
    return this.#isReady && this.unfinished === 0 ? this.#python : undefined;
  }

  restart(): void {
    if (!this.#python) return;
    this.#python.restart().catch(() => {});
    this.#follow(this.#python);
  }

  count(change: 1 | -1): void {
    this.unfinished += change;
    this.dispatchEvent(new Event("change"));
  }

  announce(update: Output): void {
    this.dispatchEvent(new CustomEvent("display", { detail: update }));
  }

  /** A failure to start is shown by the cell that is waiting. */
  async #follow(python: Python): Promise<void> {
    const { ready } = python;
    this.#isReady = false;
    this.#show("Loading Python…");
    const info = await ready.catch(() => undefined);
    if (ready !== python.ready) return;
    this.#isReady = Boolean(info);
    this.#show(info ? `${info.backend === "cpu" ? "CPU" : "WebGPU"}: ${info.description}` : "");
  }

  #show(status: string): void {
    this.status = status;
    this.dispatchEvent(new Event("change"));
  }
}
