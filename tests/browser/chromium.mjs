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

/** The browser that $CHROMIUM names, or else the first on PATH. */
function executable() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const { CHROMIUM } = process.env;
  const candidates = (CHROMIUM ? [CHROMIUM] : NAMES).flatMap((name) =>
    name.includes(path.sep) ? [name] : folders.map((folder) => path.join(folder, name)),
  );
  const found = candidates.find((candidate) => existsSync(candidate));
  if (found) return found;
  throw new Error(
    CHROMIUM
      ? `CHROMIUM names ${CHROMIUM}, which does not exist`
      : "Chromium is not on PATH: install it, or set CHROMIUM to its path",
  );
}

/** @returns {Promise<import("playwright-core").Browser>} */
export async function launch() {
  return chromium.launch({ executablePath: executable(), args: FLAGS });
}
