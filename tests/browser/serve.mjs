// A static file server on loopback. Like most static hosts, it sends no isolation headers.

import { once } from "node:events";
import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { pipeline } from "node:stream/promises";

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves `root` at `url`, which ends with a slash. A folder gives its index.html, or with `?list` its entries in the
 * form that the kernel's mounts read.
 *
 * @param {string} root
 * @param {Record<string, string>} [extraRoots] More folders, by the first part of their URL's path.
 * @returns {Promise<{url: string, requested: string[], close: () => Promise<void>}>} `requested` logs the files sent.
 */
export async function serve(root, extraRoots = {}) {
  /** @type {string[]} */
  const requested = [];
  const server = createServer((request, response) => {
    respond(new URL(request.url ?? "/", "http://localhost"), response, root, extraRoots, requested).catch((error) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(error.code === "EACCES" ? 403 : 404).end();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}/`,
    requested,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

/**
 * @param {URL} url
 * @param {import("node:http").ServerResponse} response
 * @param {string} root
 * @param {Record<string, string>} extraRoots
 * @param {string[]} requested
 */
async function respond(url, response, root, extraRoots, requested) {
  // Normalising an absolute path drops every `..` that would leave the root.
  const parts = path.normalize(decodeURIComponent(url.pathname)).split(path.sep).filter(Boolean);
  let file = Object.hasOwn(extraRoots, parts[0])
    ? path.join(extraRoots[parts[0]], ...parts.slice(1))
    : path.join(root, ...parts);
  if (url.searchParams.has("list")) {
    const entries = await list(file);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(entries));
    return;
  }
  if ((await stat(file)).isDirectory()) file = path.join(file, "index.html");
  const { size } = await stat(file);
  const body = createReadStream(file);
  await once(body, "open");
  requested.push(file);
  const type = CONTENT_TYPES[path.extname(file)] ?? "application/octet-stream";
  response.writeHead(200, { "content-type": type, "content-length": size });
  await pipeline(body, response);
}

/**
 * @param {string} folder
 * @returns {Promise<[string, number | null][]>} Each file's name and size, and each folder's name and null.
 */
async function list(folder) {
  const names = await readdir(folder);
  const results = await Promise.allSettled(names.map((name) => stat(path.join(folder, name))));
  // Broken links, pipes and devices are left out.
  return results.flatMap((result, index) =>
    result.status === "fulfilled" && (result.value.isFile() || result.value.isDirectory())
      ? [/** @type {[string, number | null]} */ ([names[index], result.value.isFile() ? result.value.size : null])]
      : [],
  );
}
