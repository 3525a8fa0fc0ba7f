// Bytes into the page and out of it: fetching, dropping, downloading, zipping and packing into links.

import { isDownload, urlOf } from "./store/store.js";

/** How long a browser may take to start reading a download. */
const DOWNLOAD_GRACE_MS = 60_000;
/** A link that unpacks to more than this was not made by the page. */
const MOST_UNPACKED_BYTES = 20e6;

/** Undefined if the server has no such file. @param {string} url */
export async function fetchBlob(url) {
  const response = await fetch(url, { cache: "no-cache" }).catch((error) => {
    throw new Error("the server cannot be reached, or does not share it with other sites", { cause: error });
  });
  if (response.status === 404) return undefined;
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}

/** @param {string} path */
export const siteUrl = (path) => urlOf("files", path);

/**
 * Not a blob: URL, which has the page's origin: an SVG opened from one in a new tab could reach the user's files.
 *
 * @type {(blob: Blob, type: string) => Promise<string>}
 */
export const dataUrl = (blob, type) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob.slice(0, blob.size, type));
  });

/** @type {(name: string, blob: Blob) => void} */
export function download(name, blob) {
  const href = URL.createObjectURL(blob.slice(0, blob.size, "application/octet-stream"));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}

/** @typedef {[path: string, content: Blob][]} Files */

/** @type {(entry: FileSystemEntry) => Promise<Files>} */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Files} */
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** Must be called during the drop. Folders are walked. @type {(transfer: DataTransfer) => Promise<Files>} */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesIn(entry) : /** @type {Files} */ (file ? [[file.name, file]] : []);
  });
  return (await Promise.all(found)).flat();
}

/** @returns {Promise<Files>} */
export function pickFiles() {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])].map((file) => [file.name, file]));
    input.click();
  });
}

/**
 * All of the user's files but cached downloads.
 *
 * @param {import("./store/store.js").Store} store
 * @param {Files} unsaved Open notebooks that are newer than the store's.
 */
export async function zipAll(store, unsaved) {
  const { zip } = await import("./zip.js");
  /** @type {Map<string, () => Promise<Blob | undefined>>} */
  const readers = new Map();
  for (const { path, folder } of (await store.list()).filter(({ path }) => !isDownload(path) && path !== ".mxnet")) {
    readers.set(folder ? `${path}/` : path, async () => (folder ? undefined : (await store.read(path))?.blob));
  }
  for (const [path, blob] of unsaved) readers.set(path, async () => blob);
  return zip(readers);
}

/** Deflates text into URL-safe base64. @param {string} text */
export async function pack(text) {
  const packed = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).blob();
  const base64 = (await dataUrl(packed, "application/octet-stream")).split(",")[1];
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} packed */
export async function unpack(packed) {
  let size = 0;
  const bounded = new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_UNPACKED_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
    return await new Response(stream).blob();
  } catch (error) {
    throw new Error("the link is damaged or was cut short", { cause: error });
  }
}

/** False where the browser does not allow it. @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
