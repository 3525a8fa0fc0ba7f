// What src/worker_host.rs calls. Only a build that can wait may be given promises.

import { FileContents } from "./contents.js";
import { blockingExchange, waitingExchange } from "./exchange.js";
import { then } from "./network.js";
import { flush, send, sendText } from "./outbox.js";

const CANNOT_ASK =
  "input() needs a browser with JSPI, such as Chrome 137 or Firefox 153: this one cannot wait for an answer";

export class Host {
  /** @type {unknown} Of the request that is running. */
  id;
  #interrupted = false;
  /** @type {((error: Error) => void) | undefined} Ends the wait that Python is in. */
  #abandonWait;
  /** @type {((value: string | null) => void) | undefined} */
  #answer;
  /** A write may end in the middle of a character. */
  #decoders = {
    stdout: new TextDecoder("utf-8", { ignoreBOM: true }),
    stderr: new TextDecoder("utf-8", { ignoreBOM: true }),
  };
  #channel = new MessageChannel();
  #parts;

  /**
   * @param {object} parts
   * @param {boolean} parts.canWait
   * @param {import("./network.js").Network} parts.network
   * @param {import("./files.js").ProvidedFiles} parts.files
   * @param {import("./library.js").Library} parts.library
   * @param {(cause: unknown) => void} parts.die
   * @param {Int32Array} [parts.stopFlag]
   * @param {string} [parts.site]
   */
  constructor(parts) {
    this.#parts = parts;
    this.die = parts.die;
    this.siteUrl = parts.site;
  }

  interrupt() {
    this.#interrupted = true;
    this.#abandonWait?.(new Error("interrupted"));
    this.answerInput(null);
  }

  /** @param {string | null} value */
  answerInput(value) {
    this.#answer?.(value);
  }

  takeInterrupt() {
    const { stopFlag } = this.#parts;
    const taken = (stopFlag && Atomics.exchange(stopFlag, 0, 0) === 1) || this.#interrupted;
    this.#interrupted = false;
    return taken;
  }

  /** Lets the page's messages in. A timer would do, but browsers delay those. */
  pause() {
    flush();
    if (!this.#parts.canWait) return undefined;
    this.#channel.port2.postMessage(null);
    return new Promise((resolve) => (this.#channel.port1.onmessage = resolve));
  }

  now = () => performance.now();

  /** @param {number} milliseconds */
  sleep(milliseconds) {
    flush();
    if (this.#parts.canWait) return new Promise((resolve) => setTimeout(resolve, Math.ceil(milliseconds)));
    if (this.#parts.stopFlag) Atomics.wait(this.#parts.stopFlag, 0, 0, milliseconds);
    else for (const end = performance.now() + milliseconds; performance.now() < end;);
    return undefined;
  }

  /** @param {string} json */
  publish(json) {
    send({ type: "output", id: this.id, ...JSON.parse(json) });
  }

  /**
   * @param {"stdout" | "stderr"} name
   * @param {Uint8Array} bytes
   */
  write(name, bytes) {
    const text = this.#decoders[name].decode(bytes, { stream: true });
    if (text) sendText(this.id, name, text);
  }

  /**
   * @param {string} prompt
   * @param {boolean} password
   */
  input(prompt, password) {
    if (!this.#parts.canWait) throw new Error(CANNOT_ASK);
    send({ type: "input_request", id: this.id, prompt, password });
    return new Promise((resolve) => {
      this.#answer = resolve;
      if (this.#interrupted) resolve(null);
    });
  }

  /**
   * @param {string} json
   * @param {import("./exchange.js").Body} body
   */
  request(json, body) {
    flush();
    const { next, abandon } = (this.#parts.canWait ? waitingExchange : blockingExchange)(JSON.parse(json), body);
    return { next: () => this.#interruptible(next()), abandon };
  }

  /** @param {string} path */
  listFolder(path) {
    return then(this.#parts.files.list(path), (entries) => JSON.stringify(entries));
  }

  /** @param {string} [path] */
  holdContents(path) {
    if (path === undefined) return new FileContents();
    return then(this.#interruptible(this.#parts.files.read(path)), (given) => new FileContents(given));
  }

  /** @param {string} entry */
  readLibrary(entry) {
    return this.#interruptible(this.#parts.library.read(entry, this.#parts.network));
  }

  takeFileChanges() {
    const changes = this.#parts.files.takeChanges();
    return changes.length > 0 ? JSON.stringify(changes) : undefined;
  }

  /** @param {[path: string, kind: string, contents: FileContents | undefined][]} rows */
  reportFileChanges(rows) {
    const changes = rows.map(([path, kind, file]) => ({ path, kind, ...(file && { data: file.snapshot() }) }));
    const buffers = changes.flatMap(({ data }) => (data instanceof Uint8Array ? [data.buffer] : []));
    send({ type: "files", changes }, buffers);
  }

  /**
   * @template T
   * @param {import("./network.js").Awaitable<T>} value
   * @returns {import("./network.js").Awaitable<T>}
   */
  #interruptible(value) {
    if (!(value instanceof Promise)) return value;
    flush();
    return new Promise((resolve, reject) => {
      this.#abandonWait = reject;
      value.then(resolve, reject);
      if (this.#interrupted) this.interrupt();
    });
  }
}
