// HTTP GET for the kernel: streamed where Python can wait for a promise, and blocking where it cannot.

/**
 * @typedef {object} Body
 * @property {number | undefined} length In bytes, if it is known.
 * @property {() => Uint8Array | undefined | Promise<Uint8Array | undefined>} read Undefined at the end.
 */

/**
 * @param {string} url
 * @returns {Promise<Body>}
 */
export async function fetchStreaming(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`http status: ${response.status}`);
  const reader = response.body?.getReader();
  // The header counts the bytes before they are decompressed.
  const length = response.headers.has("content-encoding") ? null : response.headers.get("content-length");
  return { length: length === null ? undefined : Number(length), read: async () => (await reader?.read())?.value };
}

/**
 * @param {string} url
 * @returns {Body}
 */
export function fetchBlocking(url) {
  const chunks = [getBytes(url)];
  return { length: chunks[0].length, read: () => chunks.pop() };
}

/** @param {string} url */
export function getBytes(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status < 200 || request.status > 299) throw new Error(`http status: ${request.status}`);
  return new Uint8Array(request.response);
}
