// Where the kernel's files are: where a bundler has put them, or where the user says.

import { kernelFiles } from "gradbook:shipped";
import { unbundled } from "../locate.js";

export interface KernelUrls {
  /** A folder that holds a copy of the package's `lib/kernel/`. */
  baseUrl?: string | URL;
  /** The place of `lib/kernel/worker.js`. */
  workerUrl?: string | URL;
  /** The places of `lib/kernel/jspi/kernel_bg.wasm` and `lib/kernel/plain/kernel_bg.wasm`. */
  wasmUrl?: { jspi?: string | URL; plain?: string | URL };
}

/** In Node a relative URL starts from the working directory. */
export function absolute(url: string | URL): string {
  const here = globalThis.document?.baseURI ?? globalThis.location?.href;
  return new URL(String(url), here ?? process.getBuiltinModule("node:url").pathToFileURL("./")).href;
}

export const folderUrl = (url: string | URL): string => absolute(url).replace(/\/?$/, "/");

/** webpack's stand-in for a `URL` may be relative. */
export const shippedUrl = (url: URL): string => unbundled(new URL(absolute(url))).href;

/** Each file's URL, by its path in the kernel's folder. */
export function locateKernel({ baseUrl, workerUrl, wasmUrl = {} }: KernelUrls): Record<string, string> {
  const folder = baseUrl === undefined ? undefined : folderUrl(baseUrl);
  const chosen: Record<string, string | URL | undefined> = {
    "worker.js": workerUrl,
    "jspi/kernel_bg.wasm": wasmUrl.jspi,
    "plain/kernel_bg.wasm": wasmUrl.plain,
  };
  const located = Object.entries(kernelFiles()).map(([path, shipped]) => {
    return [path, absolute(chosen[path] ?? (folder ? folder + path : shippedUrl(shipped)))];
  });
  return Object.fromEntries(located);
}
