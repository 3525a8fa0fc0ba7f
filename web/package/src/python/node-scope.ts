// Gives a Node worker the few globals of a web worker that the kernel uses. In a browser it does nothing.

import type { Answer, BlockingRequest } from "./node-requests.js";

if (!globalThis.location) {
  const { parentPort, workerData, receiveMessageOnPort } = process.getBuiltinModule("node:worker_threads");
  const { readFileSync } = process.getBuiltinModule("node:fs");
  const fetchRemote = fetch;

  /** Python must not reach the machine's other files by their URLs. */
  const isOwnFile = (url: string) => url.startsWith("file:") && workerData.ownFiles.includes(url);
  const read = (url: string) => new Uint8Array(readFileSync(new URL(url)));

  class BlockingXmlHttpRequest {
    #url = "";
    #method = "GET";
    #sentHeaders: [string, string][] = [];
    #headers: [string, string][] = [];

    open(method: string, url: string | URL): void {
      [this.#method, this.#url] = [method, String(url)];
    }

    setRequestHeader(name: string, value: string): void {
      this.#sentHeaders.push([name, value]);
    }

    send(body?: BodyInit): void {
      if (isOwnFile(this.#url)) return void Object.assign(this, { status: 200, response: read(this.#url).buffer });
      const init = { method: this.#method, headers: this.#sentHeaders, body };
      const answered = new Int32Array(new SharedArrayBuffer(4));
      workerData.requests.postMessage({ url: this.#url, init, answered } as BlockingRequest);
      Atomics.wait(answered, 0, 0);
      const answer: Answer = receiveMessageOnPort(workerData.requests)?.message;
      if ("failure" in answer) throw new Error(answer.failure);
      this.#headers = answer.headers;
      const { status, statusText, url } = answer;
      Object.assign(this, { status, statusText, responseURL: url, response: answer.body });
    }

    getAllResponseHeaders(): string {
      return this.#headers.map(([name, value]) => `${name}: ${value}\r\n`).join("");
    }
  }

  Object.assign(globalThis, {
    XMLHttpRequest: BlockingXmlHttpRequest,
    fetch: async (url: string | URL, init?: RequestInit) =>
      isOwnFile(String(url)) ? new Response(read(String(url))) : fetchRemote(url, init),
    postMessage: (message: unknown, options?: { transfer: ArrayBuffer[] }) =>
      parentPort?.postMessage(message, options?.transfer),
    // Node reports an unhandled rejection as the worker's error.
    addEventListener: (type: string, listen: (event: { data: unknown }) => void) =>
      type === "message" && parentPort?.on("message", (data) => listen({ data })),
  });
}
