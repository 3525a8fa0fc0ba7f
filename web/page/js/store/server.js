// The files of the folder that `gradbook notebook` serves.

import { conflict, isDownload, urlOf } from "./store.js";

/** @import { Change, Entry, Store } from "./store.js" */

/**
 * @param {string} url
 * @param {RequestInit} request
 * @param {number} [expected] A status that is not a failure here.
 */
async function call(url, request, expected) {
  const response = await fetch(url, { cache: "no-store", ...request }).catch((error) => {
    throw new Error("gradbook notebook does not answer", { cause: error });
  });
  if (response.ok || response.status === expected) return response;
  throw new Error((await response.text()).trim() || `the server answered ${response.status}`);
}

/** @param {Response} response */
const versionOf = (response) => response.headers.get("etag") ?? "";

/** @param {string} path */
const fileUrl = (path) => urlOf("api/files", path);

/** @implements {Store} */
export class ServerStore {
  async list() {
    /** @type {Entry[]} */
    const entries = await (await call("api/files", {})).json();
    return entries.map((entry) => ({ ...entry, url: fileUrl(entry.path) }));
  }

  /** @param {string} path */
  async read(path) {
    const response = await call(fileUrl(path), {}, 404);
    return response.ok ? { blob: await response.blob(), version: versionOf(response) } : undefined;
  }

  /** @type {Store["write"]} */
  async write(path, blob, version) {
    const headers = new Headers(version === undefined ? { "if-none-match": "*" } : { "if-match": version });
    const response = await call(fileUrl(path), { method: "PUT", headers, body: blob }, 412);
    if (!response.ok) throw conflict(path);
    return versionOf(response);
  }

  /** @param {Change[]} changes */
  async apply(changes) {
    // The browser kernel's downloads don't belong in somebody's project folder.
    for (const change of changes.filter(({ path }) => !isDownload(path) && path !== ".mxnet")) {
      const url = fileUrl(change.path);
      if (change.kind === "file") {
        const request = { method: "PUT", body: new Blob([change.data]) };
        const replaced = await call(url, { ...request, headers: { "if-match": "*" } }, 412);
        if (!replaced.ok) await call(url, { ...request, headers: { "if-none-match": "*" } });
      } else if (change.kind === "folder") {
        await call(`${url}/`, { method: "PUT", headers: { "if-none-match": "*" } }, 412);
      } else {
        await call(url, { method: "DELETE" }, 404);
      }
    }
  }

  /** @type {Store["move"]} */
  async move(from, to) {
    const headers = { "content-type": "application/json" };
    await call("api/move", { method: "POST", headers, body: JSON.stringify({ from, to }) });
  }

  async room() {
    return {};
  }
}
