// The user's files in IndexedDB. docs/notebook-page.md gives the layout, which every later release must read.

import { SITE, randomName } from "./preferences.js";
import { DOWNLOAD_FOLDERS, conflict } from "./store.js";

/** @import { Change, Store } from "./store.js" */
/** @typedef {{path: string, blob?: Blob, version: string, origin?: string}} Item A folder has no blob. */

const LAYOUT = 1;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** The keys of all that a folder holds: "0" is the character after "/". @param {string} path */
const inside = (path) => IDBKeyRange.bound(`${path}/`, `${path}0`, false, true);

/** @type {(files: IDBObjectStore, path: string) => Promise<Item[]>} */
const tree = async (files, path) =>
  (await Promise.all([path, inside(path)].map((keys) => resultOf(files.getAll(keys))))).flat();

/** @type {(files: IDBObjectStore, path: string) => void} */
const removeTree = (files, path) => [path, inside(path)].forEach((keys) => files.delete(keys));

/** @implements {Store} */
export class BrowserStore {
  /** @type {Promise<IDBDatabase> | undefined} */
  #database;
  #otherTabs = new BroadcastChannel(SITE);
  #hasAskedToPersist = false;

  /** @param {() => void} onChange Called when another tab has changed a file. */
  constructor(onChange) {
    this.#otherTabs.onmessage = () => onChange();
  }

  async #open() {
    const request = indexedDB.open(SITE, LAYOUT);
    request.onupgradeneeded = () => request.result.createObjectStore("files", { keyPath: "path" });
    const database = await resultOf(request);
    // A later release must not wait for this tab, and the browser may close the database by itself.
    database.onversionchange = database.onclose = () => {
      database.close();
      this.#database = undefined;
    };
    return database;
  }

  /**
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(files: IDBObjectStore) => T | Promise<T>} work
   */
  async #transact(mode, work) {
    this.#database ??= this.#open().catch((error) => {
      this.#database = undefined;
      throw error;
    });
    const transaction = (await this.#database).transaction("files", mode, { durability: "strict" });
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("the browser gave up the write"));
    });
    const [result] = await Promise.all([work(transaction.objectStore("files")), committed]);
    return result;
  }

  /**
   * When storage is full, what can be fetched again is dropped, the least missed first.
   *
   * @param {(files: IDBObjectStore) => unknown} work
   */
  async #change(work) {
    const waysToMakeRoom = [
      () => globalThis.caches?.delete(`${SITE}:files`),
      () => this.#transact("readwrite", (files) => DOWNLOAD_FOLDERS.forEach((folder) => removeTree(files, folder))),
      () => globalThis.caches?.delete(`${SITE}:app`),
    ];
    for (;;) {
      try {
        await this.#transact("readwrite", work);
        break;
      } catch (error) {
        if (!(error instanceof DOMException && error.name === "QuotaExceededError")) throw error;
        const makeRoom = waysToMakeRoom.shift();
        if (!makeRoom) throw new Error("the browser's storage is full", { cause: error });
        await makeRoom();
      }
    }
    this.#otherTabs.postMessage("changed");
    if (!this.#hasAskedToPersist) void navigator.storage?.persist();
    this.#hasAskedToPersist = true;
  }

  async list() {
    /** @type {Item[]} */
    const items = await this.#transact("readonly", (files) => resultOf(files.getAll()));
    return items.map(({ path, blob, version }) => ({ path, folder: !blob, size: blob?.size, version, blob }));
  }

  /** @param {string} path */
  async read(path) {
    const item = await this.#transact("readonly", (files) => resultOf(files.get(path)));
    return item?.blob && item;
  }

  /** @type {Store["write"]} */
  async write(path, blob, expected, origin) {
    const version = randomName();
    await this.#change(async (files) => {
      if ((await resultOf(files.get(path)))?.version !== expected) throw conflict(path);
      files.put({ path, blob, version, origin });
    });
    return version;
  }

  /** @param {Change[]} changes */
  async apply(changes) {
    try {
      await this.#applyAtOnce(changes);
    } catch (error) {
      if (changes.length === 1) throw error;
      // A file that does not fit must take no others with it.
      const errors = [];
      for (const change of changes) errors.push(await this.#applyAtOnce([change]).catch((failure) => failure));
      if (errors.some(Boolean)) throw errors.find(Boolean);
    }
  }

  /** @param {Change[]} changes */
  #applyAtOnce(changes) {
    return this.#change(async (files) => {
      for (const change of changes) {
        const { path } = change;
        const blob = change.kind === "file" ? new Blob([change.data]) : undefined;
        if (change.kind === "removed") removeTree(files, path);
        else files.put({ path, blob, version: randomName(), origin: (await resultOf(files.get(path)))?.origin });
      }
    });
  }

  /** @type {Store["move"]} */
  move(from, to) {
    return this.#change(async (files) => {
      if ((await tree(files, to)).length > 0) throw new Error(`${to} already exists`);
      const items = await tree(files, from);
      removeTree(files, from);
      for (const { path, blob, version } of items) files.put({ path: to + path.slice(from.length), blob, version });
    });
  }

  async room() {
    return { usage: (await navigator.storage?.estimate())?.usage, persistent: await navigator.storage?.persisted() };
  }
}
