// Serves the site from the network, and from a cache only when there is none. So it never shows an old release.

import { SITE } from "./store/preferences.js";

/** @typedef {Event & {waitUntil: (work: Promise<unknown>) => void}} Extendable */
/** @typedef {Extendable & {request: Request, respondWith: (response: Promise<Response>) => void}} FetchEvent */

// TypeScript cannot hold a window's types and a service worker's at once. bundle.mjs defines PAGE_FILES.
const scope = /** @type {any} */ (globalThis);
/** @type {string[]} */
const pageFiles = /** @type {any} */ (globalThis).PAGE_FILES;

const ROOT = new URL(".", location.href).href;

/**
 * Where a URL is kept. Undefined for what is not this site's, as another site may lie below it.
 *
 * @param {string} href
 */
function placeOf(href) {
  const { origin, pathname } = new URL(href, ROOT);
  if (!(origin + pathname).startsWith(ROOT)) return undefined;
  const path = (origin + pathname).slice(ROOT.length) || "index.html";
  if (path.startsWith("files/")) return { cacheName: `${SITE}:files`, key: ROOT + path };
  const isApp = path.startsWith("kernel/") || pageFiles.includes(path);
  return isApp ? { cacheName: `${SITE}:app`, key: ROOT + path } : undefined;
}

/** @typedef {NonNullable<ReturnType<typeof placeOf>>} Place */

/** @type {(place: Place, response: Response) => Promise<void>} */
async function keep({ cacheName, key }, response) {
  const cache = await caches.open(cacheName);
  const tag = response.headers.get("etag");
  if (tag && tag === (await cache.match(key))?.headers.get("etag")) return void response.body?.cancel();
  // A browser refuses a redirected response for a page, and some hosts redirect index.html to the folder.
  await cache.put(key, response.redirected ? new Response(response.body, response) : response);
}

/** @type {(event: FetchEvent, place: Place) => Promise<Response>} */
async function respond(event, place) {
  try {
    const response = await fetch(event.request);
    // The user's files come first: with no room, the site is merely not kept.
    if (response.status === 200) event.waitUntil(keep(place, response.clone()).catch(() => {}));
    return response;
  } catch {
    return (await caches.match(place.key, { cacheName: place.cacheName, ignoreVary: true })) ?? Response.error();
  }
}

/** Fetches what is wanted, and then drops what only earlier releases needed. @param {string[]} urls */
async function keepAll(urls) {
  const places = [...pageFiles, ...urls].flatMap((url) => placeOf(url) ?? []);
  const fetched = places.map(async (place) => {
    const response = await fetch(place.key, { cache: "no-cache" });
    if (response.ok) await keep(place, response);
  });
  await Promise.allSettled(fetched);
  const app = await caches.open(`${SITE}:app`);
  const wanted = new Set(places.map(({ key }) => key));
  for (const { url } of await app.keys()) if (!wanted.has(url)) await app.delete(url);
  const kept = places.map(({ cacheName, key }) => caches.match(key, { cacheName, ignoreVary: true }));
  // A site need not have a site.json.
  return (await Promise.all(kept)).every((response, index) => response ?? places[index].key.endsWith("/site.json"));
}

scope.oninstall = () => scope.skipWaiting();
scope.onactivate = (/** @type {Extendable} */ event) => event.waitUntil(scope.clients.claim());

scope.onfetch = (/** @type {FetchEvent} */ event) => {
  const place = event.request.method === "GET" ? placeOf(event.request.url) : undefined;
  if (place) event.respondWith(respond(event, place));
};

scope.onmessage = (/** @type {Extendable & MessageEvent<string[]>} */ event) => {
  const isKept = keepAll(event.data).catch(() => false);
  event.waitUntil(isKept.then((answer) => event.ports[0].postMessage(answer)));
};
