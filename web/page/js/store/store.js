// What the two stores of the user's files have in common. Paths are relative, with slashes.

/**
 * @typedef {object} Entry
 * @property {string} path
 * @property {boolean} folder
 * @property {number} [size]
 * @property {string} [version] Changes at every write.
 * @property {Blob} [blob] The content, if it is at hand; else it is at `url`.
 * @property {string} [url]
 *
 * @typedef {{path: string, kind: "file", data: Blob | Uint8Array<ArrayBuffer>}} FileChange
 * @typedef {FileChange | {path: string, kind: "folder" | "removed"}} Change
 *
 * @typedef {object} Stored
 * @property {Blob} blob
 * @property {string} version
 * @property {string} [origin] The digest of the site's copy from which the file began.
 *
 * @typedef {object} Store
 * @property {() => Promise<Entry[]>} list
 * @property {(path: string) => Promise<Stored | undefined>} read
 * @property {(path: string, blob: Blob, version?: string, origin?: string) => Promise<string>} write Fails with a
 *   {@link conflict} unless the file is still at `version`, or with no version is absent. Gives the new version.
 * @property {(changes: Change[]) => Promise<void>} apply Whatever is there now. A removal takes all below its path.
 * @property {(from: string, to: string) => Promise<void>} move
 * @property {() => Promise<{usage?: number, persistent?: boolean}>} room
 */

/** Where Python keeps downloads, which can be fetched again. */
export const DOWNLOAD_FOLDERS = [".cache", ".local/share/gradbook/packages", ".mxnet/datasets", ".mxnet/models"];

/** @type {(path: string, other: string) => boolean} */
export const isWithin = (path, other) => path === other || path.startsWith(`${other}/`);

/** @param {string} path */
export const isDownload = (path) => DOWNLOAD_FOLDERS.some((folder) => isWithin(path, folder));

/** @param {string} path */
export const conflict = (path) => Object.assign(new Error(`${path} was changed elsewhere`), { name: "Conflict" });

/** @type {(folder: string, path: string) => string} */
export const urlOf = (folder, path) =>
  new URL(`${folder}/${path.split("/").map(encodeURIComponent).join("/")}`, document.baseURI).href;
