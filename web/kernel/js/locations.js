// Where the kernel's own files are: beside this script, unless a bundler has moved and renamed them.

/** @type {Record<string, string>} */
let moved = {};

/** @param {Record<string, string>} [urls] By each file's path in the kernel's folder. */
export function relocate(urls = {}) {
  moved = urls;
}

/** @param {string} path */
export const locate = (path) => (path in moved ? new URL(moved[path]) : new URL(path, import.meta.url));
