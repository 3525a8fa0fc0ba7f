// The page trains the example in the system's Firefox. Playwright cannot drive that, so a page around it does, and
// reports by `dump`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { executable } from "./chromium.mjs";
import { DIST } from "./kernel_site.mjs";
import { serve } from "./serve.mjs";

const PREFERENCES = {
  "browser.dom.window.dump.enabled": true,
  // Firefox's own services stay off the network. Loopback, where the page is, needs no name and still works.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
};

/** Runs in Firefox: presses Run All, waits for the save, and reads the outputs after a reload. */
async function drive() {
  const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
  /** @param {string} selector */
  const all = (selector) => [...(frame.contentDocument?.querySelectorAll(selector) ?? [])];
  /** @param {string} selector */
  const text = (selector) =>
    all(selector)
      .map((element) => element.textContent)
      .join("");
  /** @param {() => unknown} isReached */
  async function until(isReached) {
    while (!isReached()) {
      if (text(".notice, .error")) throw new Error(text(".notice, .error"));
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
  await until(() => text("#kernel-state") === "Ready");
  /** @type {HTMLElement} */ (all("[data-command=run-all]")[0]).click();
  await until(() => text("#kernel-state") === "Running");
  await until(() => text("#kernel-state") === "Ready" && text("#save-state") === "Saved");
  await new Promise((resolve) => Object.assign(frame, { onload: resolve }).contentWindow?.location.reload());
  await until(() => text("#kernel-state") === "Ready");
  const pictures = /** @type {HTMLImageElement[]} */ (all(".outputs img"));
  await Promise.all(pictures.map((picture) => picture.decode()));
  return { printed: text(".stdout"), pictures: pictures.length, editors: all(".cm-editor").length };
}

const PAGE = `<!doctype html><iframe src="/" width="1200" height="700"></iframe><script>
  (${drive})().catch((error) => ({ printed: String(error) })).then((end) => dump("\\nend " + JSON.stringify(end) + "\\n"));
</script>`;

test("Firefox trains the LeNet example", { timeout: 900_000 }, async (context) => {
  const program = executable("FIREFOX", ["firefox-esr", "firefox"]);
  const folder = mkdtempSync(path.join(tmpdir(), "gradbook-"));
  const profile = path.join(folder, "profile");
  mkdirSync(profile);
  const preferences = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(path.join(profile, "user.js"), preferences.join(""));
  writeFileSync(path.join(folder, "index.html"), PAGE);

  const server = await serve(DIST, { page: folder });
  const words = ["--headless", "--no-remote", "--profile", profile, `${server.url}page/`];
  const firefox = spawn(program, words, { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(firefox, "exit");
  context.after(async () => {
    firefox.kill();
    await Promise.all([ended, server.close()]);
    rmSync(folder, { recursive: true, maxRetries: 10 });
  });

  let end = { printed: "Firefox ended", pictures: 0, editors: 0 };
  for await (const line of createInterface(firefox.stdout)) {
    if (!line.startsWith("end ")) continue;
    end = JSON.parse(line.slice("end ".length));
    break;
  }
  assert.ok(Number(/^test accuracy (0\.\d{3})\n$/m.exec(end.printed)?.[1]) >= 0.8, end.printed);
  assert.ok(end.pictures > 0 && end.editors > 0, JSON.stringify(end));
});
