// npm's `prepare`: builds lib/ for `npm pack`, and for an install from a git URL or a folder.

import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import path from "node:path";

const root = path.resolve(import.meta.dirname, "../../..");
const startedHere = path.relative(root, realpathSync(process.env.INIT_CWD ?? root)).split(path.sep)[0] !== "..";

// npm also runs this after it installs the repository's own dependencies, which needs no build.
if (!(startedHere && ["install", "ci", "update"].includes(process.env.npm_command ?? ""))) {
  // The output goes to stderr, because `npm pack` answers on stdout.
  const { error, status } = spawnSync("cargo", ["xtask", "package"], { cwd: root, stdio: ["ignore", 2, 2] });
  if (error) console.error(`Building gradbook needs Rust 1.95 or later, and cargo did not start: ${error.message}`);
  process.exitCode = status ?? 1;
}
