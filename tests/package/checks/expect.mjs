// Assertions that work in a page as well as in Node.

import { Tensor } from "gradbook";

export function same(found, wanted) {
  const [a, b] = [found, wanted].map((value) =>
    JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${part}n` : part)),
  );
  if (a !== b) throw new Error(`expected ${b}, but got ${a}`);
}

/** Compares shapes, and elements to within `tolerance`. Either side may be a tensor, a number or nested arrays. */
export async function near(found, wanted, tolerance = 1e-5) {
  const [a, b] = await Promise.all([found, wanted].map((side) => (side instanceof Tensor ? side.array() : side)));
  const fits = (x, y) =>
    Array.isArray(y)
      ? Array.isArray(x) && x.length === y.length && y.every((part, position) => fits(x[position], part))
      : typeof x === "number" && Math.abs(x - y) <= tolerance * Math.max(1, Math.abs(y));
  if (!fits(a, b)) throw new Error(`expected about ${JSON.stringify(b)}, but got ${JSON.stringify(a)}`);
}

/** `pattern` is matched against the error's name and message. */
export async function fails(work, pattern) {
  try {
    await work();
  } catch (error) {
    if (pattern.test(String(error))) return;
    throw new Error(`expected ${pattern}, but got ${error}`, { cause: error });
  }
  throw new Error(`expected ${pattern} from ${work}`);
}
