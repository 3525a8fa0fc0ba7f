// The way to a native kernel, which is a process of `gradbook notebook`.

import { Connection } from "./connection.js";

/** @import { Message } from "./connection.js" */

/** Settles when the kernels told to end have gone, so that a new connection cannot resume one of them. */
let ending = Promise.resolve();

export class SocketConnection extends Connection {
  #socket;
  /** @type {PromiseWithResolvers<void>} */
  #closed = Promise.withResolvers();
  #isEnding = false;

  /**
   * @param {string} notebook
   * @param {(json: string) => void} listener
   */
  constructor(notebook, listener) {
    super(listener);
    const url = new URL(`api/kernel?${new URLSearchParams({ notebook })}`, document.baseURI);
    url.protocol = url.protocol.replace("http", "ws");
    this.#socket = ending.then(() => this.#open(url));
  }

  /**
   * @param {URL} url
   * @returns {Promise<WebSocket>} Never settles if the server is not there.
   */
  #open(url) {
    const socket = new WebSocket(url);
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = ({ reason }) => {
      this.#closed.resolve();
      this.receive({ type: "fatal", message: reason || "The connection to gradbook notebook was lost." });
    };
    return new Promise((resolve) => (socket.onopen = () => resolve(socket)));
  }

  /** @param {Message} message */
  post(message) {
    void this.#socket.then((socket) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)));
  }

  close() {
    super.close();
    if (!this.#isEnding) void this.#socket.then((socket) => socket.close());
  }

  shutDown() {
    // The server closes the socket once the process is dead.
    this.#isEnding = true;
    this.post({ type: "restart" });
    ending = ending.then(() => this.#closed.promise);
    this.close();
  }
}
