// One of Python's HTTP requests, as the parts of its response. python/src/http.rs defines the JSON.

/**
 * @typedef {object} Request
 * @property {string} method
 * @property {string} url
 * @property {[string, string][]} headers
 * @property {number | null} connect_timeout In seconds.
 * @property {number | null} read_timeout
 *
 * @typedef {string | Uint8Array | undefined} Part The JSON of a head or of a failure, a chunk, or the end.
 * @typedef {{next: () => import("./network.js").Awaitable<Part>, abandon: () => void}} Exchange
 * @typedef {Uint8Array<ArrayBuffer> | undefined} Body
 */

/** The longest delay that a timer takes. */
const FOREVER_MS = 2 ** 31 - 1;

/** @type {(...seconds: (number | null)[]) => number} */
const milliseconds = (...seconds) =>
  Math.min(FOREVER_MS, Math.ceil(1000 * seconds.map((part) => part ?? Infinity).reduce((sum, part) => sum + part)));

/** @type {(url: string, status: number, reason: string, headers: string[][]) => string} */
function head(url, status, reason, headers) {
  // The browser has decompressed the body.
  const stale = headers.some(([name]) => name === "content-encoding") ? ["content-encoding", "content-length"] : [];
  return JSON.stringify({ url, status, reason, headers: headers.filter(([name]) => !stale.includes(name)) });
}

/** @param {unknown} error */
function failure(error) {
  const { name, message } = /** @type {Error} */ (error);
  return JSON.stringify({ cause: name === "TimeoutError" ? "read_timeout" : "connection", message });
}

/** @type {(request: Request, body: Body) => Exchange} */
export function waitingExchange({ method, url, headers, connect_timeout, read_timeout }, body) {
  const control = new AbortController();
  /** @type {{reader?: ReadableStreamDefaultReader<Uint8Array>} | undefined} */
  let begun;
  const begin = async () => {
    const response = await fetch(url, { method, headers, body, signal: control.signal });
    begun = { reader: response.body?.getReader() };
    return head(response.url || url, response.status, response.statusText, [...response.headers]);
  };
  return {
    async next() {
      const patience = begun ? milliseconds(read_timeout) : milliseconds(connect_timeout, read_timeout);
      const timer = setTimeout(() => control.abort(new DOMException("timed out", "TimeoutError")), patience);
      try {
        return begun ? (await begun.reader?.read())?.value : await begin();
      } catch (error) {
        return failure(control.signal.reason ?? error);
      } finally {
        clearTimeout(timer);
      }
    },
    abandon: () => control.abort(),
  };
}

/**
 * A blocking request can only limit its whole time, which would end a long download, so it has no timeout.
 *
 * @type {(request: Request, body: Body) => Exchange}
 */
export function blockingExchange({ method, url, headers }, body) {
  const request = new XMLHttpRequest();
  /** @type {Part[]} */
  const parts = [];
  try {
    request.open(method, url, false);
    request.responseType = "arraybuffer";
    for (const [name, value] of headers) request.setRequestHeader(name, value);
    request.send(body);
    const received = [...request.getAllResponseHeaders().matchAll(/^([^:]+): ?(.*)\r\n/gm)];
    const pairs = received.map(([, name, value]) => [name.toLowerCase(), value]);
    const bytes = new Uint8Array(request.response);
    parts.push(head(request.responseURL || url, request.status, request.statusText, pairs));
    // In pieces, since each is copied into wasm memory.
    for (let start = 0; start < bytes.length; start += 1 << 20) parts.push(bytes.subarray(start, start + (1 << 20)));
  } catch (error) {
    parts.push(failure(error));
  }
  return { next: () => parts.shift(), abandon: () => void parts.splice(0) };
}
