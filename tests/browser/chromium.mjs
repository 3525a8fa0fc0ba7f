// Starts the system's Chromium, headless and with WebGPU.

import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const FLAGS = [
  // A software adapter, so that WebGPU is the same on every machine, with a GPU or without.
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
];

/**
 * The browser that an environment variable names, or else the first of `names` on PATH.
 *
 * @param {string} variable
 * @param {string[]} names
 */
export function executable(variable, names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const named = process.env[variable];
  const candidates = (named ? [named] : names).flatMap((name) =>
    name.includes(path.sep) ? [name] : folders.map((folder) => path.join(folder, name)),
  );
  const found = candidates.find((candidate) => existsSync(candidate));
  if (found) return found;
  throw new Error(
    named
      ? `${variable} names ${named}, which does not exist`
      : `${names[0]} is not on PATH: install it, or set ${variable} to its path`,
  );
}

/** @returns {Promise<import("playwright-core").Browser>} */
export async function launch() {
  return chromium.launch({ executablePath: executable("CHROMIUM", NAMES), args: FLAGS });
}
