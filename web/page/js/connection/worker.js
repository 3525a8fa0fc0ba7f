// The way to a kernel in a web worker, whose home folder mirrors the files that the page shows.

import { isWithin, urlOf } from "../store/store.js";
import { Connection } from "./connection.js";

/** @import { Change, Entry, Store } from "../store/store.js" */
/** @import { Message } from "./connection.js" */

const SCRIPT = "kernel/worker.js";
const HOME = "/home/user/";

/** @param {Entry} entry */
const stampOf = (entry) => (entry.folder ? "folder" : entry.version);

export class WorkerConnection extends Connection {
  #worker = new Worker(SCRIPT, { type: "module" });
  #store;
  #siteFiles;
  #folder;
  /** @type {Map<string, string | undefined>} The version of each file that the worker has been given. */
  #mirrored = new Map();
  /** @type {Change[][]} What Python writes while the store is busy is stored in one go. */
  #unstored = [];
  /** Keeps messages in order while files are listed or stored. */
  #turn = Promise.resolve();

  /**
   * @param {Store} store
   * @param {{path: string, size: number, sha256: string}[]} siteFiles
   * @param {string} folder The notebook's.
   * @param {(json: string) => void} listener
   */
  constructor(store, siteFiles, folder, listener) {
    super(listener);
    this.#store = store;
    this.#folder = folder;
    /** @type {Entry[]} */
    const entries = siteFiles.map(({ path, size, sha256 }) => {
      return { path, folder: false, size, version: sha256, url: urlOf("files", path) };
    });
    this.#siteFiles = entries;
    this.#worker.onmessage = ({ data }) => {
      if (data.type === "files") {
        this.#unstored.push(data.changes);
        this.#inTurn(() => this.#keep(this.#unstored.splice(0).flat()));
      } else if (data.type === "done") {
        this.#inTurn(() => this.receive(data));
      } else {
        this.receive(data);
      }
    };
    // A script that fails to load gives a bare event.
    this.#worker.onerror = ({ message }) =>
      this.receive({ type: "fatal", message: message ?? `Cannot load ${SCRIPT}.` });
  }

  /** @param {() => unknown} step */
  #inTurn(step) {
    const next = this.#turn.then(step);
    this.#turn = next.then(
      () => {},
      (error) => this.receive({ type: "fatal", message: String(error) }),
    );
  }

  /** @param {Message} message */
  post(message) {
    this.#inTurn(async () => {
      if (message.type === "start") {
        const given = (await this.#news()).map(({ path, kind, data, url, size }) => {
          return [path, kind === "folder" ? null : (data ?? { url, size })];
        });
        const site = new URL("site.json", document.baseURI).href;
        message = { ...message, site, files: Object.fromEntries(given), cwd: (HOME + this.#folder).replace(/\/$/, "") };
      } else if (message.type === "execute") {
        const changes = await this.#news();
        if (changes.length > 0) this.#worker.postMessage({ type: "files", changes });
      }
      this.#worker.postMessage(message);
    });
  }

  /** Undefined if the store cannot be read. The page reports that, and Python keeps what it has. */
  async #entries() {
    const own = await this.#store.list().catch(() => (this.#mirrored.size === 0 ? [] : undefined));
    return own && new Map([...this.#siteFiles, ...own].map((entry) => [entry.path, entry]));
  }

  /** What has changed since the worker was last told, by whatever hand. */
  async #news() {
    const entries = await this.#entries();
    if (!entries) return [];
    const paths = [...entries.keys()];
    const gone = [...this.#mirrored.keys()].filter(
      (old) => !entries.has(old) && !paths.some((path) => isWithin(path, old)),
    );
    const fresh = [...entries.values()].filter((entry) => this.#mirrored.get(entry.path) !== stampOf(entry));
    this.#mirrored = new Map([...entries].map(([path, entry]) => [path, stampOf(entry)]));
    /** @type {{path: string, kind: string, data?: Blob, url?: string, size?: number}[]} */
    const changes = gone.map((path) => ({ path: HOME + path, kind: "removed" }));
    for (const { path, folder, blob, url, size } of fresh) {
      const content = folder ? {} : blob ? { data: blob } : { url, size };
      changes.push({ path: HOME + path, kind: folder ? "folder" : "file", ...content });
    }
    return changes;
  }

  /** Stores what Python wrote. @param {Change[]} written */
  async #keep(written) {
    const changes = written.flatMap((change) =>
      change.path.startsWith(HOME) ? [{ ...change, path: change.path.slice(HOME.length) }] : [],
    );
    if (changes.length === 0) return;
    const error = await this.#store.apply(changes).catch((failure) => failure.message);
    const entries = await this.#entries();
    for (const { path, kind } of changes) {
      const entry = entries?.get(path);
      if (kind === "removed")
        [...this.#mirrored.keys()].forEach((old) => isWithin(old, path) && this.#mirrored.delete(old));
      else if (entry) this.#mirrored.set(path, stampOf(entry));
    }
    this.receive({ type: "files_stored", error });
  }

  close() {
    super.close();
    this.#worker.terminate();
  }
}
