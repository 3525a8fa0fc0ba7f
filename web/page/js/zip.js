// Writes a zip archive, a piece at a time so that the page stays alive.

import { Zip, ZipDeflate } from "fflate";

/** fflate writes no Zip64. */
const MOST_BYTES = 2 ** 32 - 2 ** 24;
const MOST_ENTRIES = 2 ** 16 - 1;

/** @param {Map<string, () => Promise<Blob | undefined>>} readers By path. A folder's ends with a slash. */
export async function zip(readers) {
  if (readers.size > MOST_ENTRIES) throw new Error(`a zip holds at most ${MOST_ENTRIES} files`);
  /** @type {Blob[]} */
  const parts = [];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    parts.push(new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (chunk)]));
  });
  let total = 0;
  for (const [path, read] of readers) {
    const blob = (await read()) ?? new Blob();
    total += blob.size;
    if (total > MOST_BYTES) throw new Error("a zip holds at most 4 GB");
    const entry = new ZipDeflate(path, { level: 1 });
    archive.add(entry);
    const reader = blob.stream().getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) entry.push(piece.value);
    entry.push(new Uint8Array(), true);
  }
  archive.end();
  return new Blob(parts);
}
