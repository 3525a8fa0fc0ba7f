// HTTP GET for the kernel's own files and the page's: by promises where Python can wait for one, and blocking where it cannot.

/**
 * @template T
 * @typedef {T | Promise<T>} Awaitable
 */

/**
 * @typedef {object} Network
 * @property {(url: string | URL) => Awaitable<Uint8Array>} get
 */

/**
 * Applies `next` at once, unless `value` is a promise.
 *
 * @template T, U
 * @param {Awaitable<T>} value
 * @param {(value: T) => U} next
 * @returns {Awaitable<U>}
 */
export const then = (value, next) => (value instanceof Promise ? value.then(next) : next(value));

/** @param {string | URL} url */
export async function fetchOk(url) {
  const response = await fetch(url).catch(() => Promise.reject(unreachable(url)));
  if (!response.ok) throw refused(url, response.status);
  return response;
}

/** @type {(url: string | URL) => Error} A browser does not tell scripts which of these it was. */
const unreachable = (url) => new Error(`${url} cannot be reached, or does not allow other sites to read it (CORS)`);

/** @type {(url: string | URL, status: number) => Error} */
const refused = (url, status) => new Error(`${url} gave HTTP status ${status}`);

/** @type {Network} */
export const waitingNetwork = {
  get: async (url) => new Uint8Array(await (await fetchOk(url)).arrayBuffer()),
};

/** @param {string | URL} url */
function getBlocking(url) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.send();
  } catch {
    throw unreachable(url);
  }
  if (request.status < 200 || request.status > 299) throw refused(url, request.status);
  return new Uint8Array(request.response);
}

/** @type {Network} */
export const blockingNetwork = { get: getBlocking };
