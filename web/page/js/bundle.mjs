// trunk's hook: bundles editor.js into the site, with the licences of the packages that went into it.

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("trunk runs this script: try `cargo xtask page`");

const { metafile } = await build({
  entryPoints: ["web/page/js/editor.js"],
  outfile: join(site, "editor.js"),
  format: "esm",
  bundle: true,
  minify: true,
  metafile: true,
});

const packages = Object.keys(metafile.inputs).flatMap((file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const notices = [...new Set(packages)].sort().map(async (folder) => {
  const licence = await readFile(join(folder, "LICENSE"), "utf8");
  return `${folder.split("node_modules/").at(-1)}\n\n${licence}`;
});
await mkdir(join(site, "licenses"), { recursive: true });
await writeFile(join(site, "licenses/editor.txt"), (await Promise.all(notices)).join("\n\n"));
