// The kernel as a web developer sees it. Calls are carried out in the order in which they were made.

/// <reference lib="esnext.disposable" preserve="true" />

import { type FileChange, type FileContents, HOME, KeptFiles, absolutePath, bytesOf, withoutBlobs } from "./files.js";
import { type KernelUrls, absolute, locateKernel } from "./locations.js";
import { type Output, type RunResult, Transcript } from "./outputs.js";
import { Session } from "./session.js";
import type { Message } from "./thread.js";
import { EXCHANGE, type Value, pack, unpack } from "./values.js";

interface Listeners {
  /** Hears of printed text, figures and errors while the code runs. */
  onOutput?: (output: Output) => void;
  /** Answers `input()`. Null is the end of input, which is also the answer if there is no listener. */
  onInput?: (prompt: string, isPassword: boolean) => string | null | Promise<string | null>;
}

export interface PythonOptions extends KernelUrls, Listeners {
  /** `auto` gives `gpu(0)` a hardware GPU if there is one. The others put every context on one back end. */
  device?: "auto" | "cpu" | "webgpu";
  /** The number of logical GPUs. */
  gpus?: number;
  /** By path. A relative path starts from `/home/user`, which is Python's first working directory. */
  files?: Record<string, FileContents>;
  /** The `site.json` of an exported site, whose mirror and package index Python then uses. */
  siteUrl?: string | URL;
  /** Hears of the download of the interpreter, in bytes. */
  onProgress?: (loaded: number, total: number) => void;
  /** Hears of what Python changes under `/home/user`. */
  onFileChange?: (change: FileChange) => void;
}

export interface RunOptions extends Listeners {
  /** Set before the code runs, as by `set`. */
  variables?: Record<string, Value>;
  /** Interrupts the code, or keeps it from starting. `run` then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface KernelInfo {
  /** What computes for `gpu(0)`. */
  backend: "cpu" | "webgpu";
  description: string;
  /** Why that is not a hardware GPU, if it is not. */
  note: string | undefined;
  /** False where `interrupt` has to restart the kernel. */
  canInterrupt: boolean;
}

/** `start` and `end` count code points. */
export interface Completions {
  matches: { text: string; kind: string }[];
  start: number;
  end: number;
}

export class PythonError extends Error {
  override name = "PythonError";

  constructor(
    /** The exception's class, such as `ValueError`. */
    readonly type: string,
    detail: string,
    readonly traceback = "",
  ) {
    super(detail ? `${type}: ${detail}` : type);
  }
}

/** Starts a kernel, and resolves when it is ready. */
export async function startPython(options: PythonOptions = {}): Promise<Python> {
  const python = new Python(options);
  await python.ready;
  return python;
}

export class Python implements Disposable {
  readonly #options: PythonOptions;
  readonly #files = new KeptFiles();
  readonly #filesGiven: Promise<unknown>;
  #session!: Session;
  #ready!: Promise<KernelInfo>;
  #canInterrupt = true;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #isRunningCode = false;
  #isDisposed = false;
  #arraysSent = 0;

  /** Starts loading. Calls may be made at once, and wait until the kernel is ready. */
  constructor(options: PythonOptions = {}) {
    this.#options = options;
    const given = Object.entries(options.files ?? {}).map(async ([path, contents]) => {
      this.#files.apply({ path: absolutePath(path), kind: "file", data: await bytesOf(contents) });
    });
    this.#filesGiven = Promise.all(given);
    this.#start();
  }

  /** Rejects if the kernel cannot start. */
  get ready(): Promise<KernelInfo> {
    return this.#ready;
  }

  /** Whether the kernel has died, failed to start or been disposed of. `restart` mends the first two. */
  get hasEnded(): boolean {
    return this.#session.ending !== undefined;
  }

  /** Runs code as a notebook's cell. An exception in it rejects with a `PythonError`. */
  async run(code: string, options: RunOptions = {}): Promise<RunResult> {
    const { signal, variables, onOutput = this.#options.onOutput, onInput = this.#options.onInput } = options;
    if (typeof code !== "string") throw new TypeError("run needs code, as a string");
    const setVariables = variables && this.#setter(variables);
    const transcript = new Transcript();
    // A listener that throws stops the code, and its error is the run's.
    const failure = new AbortController();
    const stop = () => this.interrupt();
    let isOver = false;
    const hear = async (session: Session, message: Message) => {
      if (message.type === "input_request") {
        const value = (await onInput?.(message.prompt, message.password)) ?? null;
        if (!isOver) session.post({ type: "input_reply", value });
      } else if (message.type === "output") {
        const output: Output = { type: message.msg_type, ...message.content };
        transcript.add(output);
        onOutput?.(output);
      }
    };
    return this.#inTurn(async (session) => {
      signal?.throwIfAborted();
      await setVariables?.(session);
      signal?.throwIfAborted();
      for (const each of [signal, failure.signal]) each?.addEventListener("abort", stop);
      this.#isRunningCode = true;
      try {
        const listen = (message: Message) => hear(session, message).catch((error) => failure.abort(error));
        const reply = await this.#request(session, { type: "execute", code }, listen);
        if (reply.status === "ok") return transcript.result();
        const { ename = "SystemExit", evalue = String(reply.exit_code), traceback = [] } = transcript.error ?? {};
        throw new PythonError(ename, evalue, traceback.join("\n"));
      } finally {
        isOver = true;
        if (session === this.#session) this.#isRunningCode = false;
        for (const each of [signal, failure.signal]) each?.removeEventListener("abort", stop);
        for (const each of [signal, failure.signal]) each?.throwIfAborted();
      }
    });
  }

