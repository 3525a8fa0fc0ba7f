// The Python that web/library packs. A bundle is fetched when the first of its entries is read.

import { locate } from "./locations.js";
import { then } from "./network.js";

/** @typedef {{file: string, atStart: boolean, entries: [name: string, length: number][]}} Listing */
/** @typedef {{url: URL, size: number, atStart: boolean, bytes?: Uint8Array}} Bundle */

export class Library {
  /** @type {Map<string, {bundle: Bundle, start: number, end: number}>} */
  #entries = new Map();
  /** @type {Bundle[]} */
  #bundles = [];

  /** @param {Listing[]} index */
  constructor(index) {
    for (const { file, atStart, entries } of index) {
      const bundle = { url: locate(`library/${file}`), size: 0, atStart };
      for (const [name, length] of entries) {
        this.#entries.set(name, { bundle, start: bundle.size, end: (bundle.size += length) });
      }
      this.#bundles.push(bundle);
    }
  }

  /** @param {(url: URL) => Promise<Uint8Array>} get */
  async fetchStartupBundles(get) {
    for (const bundle of this.#bundles) if (bundle.atStart) fill(bundle, await get(bundle.url));
  }

  /**
   * @param {string} name
   * @param {import("./network.js").Network} network
   */
  read(name, network) {
    const entry = this.#entries.get(name);
    if (!entry) throw new Error(`the kernel's library has no ${name}`);
    const { bundle, start, end } = entry;
    const bytes = bundle.bytes ?? then(network.get(bundle.url), (fetched) => fill(bundle, fetched));
    return then(bytes, (whole) => whole.subarray(start, end));
  }
}

/**
 * Some hosts and networks answer any request with a page of their own, which must not be run as bytecode.
 *
 * @param {Bundle} bundle
 * @param {Uint8Array} bytes
 */
function fill(bundle, bytes) {
  if (bytes.length !== bundle.size) throw new Error(`${bundle.url} has ${bytes.length} bytes, not ${bundle.size}`);
  return (bundle.bytes = bytes);
}
