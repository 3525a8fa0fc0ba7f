// Installs the packed tarball beside a copy of the example app, as its user would, and runs programs there.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

export const ROOT = path.join(import.meta.dirname, "../..");

/** The README's TypeScript, which is JavaScript too. */
export const README_EXAMPLE = readFileSync(path.join(ROOT, "README.md"), "utf8").match(/```ts\r?\n(.*?)```/s)[1];

const VITE_SERVER = `
  const server = await (await import("vite")).createServer({ logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  await server.listen();
  console.log(server.resolvedUrls.local[0]);`;

export class Installation {
  folder = realpathSync(mkdtempSync(path.join(tmpdir(), "gradbook-app-")));

  constructor() {
    cpSync(path.join(ROOT, "web/package/example"), this.folder, {
      recursive: true,
      filter: (file) => !file.endsWith("node_modules"),
    });
    // lib/ is built already.
    const tarball = this.run("npm", "pack", "--silent", "--ignore-scripts", ROOT).trim();
    this.run("npm", "install", "--prefer-offline", "--include=dev", "--no-audit", "--no-fund", `./${tarball}`);
  }

  path(file) {
    return path.join(this.folder, file);
  }

  write(files) {
    for (const [name, contents] of Object.entries(files)) writeFileSync(this.path(name), contents);
  }

  /** Gives the program's output. */
  run(program, ...words) {
    try {
      return execFileSync(program, words, { cwd: this.folder, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
    } catch (error) {
      throw new Error(`${error.message}${error.stdout}`, { cause: error });
    }
  }

  /** Starts Vite's dev server, with no settings but its address. */
  async develop() {
    const server = spawn("node", ["--input-type=module", "--eval", VITE_SERVER], {
      cwd: this.folder,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const ended = once(server, "exit");
    for await (const url of createInterface(server.stdout)) return { url, close: () => server.kill() && ended };
    throw new Error("Vite did not start");
  }

  remove() {
    rmSync(this.folder, { recursive: true });
  }
}
