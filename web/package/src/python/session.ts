// One life of a kernel, from its start to its end. It takes one request at a time.

import { type Message, type Thread, startThread } from "./thread.js";

interface Waiting {
  resolve(reply: Message): void;
  reject(error: Error): void;
  hear(message: Message): void;
}

export class Session {
  /** Why the kernel has ended, if it has. */
  ending: Error | undefined;
  /** Lets a build without JSPI be interrupted. Node has shared memory, and so does a cross-origin isolated page. */
  readonly stopFlag = globalThis.SharedArrayBuffer && new Int32Array(new SharedArrayBuffer(4));
  readonly #thread: Thread;
  #waiting: Waiting | undefined;

  constructor(urls: Record<string, string>) {
    this.#thread = startThread(urls, (message) => this.#receive(message));
  }

  /** Gives the `ready` or `done` that ends the request. `hear` gets the messages before it. */
  request(message: Message, hear: Waiting["hear"]): Promise<Message> {
    if (this.ending) return Promise.reject(this.ending);
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject, hear };
      this.#thread.setBusy(true);
      this.#thread.post(message);
    });
  }

  post(message: Message): void {
    if (!this.ending) this.#thread.post(message);
  }

  interrupt(): void {
    if (this.stopFlag) {
      Atomics.store(this.stopFlag, 0, 1);
      Atomics.notify(this.stopFlag, 0);
    }
    this.post({ type: "interrupt" });
  }

  end(reason: Error): void {
    if (this.ending) return;
    this.ending = reason;
    this.#thread.end();
    this.#waiting?.reject(reason);
    this.#waiting = undefined;
  }

  #receive(message: Message): void {
    if (message.type === "fatal") return this.end(new Error(`Python has stopped: ${message.message}`));
    if (message.type !== "ready" && message.type !== "done") return this.#waiting?.hear(message);
    // An interrupt that came too late must not stop the next request.
    this.stopFlag?.fill(0);
    this.#thread.setBusy(false);
    this.#waiting?.resolve(message);
    this.#waiting = undefined;
  }
}