  /** Sets a global. A typed array, or `{data, shape}`, becomes a `numpy` array. The value is copied at once. */
  async set(name: string, value: Value): Promise<void> {
    await this.#inTurn(this.#setter({ [name]: value }));
  }

  /** The value of an expression, such as a global's name. An array comes as `{data, shape, dtype}`. */
  get<Result = Value>(expression: string): Promise<Result> {
    const files = new Map<string, Uint8Array | Blob>();
    const collect = ({ changes = [] }: Message) => {
      for (const { path, data } of changes) files.set(path, data);
    };
    return this.#inTurn(async (session) => {
      const { value } = await this.#query(session, { type: "get_value", code: String(expression) }, collect);
      return unpack(value, await withoutBlobs<Uint8Array>(files)) as Result;
    });
  }

  /** Makes the folders above the file too. */
  async writeFile(path: string, contents: FileContents): Promise<void> {
    const [whole, bytes] = [absolutePath(path), bytesOf(contents)];
    // The failure is reported in its turn.
    bytes.catch(() => {});
    await this.#inTurn(async (session) => this.#change(session, { path: whole, kind: "file", data: await bytes }));
  }

  async readFile(path: string): Promise<Uint8Array> {
    return this.get(`__import__("io").FileIO(${JSON.stringify(absolutePath(path))}).readall()`);
  }

  /** Removes a file, or a folder with all that it holds. */
  async removeFile(path: string): Promise<void> {
    const whole = absolutePath(path);
    await this.#inTurn(async (session) => this.#change(session, { path: whole, kind: "removed" }));
  }

  /** What could follow in `code` at `cursor`, which counts code points. */
  async complete(code: string, cursor = [...code].length): Promise<Completions> {
    const { matches, start, end } = await this.#inTurn((s) => this.#query(s, { type: "complete", code, cursor }));
    return { matches, start, end };
  }

  /** Describes the name at `cursor`, or the function whose arguments hold it. */
  async inspect(
    code: string,
    cursor = [...code].length,
  ): Promise<{ found: boolean; name?: string; signature?: string; doc?: string }> {
    const { found, name, signature, doc } = await this.#inTurn((s) =>
      this.#query(s, { type: "inspect", code, cursor }),
    );
    return { found, name, signature, doc };
  }

  /** Raises `KeyboardInterrupt` in the running code. Where that cannot be done, it restarts the kernel. */
  interrupt(): void {
    if (!this.#isRunningCode) return;
    if (this.#canInterrupt) this.#session.interrupt();
    else this.restart().catch(() => {});
  }

  /** Starts afresh, with the same files and no variables. Calls that have not finished reject. */
  async restart(): Promise<void> {
    if (this.#isDisposed) throw this.#session.ending;
    this.#session.end(new Error("Python was restarted"));
    this.#start();
    await this.#ready;
  }

  /** Ends the worker and frees its memory. */
  dispose(): void {
    this.#isDisposed = true;
    this.#session.end(new Error("Python was disposed of"));
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #start(): void {
    const { device, gpus, siteUrl, onProgress } = this.#options;
    const urls = locateKernel(this.#options);
    const session = (this.#session = new Session(urls));
    this.#isRunningCode = false;
    this.#ready = this.#filesGiven.then(async () => {
      const [files, site] = [await this.#files.all(), siteUrl && absolute(siteUrl)];
      const start = { type: "start", device, gpus, urls, files, site, stopFlag: session.stopFlag };
      const ready = await session.request(start, ({ loaded, total }) => total && onProgress?.(loaded, total));
      const canInterrupt = (this.#canInterrupt = ready.can_wait || Boolean(session.stopFlag));
      return { backend: ready.backend, description: ready.description, note: ready.note ?? undefined, canInterrupt };
    });
    this.#lastTurn = this.#ready.catch((error) => session.end(error));
  }

  #inTurn<Result>(job: (session: Session) => Promise<Result>): Promise<Result> {
    const session = this.#session;
    const turn = this.#lastTurn.then(() => (session.ending ? Promise.reject(session.ending) : job(session)));
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  #request(session: Session, request: Message, hear?: (message: Message) => void): Promise<Message> {
    return session.request(request, (message) => {
      hear?.(message);
      for (const change of (message.changes ?? []) as FileChange[]) {
        if (!change.path.startsWith(`${HOME}/`)) continue;
        this.#files.apply(change);
        this.#options.onFileChange?.(change);
      }
    });
  }

  async #query(session: Session, request: Message, hear?: (message: Message) => void): Promise<Message> {
    const reply = await this.#request(session, request, hear);
    if (reply.status !== "error") return reply;
    const [type, ...detail] = reply.message.split(": ");
    throw new PythonError(type, detail.join(": "));
  }

  #change(session: Session, change: FileChange): void {
    this.#files.apply(change);
    session.post({ type: "files", changes: [change] });
  }

  /** Packs the values now, and gives the job that sets them. */
  #setter(variables: Record<string, Value>): (session: Session) => Promise<void> {
    const changes: FileChange[] = [];
    const keep = (data: Uint8Array) => {
      const path = `${EXCHANGE}/given-${this.#arraysSent++}`;
      changes.push({ path, kind: "file", data });
      return path;
    };
    const values = ["dict", Object.entries(variables).map(([name, value]) => [name, pack(value, keep)])];
    return async (session) => {
      session.post({ type: "files", changes });
      await this.#query(session, { type: "set_values", values }).finally(() => {
        session.post({ type: "files", changes: [{ path: EXCHANGE, kind: "removed" }] });
      });
    };
  }
}
