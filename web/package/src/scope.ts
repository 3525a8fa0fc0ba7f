// Scopes, which free the tensors that a function makes and does not return.

import { describe, isPlainObject } from "./options.js";
import { Stored } from "./stored.js";
import type { Tensor } from "./tensor.js";

/** The tensors that the innermost scope has made. */
let made: Stored[] | undefined;

/** @internal */
export function currentScope(): Stored[] | undefined {
  return made;
}

function handOver(result: unknown, from: Stored[], seen?: Set<unknown>): void {
  if (result instanceof Stored) {
    if (result.owner === from) result.belongTo(made);
  } else if (typeof result === "object" && result !== null && !ArrayBuffer.isView(result) && !seen?.has(result)) {
    seen = (seen ?? new Set()).add(result);
    const isCollection = result instanceof Map || result instanceof Set;
    for (const part of isCollection ? result.values() : Object.values(result)) handOver(part, from, seen);
  }
}

/**
 * Runs `work`, and then frees every tensor that it made, except those that it returns, in whatever arrays or
 * objects, or calls `keep()` on. `work` cannot be asynchronous.
 */
export function scope<Result>(work: () => Result): Result {
  if (typeof work !== "function") throw new TypeError(`scope: needs a function, not ${describe(work)}`);
  const [outer, own] = [made, (made = [] as Stored[])];
  try {
    const result = work();
    if (result instanceof Promise) {
      // It will fail when it goes on, since its tensors are gone, and this error is the one that explains why.
      result.catch(() => {});
      throw new TypeError("a scope or step cannot be asynchronous: return the tensors, and await their values outside");
    }
    made = outer;
    handOver(result, own);
    return result;
  } finally {
    made = outer;
    for (const tensor of own) if (tensor.owner === own) tensor.dispose();
  }
}

/** The one number that `work` computes, with every tensor freed. */
export async function evaluate(work: () => Tensor): Promise<number> {
  return scope(() => ({ reading: work().item() })).reading;
}

/** Disposes a tensor, module or optimizer, or all those in arrays, plain objects and the values of maps. */
export function dispose(held: unknown): void {
  if (Array.isArray(held) || isPlainObject(held)) Object.values(held).forEach((part) => dispose(part));
  else if (held instanceof Map) held.forEach((part) => dispose(part));
  else (held as { dispose?: () => void } | null | undefined)?.dispose?.();
}
