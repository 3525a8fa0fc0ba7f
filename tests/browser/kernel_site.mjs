// The built kernel, served to a page in headless Chromium, and workers of it that Node can talk to.

import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { launch } from "./chromium.mjs";
import { serve } from "./serve.mjs";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

/** @typedef {Record<string, any>} Message One of those that docs/python.md lists. */

/**
 * Runs in the page: starts a worker whose messages go to Node.
 *
 * @param {number} key
 */
function startWorker(key) {
  const { deliver } = /** @type {any} */ (globalThis);
  /** @type {object[]} */
  const messages = [];
  // A call to Node is slow, so whatever arrives during one goes in the next.
  let delivered = Promise.resolve();
  /** @param {object} message */
  const pass = (message) => {
    if (messages.push(message) === 1) delivered = delivered.then(() => deliver(key, messages.splice(0)));
  };
  const worker = new Worker("kernel/worker.js", { type: "module" });
  worker.onerror = (event) => pass({ type: "fatal", message: event.message ?? "the kernel's worker did not load" });
  worker.onmessage = ({ data }) => pass(data);
  return worker;
}

export class KernelSite {
  /** @type {Map<number, (message: Message) => void>} */
  #listeners = new Map();
  #lastKey = 0;

  /** @param {string[]} folders These appear to Python at their real paths. What it writes there stays in memory. */
  static async open(folders) {
    if (!existsSync(path.join(DIST, "kernel/worker.js"))) {
      throw new Error("the web kernel is not built: run `cargo xtask kernel`");
    }
    // Unguessable, since any local process can reach a loopback port.
    const routes = Object.fromEntries(folders.map((folder) => [crypto.randomUUID(), folder]));
    const browser = await launch();
    const server = await serve(DIST, routes);
    const mounts = Object.entries(routes).map(([route, folder]) => ({ path: folder, url: `${server.url}${route}/` }));
    const site = new KernelSite(browser, await browser.newPage(), server, mounts);
    await site.#connect();
    return site;
  }

  /**
   * @param {import("playwright-core").Browser} browser
   * @param {import("playwright-core").Page} page
   * @param {Awaited<ReturnType<typeof serve>>} server
   * @param {{path: string, url: string}[]} mounts
   */
  constructor(browser, page, server, mounts) {
    this.browser = browser;
    this.page = page;
    this.server = server;
    this.mounts = mounts;
  }

  async #connect() {
    await this.page.exposeFunction("deliver", (/** @type {number} */ key, /** @type {Message[]} */ messages) => {
      for (const message of messages) this.#listeners.get(key)?.(message);
    });
    const failAll = () => this.#listeners.forEach((listen) => listen({ type: "fatal", message: "the browser ended" }));
    this.page.on("crash", failAll).on("close", failAll);
    // Any document of the site's origin will do, and this one starts no kernel of its own.
    await this.page.goto(`${this.server.url}?list`);
  }

  /** @param {(message: Message) => void} listen */
  async worker(listen) {
    const key = ++this.#lastKey;
    this.#listeners.set(key, listen);
    const handle = await this.page.evaluateHandle(startWorker, key);
    return {
      handle,
      /** @param {unknown} message */
      post: (message) => handle.evaluate((worker, data) => worker.postMessage(data), message),
      stop: async () => {
        this.#listeners.delete(key);
        // If the browser has ended, so has the worker.
        await handle.evaluate((worker) => worker.terminate()).catch(() => {});
      },
    };
  }

  /**
   * Runs a script or notebook in a new worker, and gives its exit status.
   *
   * @param {string} program
   * @param {string[]} args
   * @param {{device?: string, gpus?: number, cwd?: string, plain?: boolean}} start
   * @param {(stream: "stdout" | "stderr", text: string) => void} write
   * @param {AbortSignal} [signal]
   */
  async run(program, args, start, write, signal) {
    /** @type {(status: number) => void} */
    let finish = () => {};
    /** @type {Promise<number>} */
    const finished = new Promise((resolve) => (finish = resolve));
    const worker = await this.worker((message) => {
      if (message.type === "output" && message.terminal) write(message.terminal.name, message.terminal.text);
      // The program's input is empty.
      else if (message.type === "input_request") worker.post({ type: "input_reply", value: null });
      else if (message.type === "done" || message.type === "fatal") {
        if (message.message) write("stderr", `gradbook: ${message.message}\n`);
        finish(message.exit_code ?? 1);
      }
    });
    signal?.addEventListener("abort", () => finish(1));
    try {
      await worker.post({ type: "start", ...start, mounts: this.mounts });
      await worker.post({ type: "run", id: 1, path: program, args });
      return await finished;
    } finally {
      await worker.stop();
    }
  }

  async close() {
    this.#listeners.clear();
    await this.browser.close();
    await this.server.close();
  }
}
