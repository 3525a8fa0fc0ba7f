// Saving and loading, as safetensors.

import { scalar } from "./create.js";
import { engine } from "./engine.js";
import { moved, withHostCopies } from "./host.js";
import { Module } from "./nn/module.js";
import { Optimizer } from "./optimizer.js";
import { describe, isPlainObject } from "./options.js";
import { scope } from "./scope.js";
import type { Bytes } from "./stored.js";
import { Tensor } from "./tensor.js";
import { Variable } from "./variable.js";

/** The names on the way to a tensor or number, joined by dots, are its name in the file. */
export type Saveable =
  | Module
  | Optimizer
  | { readonly [name: string]: Saveable | Tensor | number }
  | readonly (Saveable | Tensor | number)[];
export type FileBytes = Uint8Array | ArrayBuffer;

interface Leaf {
  value: Tensor | number;
  /** Puts another number in its place. */
  set(value: number): void;
}

function leaves(owner: string, part: unknown, prefix = "", found = new Map<string, Leaf>()): Map<string, Leaf> {
  const holder = part instanceof Module ? part.state() : part instanceof Optimizer ? part.state : part;
  if (!Array.isArray(holder) && !isPlainObject(holder)) {
    const place = prefix ? `"${prefix.slice(0, -1)}" is ${describe(part)}` : `got ${describe(part)}`;
    throw new TypeError(
      `${owner}: takes modules, optimizers, and objects of them, of tensors and of numbers, but ${place}`,
    );
  }
  for (const [key, value] of Object.entries(holder)) {
    const name = prefix + key;
    if (!(value instanceof Tensor) && typeof value !== "number") leaves(owner, value, `${name}.`, found);
    else if (found.has(name) || name === "__metadata__") throw new RangeError(`${owner}: the name "${name}" is taken`);
    else found.set(name, { value, set: (number) => void Object.assign(holder, { [key]: number }) });
  }
  return found;
}

/** @internal */
export function bytesOf(owner: string, file: FileBytes): Uint8Array {
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  throw new TypeError(`${owner}: needs a file's bytes, as a Uint8Array or an ArrayBuffer, not ${describe(file)}`);
}

/** The file's tensors, on the host. */
function parse(owner: string, file: FileBytes): Map<string, Tensor> {
  return new Map(
    engine()
      .parseSafetensors(bytesOf(owner, file))
      .map(([name, handle]) => [name, new Tensor(handle)]),
  );
}

/** A safetensors file of the values as they are now. Numbers are stored as float64. */
export async function save(saved: Saveable): Promise<Uint8Array<ArrayBuffer>> {
  const found = leaves("save", saved);
  const write = (copies: Tensor[]): Bytes =>
    engine().writeSafetensors(
      [...found.keys()],
      Uint32Array.from(copies, (copy) => copy.handle),
    );
  const asTensor = ({ value }: Leaf): Tensor => (typeof value === "number" ? scalar(value, "float64") : value);
  return scope(() => ({ writing: withHostCopies([...found.values()].map(asTensor), write) })).writing;
}

/** The tensors of a safetensors file, by name. bfloat16 becomes float32. */
export function load(file: FileBytes): Record<string, Tensor> {
  return scope(() =>
    Object.fromEntries([...parse("load", file)].map(([name, stored]) => [name, moved(stored, false)])),
  );
}

/**
 * Gives the variables and numbers in `target` their values from a file. It changes nothing unless all of them fit.
 * The file may have more top-level entries than a plain object asks for.
 */
export function restore(file: FileBytes, target: Saveable): void {
  const wanted = leaves("restore", target);
  const isAskedFor = (name: string): boolean =>
    !isPlainObject(target) || Object.keys(target).some((key) => name.startsWith(`${key}.`));
  scope(() => {
    const stored = parse("restore", file);
    for (const [name, { value }] of wanted) {
      const found = stored.get(name);
      const shape = typeof value === "number" ? [] : value.shape;
      if (value instanceof Tensor && !(value instanceof Variable))
        throw new TypeError(`restore: "${name}" is not a variable`);
      if (!found)
        throw new RangeError(
          `restore: the file has no "${name}". It begins with ${[...stored.keys()].slice(0, 3).join(", ")}`,
        );
      if (typeof value === "number" && found.dtype !== "float64")
        throw new TypeError(`restore: "${name}" was not saved as a number`);
      if (String(found.shape) !== String(shape)) {
        throw new RangeError(`restore: "${name}" has shape [${found.shape}] in the file, and [${shape}] here`);
      }
    }
    const extra = [...stored.keys()].find((name) => !wanted.has(name) && isAskedFor(name));
    if (extra !== undefined) throw new RangeError(`restore: there is no place for the file's "${extra}"`);
    for (const [name, { value, set }] of wanted) {
      const found = stored.get(name)!;
      if (value instanceof Variable) value.assign(found);
      else set(new Float64Array((found.read() as Bytes).buffer)[0]);
    }
  });
}
