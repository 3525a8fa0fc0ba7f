// Gathers the licences that must go with a bundle.

import { readFile } from "node:fs/promises";
import { join } from "node:path";

/** @param {string[]} inputs The bundle's source files. */
export async function licencesOf(inputs) {
  const folders = inputs.flatMap((file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const notices = [...new Set(folders)].sort().map(async (folder) => {
    const licence = await readFile(join(folder, "LICENSE"), "utf8");
    return `${folder.split("node_modules/").at(-1)}\n\n${licence}`;
  });
  return (await Promise.all(notices)).join("\n\n");
}
