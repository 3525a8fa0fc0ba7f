// Where the package's own files are.

const VITE_CACHE = /\/node_modules\/\.vite[^/]*\/deps[^/]*\//;

/**
 * Corrects `new URL(file, import.meta.url)` of a script in lib/. Before version 8, Vite's dev server moves a package's
 * scripts into its cache, and leaves the other files where they were installed.
 */
export function unbundled(url: URL): URL {
  return VITE_CACHE.test(url.href) ? new URL(url.href.replace(VITE_CACHE, "/node_modules/gradbook/lib/")) : url;
}
