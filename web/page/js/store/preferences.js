// What is kept in localStorage: preferences, and drafts, which must be written before the next keystroke.
// docs/notebook-page.md gives the layout.

/** @param {string} folder The site's, from this page. */
const siteAt = (folder) => `gradbook:${new URL(folder, location.href).pathname}`;

/** Begins the name of all that a site stores, so that two sites on one host keep apart. */
export const SITE = siteAt(".");

const PREFERENCE = ":1:preference:";
const DRAFTS = `${SITE}:1:draft:`;

/** Unique enough to tell writers apart. `crypto.randomUUID` is missing on plain HTTP. */
export const randomName = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

const TAB = randomName();

/** Goes before the path of a draft. */
let draftFolder = "";

/** One port serves different folders over time, and their drafts must not mix. @param {string} folder */
export function keepDraftsFor(folder) {
  draftFolder = `${folder}/`;
}

/**
 * A browser may refuse storage altogether, or have no room in it.
 *
 * @template T
 * @param {() => T} use
 */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @type {(key: string, text: string | undefined) => boolean} */
const store = (key, text) =>
  ifAllowed(() => {
    if (text === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    return true;
  }) ?? false;

/** @type {(name: string, siteFolder?: string) => string | undefined} */
export const preference = (name, siteFolder = ".") =>
  ifAllowed(() => localStorage.getItem(siteAt(siteFolder) + PREFERENCE + name)) ?? undefined;

/** @type {(name: string, json: string) => boolean} */
export const setPreference = (name, json) => store(SITE + PREFERENCE + name, json);

/**
 * Stores or removes this tab's draft, and tells whether that worked.
 *
 * @type {(path: string, json?: string) => boolean}
 */
export const storeDraft = (path, json) => store(`${DRAFTS}${TAB}:${draftFolder}${path}`, json);

/** Makes a draft that any tab left for this notebook this tab's own. @param {string} path */
export function takeDraft(path) {
  return ifAllowed(() => {
    /** @param {string} key */
    const isWanted = (key) =>
      key.startsWith(DRAFTS) && key.slice(key.indexOf(":", DRAFTS.length) + 1) === draftFolder + path;
    const key = Object.keys(localStorage).find(isWanted);
    if (key === undefined) return undefined;
    const json = localStorage.getItem(key) ?? undefined;
    store(key, undefined);
    storeDraft(path, json);
    return json;
  });
}
