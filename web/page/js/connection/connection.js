// What the two ways to a kernel have in common. Rust sends and receives JSON text.

import { randomName } from "../store/preferences.js";

/** @typedef {{type: string, id?: string, [field: string]: any}} Message */

export class Connection {
  /** @type {((json: string) => void) | undefined} */
  #listener;
  /** @type {Map<string | undefined, (answer: Message | undefined) => void>} */
  #askers = new Map();

  /** @param {(json: string) => void} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** @param {Message} message */
  post(message) {
    throw new Error(`a bare connection cannot carry ${message.type}`);
  }

  /** @param {string} json */
  send(json) {
    this.post(JSON.parse(json));
  }

  /**
   * Asks for completions, help or variables. Gives undefined if the kernel ends first.
   *
   * @param {Message} request
   * @returns {Promise<Message | undefined>}
   */
  query(request) {
    // No cell's id has a question mark. A resumed kernel may still answer an earlier page, so a counter won't do.
    const id = `?${randomName()}`;
    return new Promise((resolve) => {
      this.#askers.set(id, resolve);
      this.post({ ...request, id });
    });
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "done" && message.id?.startsWith("?")) {
      this.#askers.get(message.id)?.(message.status === "error" ? undefined : message);
      this.#askers.delete(message.id);
      return;
    }
    // Half of a surrogate pair is legal in Python and JavaScript, but not in Rust.
    this.#listener?.(JSON.stringify(message, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));
    if (message.type === "fatal") this.close();
  }

  /** Stops listening. A native kernel lives on. */
  close() {
    this.#listener = undefined;
    this.#askers.forEach((resolve) => resolve(undefined));
    this.#askers.clear();
  }

  /** Ends the kernel. */
  shutDown() {
    this.close();
  }
}
