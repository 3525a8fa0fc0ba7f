// The files that the page provides. Python's file system takes them in as it uses them.

import { then } from "./network.js";

/**
 * @typedef {Uint8Array | Blob | {url: string, size: number}} Contents
 * @typedef {Map<string, Folder | Contents>} Folder
 *
 * @typedef {object} Change
 * @property {string} path
 * @property {"file" | "folder" | "removed"} kind
 * @property {Uint8Array | Blob} [data]
 * @property {string} [url] With `size`, in place of `data`.
 * @property {number} [size]
 *
 * @typedef {{path: string, url: string}} Mount A folder on a server that gives a folder's Entries for `?list`.
 * @typedef {[name: string, size: number | null][]} Entries A folder's size is null.
 */

/** @type {(contents: Contents) => number} */
const sizeOf = (contents) => (contents instanceof Uint8Array ? contents.length : contents.size);

/**
 * @param {any} contents
 * @returns {contents is Contents}
 */
const isContents = (contents) =>
  contents instanceof Uint8Array ||
  contents instanceof Blob ||
  (typeof contents?.url === "string" && Number.isSafeInteger(contents.size) && contents.size >= 0);

export class ProvidedFiles {
  /** @type {Folder} */
  #root = new Map();
  /** @type {[path: string, kind: Change["kind"], size: number][]} What Python has not yet heard of. */
  #untaken = [];
  #mounts;
  #cwd;
  #network;

  /**
   * @param {{files: Record<string, Contents | null>, mounts: Mount[], cwd: string}} start
   * @param {import("./network.js").Network} network
   */
  constructor({ files, mounts, cwd }, network) {
    this.#cwd = cwd;
    this.#network = network;
    this.#mounts = mounts.map(({ path, url }) => ({ parts: this.#split(path), url }));
    for (const { path } of mounts) this.#put(path, "folder");
    for (const [path, contents] of Object.entries(files)) this.#put(path, contents ? "file" : "folder", contents);
    this.#untaken.length = 0;
  }

  /** @param {Change[]} changes */
  apply(changes) {
    for (const { path, kind, data, url, size } of changes) this.#put(path, kind, data ?? { url, size });
  }

  takeChanges() {
    return this.#untaken.splice(0);
  }

  /**
   * @param {string} path
   * @returns {import("./network.js").Awaitable<Entries>}
   */
  list(path) {
    const folder = this.#find(path);
    /** @type {Entries} */
    const given = [...(folder instanceof Map ? folder : [])].map(([name, item]) => [
      name,
      item instanceof Map ? null : sizeOf(item),
    ]);
    const url = this.#mountedUrl(path);
    if (!url) return given;
    return then(this.#network.get(`${url}?list`), (json) => [...JSON.parse(new TextDecoder().decode(json)), ...given]);
  }

  /**
   * @param {string} path
   * @returns {import("./network.js").Awaitable<Uint8Array | Blob>}
   */
  read(path) {
    const item = this.#find(path);
    if (item instanceof Uint8Array || item instanceof Blob) return item;
    const url = item && "url" in item ? item.url : this.#mountedUrl(path);
    if (!url) throw new Error(`${path} has been removed`);
    return this.#network.get(url);
  }

  /**
   * @param {string} path
   * @param {Change["kind"]} kind
   * @param {unknown} [contents]
   */
  #put(path, kind, contents) {
    const parts = this.#split(path);
    const absolute = `/${parts.join("/")}`;
    const name = parts.pop();
    if (name === undefined && kind === "folder") return;
    if (name === undefined) throw new Error("the root folder cannot be replaced");
    let size = 0;
    if (kind === "removed") {
      const folder = this.#find(`/${parts.join("/")}`);
      if (folder instanceof Map) folder.delete(name);
    } else if (kind === "folder") {
      this.#makeFolder([...parts, name]);
    } else if (kind === "file" && isContents(contents)) {
      this.#makeFolder(parts).set(name, contents);
      size = sizeOf(contents);
    } else {
      throw new Error(`${path} must be a folder, a removal, or a file with data or with a url and a size`);
    }
    this.#untaken.push([absolute, kind, size]);
  }

  /** @param {string[]} parts */
  #makeFolder(parts) {
    let folder = this.#root;
    for (const name of parts) {
      const present = folder.get(name);
      const child = present instanceof Map ? present : new Map();
      folder.set(name, child);
      folder = child;
    }
    return folder;
  }

  /** @param {string} path */
  #find(path) {
    /** @type {Folder | Contents | undefined} */
    let item = this.#root;
    for (const name of this.#split(path)) item = item instanceof Map ? item.get(name) : undefined;
    return item;
  }

  /** @param {string} path */
  #split(path) {
    const parts = (path.startsWith("/") ? path : `${this.#cwd}/${path}`).split("/");
    if (parts.includes("..")) throw new Error(`${path} must not contain ..`);
    return parts.filter((part) => part !== "" && part !== ".");
  }

  /** @param {string} path */
  #mountedUrl(path) {
    const parts = this.#split(path);
    const mount = this.#mounts.find((candidate) => candidate.parts.every((part, index) => parts[index] === part));
    return mount && mount.url + parts.slice(mount.parts.length).map(encodeURIComponent).join("/");
  }
}
