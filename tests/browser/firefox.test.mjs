// The kernel trains the example in the system's Firefox. Playwright cannot drive that, so the page reports by `dump`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { executable } from "./chromium.mjs";
import { DIST } from "./kernel_site.mjs";
import { serve } from "./serve.mjs";

const EXAMPLES = fileURLToPath(new URL("../../examples", import.meta.url));

const PREFERENCES = {
  "browser.dom.window.dump.enabled": true,
  // Firefox's own services stay off the network. Loopback, where the page is, needs no name and still works.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
};

const PAGE = `<!doctype html><script>
  const report = (message) => dump("\\nkernel " + JSON.stringify(message) + "\\n");
  const worker = new Worker("/kernel/worker.js", { type: "module" });
  worker.onerror = (event) => report({ type: "fatal", message: event.message ?? "the worker did not load" });
  worker.onmessage = ({ data: { type, terminal, message, exit_code } }) => report({ type, terminal, message, exit_code });
  worker.postMessage({ type: "start", mounts: [{ path: "/examples", url: location.origin + "/examples/" }] });
  worker.postMessage({ type: "run", id: 1, path: "/examples/lenet.ipynb" });
</script>`;

test("Firefox trains the LeNet example", { timeout: 900_000 }, async (context) => {
  const program = executable("FIREFOX", ["firefox-esr", "firefox"]);
  const folder = mkdtempSync(path.join(tmpdir(), "gradbook-"));
  const profile = path.join(folder, "profile");
  mkdirSync(profile);
  const preferences = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(path.join(profile, "user.js"), preferences.join(""));
  writeFileSync(path.join(folder, "index.html"), PAGE);

  const server = await serve(DIST, { examples: EXAMPLES, page: folder });
  const words = ["--headless", "--no-remote", "--profile", profile, `${server.url}page/`];
  const firefox = spawn(program, words, { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(firefox, "exit");
  context.after(async () => {
    firefox.kill();
    await Promise.all([ended, server.close()]);
    rmSync(folder, { recursive: true, maxRetries: 10 });
  });

  const printed = { stdout: "", stderr: "" };
  let end = { exit_code: undefined, message: "Firefox ended" };
  for await (const line of createInterface(firefox.stdout)) {
    if (!line.startsWith("kernel ")) continue;
    const message = JSON.parse(line.slice("kernel ".length));
    if (message.terminal) printed[/** @type {"stdout" | "stderr"} */ (message.terminal.name)] += message.terminal.text;
    if (message.type !== "done" && message.type !== "fatal") continue;
    end = message;
    break;
  }
  assert.equal(end.exit_code, 0, end.message ?? printed.stderr);
  const accuracy = /^test accuracy (0\.\d{3})\n$/m.exec(printed.stdout)?.[1];
  assert.ok(Number(accuracy) >= 0.8, printed.stdout);
});
