// The kernel's worker, in a browser or in Node. docs/python.md lists its messages.

import { answerRequests } from "./node-requests.js";

/** Its other fields depend on its type. */
export type Message = { type: string } & Record<string, any>;

export interface Thread {
  post(message: Message): void;
  /** Node's process may exit while the kernel is not busy. */
  setBusy(isBusy: boolean): void;
  end(): void;
}

/** `urls` has the kernel's files. A failure of the worker itself comes as a `fatal` message. */
export function startThread(urls: Record<string, string>, receive: (message: Message) => void): Thread {
  const hasWebWorkers = "Worker" in globalThis && "location" in globalThis;
  return (hasWebWorkers ? inBrowser : inNode)(urls, receive);
}

function inBrowser(urls: Record<string, string>, receive: (message: Message) => void): Thread {
  const script = urls["worker.js"];
  // A worker must start from the page's origin, but may then load a script from a CDN.
  const loader = new Blob([`importScripts(${JSON.stringify(script)})`], { type: "text/javascript" });
  const start = new URL(script).origin === location.origin ? script : URL.createObjectURL(loader);
  const worker = new Worker(start, { name: "gradbook" });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => {
    event.preventDefault();
    receive({
      type: "fatal",
      message: `its worker, ${script}, failed${event.message ? `: ${event.message}` : " to load"}`,
    });
  };
  return {
    post: (message) => worker.postMessage(message),
    setBusy() {},
    end() {
      worker.terminate();
      URL.revokeObjectURL(start);
    },
  };
}

function inNode(urls: Record<string, string>, receive: (message: Message) => void): Thread {
  // Unlike an import, this is not seen by bundlers.
  if (!globalThis.process?.getBuiltinModule) throw new Error("gradbook/python needs a browser, or Node 20.16 or later");
  const threads = process.getBuiltinModule("node:worker_threads");
  const { port1, port2: requests } = new threads.MessageChannel();
  answerRequests(port1);
  const workerData = { requests, ownFiles: Object.values(urls) };
  // The process's own flags, such as --input-type, may not suit a worker.
  const worker = new threads.Worker(new URL(urls["worker.js"]), { workerData, transferList: [requests], execArgv: [] });
  worker.on("message", receive).on("error", (error) => receive({ type: "fatal", message: error.message }));
  return {
    post: (message) => worker.postMessage(message),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    end() {
      port1.close();
      void worker.terminate();
    },
  };
}
