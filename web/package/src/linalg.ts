// Linear algebra on the last two axes. It runs on the CPU, and so is awaited.

import * as ops from "./generated/full-ops.js";
import { onHost } from "./host.js";
import type { Tensor } from "./tensor.js";

export function inverse(a: Tensor): Promise<Tensor> {
  return onHost(ops.inverse, a);
}

export function determinant(a: Tensor): Promise<Tensor> {
  return onHost(ops.determinant, a);
}

/** The matrix `x` such that `a x = b`. */
export function solve(a: Tensor, b: Tensor): Promise<Tensor> {
  return onHost(ops.solve, a, b);
}

/** The lower factor. */
export function cholesky(a: Tensor): Promise<Tensor> {
  return onHost(ops.cholesky, a);
}

/** With `complete`, `q` is square. */
export async function qr(a: Tensor, complete = false): Promise<{ q: Tensor; r: Tensor }> {
  const [q, r] = await onHost(ops.qr, a, complete);
  return { q, r };
}

/** The singular values `s` fall, and `vt` is V transposed. With `complete`, `u` and `vt` are square. */
export async function svd(a: Tensor, complete = false): Promise<{ u: Tensor; s: Tensor; vt: Tensor }> {
  const [u, s, vt] = await onHost(ops.svd, a, complete);
  return { u, s, vt };
}

/** The rising eigenvalues of a symmetric matrix, and its eigenvectors as columns. */
export async function eigh(a: Tensor): Promise<{ values: Tensor; vectors: Tensor }> {
  const [values, vectors] = await onHost(ops.eigh, a);
  return { values, vectors };
}
