// The files that Python's in-memory file system starts with: some given as bytes, and some fetched on first use.

import { getBytes } from "./network.js";

/**
 * A folder on a server. `url` ends with a slash, and a folder's URL with `?list` gives its entries as JSON.
 *
 * @typedef {{path: string, url: string}} Mount
 */

/** @typedef {[name: string, size: number | null][]} Entries A folder's size is null. */

/** @type {(path: string) => string[]} */
const split = (path) => path.split("/").filter((part) => part !== "" && part !== ".");

/** @type {(parts: string[], prefix: string[]) => boolean} */
const startsWith = (parts, prefix) => prefix.every((part, index) => parts[index] === part);

export class ProvidedFiles {
  #files;
  #mounts;

  /**
   * @param {Record<string, Uint8Array>} files
   * @param {Mount[]} mounts
   * @param {string} cwd What relative paths start from.
   */
  constructor(files, mounts, cwd) {
    /** @param {string} path */
    const resolve = (path) => split(path.startsWith("/") ? path : `${cwd}/${path}`);
    this.#files = Object.entries(files).map(([path, bytes]) => ({ parts: resolve(path), bytes }));
    this.#mounts = mounts.map(({ path, url }) => ({ parts: resolve(path), url }));
  }

  /**
   * @param {string} path
   * @returns {Entries}
   */
  list(path) {
    const folder = split(path);
    const url = this.#url(folder);
    /** @type {Map<string, number | null>} */
    const entries = new Map(url ? JSON.parse(new TextDecoder().decode(getBytes(`${url}?list`))) : []);
    for (const item of [...this.#mounts, ...this.#files]) {
      if (item.parts.length <= folder.length || !startsWith(item.parts, folder)) continue;
      const isFile = "bytes" in item && item.parts.length === folder.length + 1;
      entries.set(item.parts[folder.length], isFile ? item.bytes.length : null);
    }
    return [...entries];
  }

  /** @param {string} path */
  read(path) {
    const parts = split(path);
    const given = this.#files.find((file) => file.parts.length === parts.length && startsWith(file.parts, parts));
    if (given) return given.bytes;
    const url = this.#url(parts);
    if (url) return getBytes(url);
    throw new Error(`${path} was not provided`);
  }

  /** @param {string[]} parts */
  #url(parts) {
    const mount = this.#mounts.find((candidate) => startsWith(parts, candidate.parts));
    return mount && mount.url + parts.slice(mount.parts.length).map(encodeURIComponent).join("/");
  }
}
