// Asks the service worker to keep what the site needs when there is no network.

import { siteUrl } from "./transfer.js";

/**
 * Call it once the kernel has loaded, so that the two don't compete. Tells whether everything was kept.
 *
 * @param {string} build The kernel's build that this browser runs.
 * @param {string[]} siteFiles Paths to keep now. The others are kept when they are first used.
 */
export async function keepOffline(build, siteFiles) {
  try {
    await navigator.serviceWorker.register("service-worker.js");
    /** @type {{files: {path: string, build?: string}[]}} */
    const manifest = await (await fetch("kernel/manifest.json")).json();
    const kernel = manifest.files.filter((file) => (file.build ?? build) === build).map(({ path }) => `kernel/${path}`);
    const { port1, port2 } = new MessageChannel();
    const urls = [...kernel, "kernel/manifest.json", ...siteFiles.map(siteUrl)];
    (await navigator.serviceWorker.ready).active?.postMessage(urls, [port2]);
    return await new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  } catch {
    // Plain HTTP and some private windows have no service workers.
    return false;
  }
}
