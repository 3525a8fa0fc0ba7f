// Node has no blocking HTTP request, which Python needs without JSPI. So the worker waits while its parent fetches.

import type { MessagePort } from "node:worker_threads";

export interface BlockingRequest {
  url: string;
  init: RequestInit;
  /** Set to 1 once the answer has been sent. */
  answered: Int32Array;
}

export type Answer =
  | { url: string; status: number; statusText: string; headers: [string, string][]; body: ArrayBuffer }
  | { failure: string };

export function answerRequests(port: MessagePort): void {
  port.on("message", async (request: BlockingRequest) => {
    port.postMessage(await answer(request).catch((error: Error) => ({ failure: String(error.cause ?? error) })));
    Atomics.store(request.answered, 0, 1);
    Atomics.notify(request.answered, 0);
  });
  port.unref();
}

async function answer({ url, init }: BlockingRequest): Promise<Answer> {
  const response = await fetch(url, init);
  const { status, statusText, headers } = response;
  return { url: response.url, status, statusText, headers: [...headers], body: await response.arrayBuffer() };
}
