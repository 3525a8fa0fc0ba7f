// The files that outlive a restart of the kernel: those that JavaScript gave, and those that Python wrote at home.

export const HOME = "/home/user";

/** Text is stored as UTF-8, and a `URL` is fetched. */
export type FileContents = string | ArrayBuffer | ArrayBufferView | Blob | URL;

/** A file of more than 64 MiB comes as a `Blob`. */
export type FileChange =
  { path: string; kind: "file"; data: Uint8Array | Blob } | { path: string; kind: "folder" | "removed" };

/** Bytes are copied before this returns, so the caller may reuse them at once. */
export async function bytesOf(contents: FileContents): Promise<Uint8Array> {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (ArrayBuffer.isView(contents)) {
    return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength).slice();
  }
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents.slice(0));
  if (contents instanceof Blob) return new Uint8Array(await contents.arrayBuffer());
  if (!(contents instanceof URL)) throw new TypeError("a file must be a string, bytes, a Blob or a URL");
  if (contents.protocol === "file:" && "process" in globalThis) {
    return new Uint8Array(await process.getBuiltinModule("node:fs/promises").readFile(contents));
  }
  const response = await fetch(contents);
  if (!response.ok) throw new Error(`${contents} gave HTTP status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** A relative path starts from the home folder, wherever Python's working directory has gone. */
export function absolutePath(path: string): string {
  const parts = (path.startsWith("/") ? path : `${HOME}/${path}`).split("/").filter((part) => part && part !== ".");
  if (parts.includes("..")) throw new Error(`the path ${path} must not contain ..`);
  const whole = `/${parts.join("/")}`;
  if (`${HOME}/`.startsWith(`${whole}/`) || whole === "/") throw new Error(`${whole} is a folder that Python needs`);
  return whole;
}

export class KeptFiles {
  /** Null for a folder. */
  readonly #contents = new Map<string, Uint8Array | Blob | null>();

  apply(change: FileChange): void {
    const wasFile = this.#contents.get(change.path);
    if (change.kind === "removed" && !wasFile) {
      for (const path of this.#contents.keys()) if (path.startsWith(`${change.path}/`)) this.#contents.delete(path);
    }
    if (change.kind === "removed") this.#contents.delete(change.path);
    else this.#contents.set(change.path, change.kind === "file" ? change.data : null);
  }

  /** In the form that the worker's `start` takes. */
  all(): Promise<Record<string, Uint8Array | null>> {
    return withoutBlobs(this.#contents).then(Object.fromEntries);
  }
}

/** Node's worker cannot read a `Blob` while Python waits, and a typed array cannot view one. */
export async function withoutBlobs<Other>(files: Map<string, Blob | Other>): Promise<Map<string, Uint8Array | Other>> {
  const read = [...files].map(
    async ([path, data]) => [path, data instanceof Blob ? await bytesOf(data) : data] as const,
  );
  return new Map(await Promise.all(read));
}
