// Scaled dot-product attention.

import { where } from "../arrange.js";
import { fill } from "../create.js";
import * as ops from "../generated/ops.js";
import { checkCount, checkWithin, withDefaults } from "../options.js";
import { scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import { Linear, dropout } from "./layers.js";
import { Module } from "./module.js";

export interface AttentionOptions {
  /** True where a query may see a key. It broadcasts to `[..., queries, keys]`. */
  mask?: Tensor;
  /** Whether a query sees no later key. The last query lines up with the last key. */
  causal?: boolean;
  /** The share of the weights that training drops. */
  dropout?: number;
}

/** Mixes `[..., keys, width]` values for each of `[..., queries, width]`. */
export function attention(query: Tensor, key: Tensor, value: Tensor, options: AttentionOptions = {}): Tensor {
  const { mask, causal, dropout: rate } = withDefaults("attention", options, { mask: null, causal: false, dropout: 0 });
  return scope(() => {
    let scores = query.matMul(key, false, true).mul(query.shape[query.rank - 1] ** -0.5);
    // Finite, so that a query that sees no key gives no NaN.
    const hidden = scores.dtype === "float16" ? -1e4 : -1e30;
    const [queries, keys] = scores.shape.slice(-2);
    if (causal)
      scores = scores.add(ops.triangle(fill([queries, keys], hidden, scores.dtype), 1 + keys - queries, true));
    if (mask) scores = where(mask, scores, hidden);
    return dropout(scores.softmax(), rate).matMul(value);
  });
}

/** Attention over `[batch, time, width]`, with projections before and after. */
export class MultiHeadAttention extends Module {
  query: Linear;
  key: Linear;
  value: Linear;
  output: Linear;
  readonly #heads: number;
  readonly #options: AttentionOptions;

  constructor(width: number, heads: number, options: { causal?: boolean; dropout?: number; bias?: boolean } = {}) {
    super();
    const { bias, ...rest } = withDefaults("MultiHeadAttention", options, { causal: false, dropout: 0, bias: true });
    checkWithin("MultiHeadAttention", "dropout", rest.dropout, 1);
    if (width % checkCount("MultiHeadAttention", "heads", heads)) {
      throw new RangeError(`MultiHeadAttention: a width of ${width} does not divide into ${heads} heads`);
    }
    [this.query, this.key, this.value, this.output] = Array.from(
      { length: 4 },
      () => new Linear(width, width, { bias }),
    );
    this.#heads = heads;
    this.#options = rest;
  }

  /**
   * `context` gives the keys and values, and is `x` by default. `mask` is true for the keys to see: `[batch, keys]`,
   * or `[batch, queries, keys]`, where the batch may have size 1.
   */
  forward(x: Tensor, options: { context?: Tensor; mask?: Tensor } = {}): Tensor {
    const { context, mask } = withDefaults("MultiHeadAttention", options, { context: x, mask: undefined });
    if (x.rank !== 3 || context.rank !== 3) throw new RangeError("MultiHeadAttention: needs [batch, time, width]");
    if (mask && mask.rank !== 2 && mask.rank !== 3)
      throw new RangeError("MultiHeadAttention: the mask needs 2 or 3 axes");
    return scope(() => {
      const byHead = (projection: Linear, source: Tensor): Tensor => {
        const [batch, time, width] = source.shape;
        return projection
          .forward(source)
          .reshape([batch, time, this.#heads, width / this.#heads])
          .transpose([0, 2, 1, 3]);
      };
      const spread = (mask?.rank === 2 ? mask.expandDims(1) : mask)?.expandDims(1);
      const [query, key, value] = [byHead(this.query, x), byHead(this.key, context), byHead(this.value, context)];
      const mixed = attention(query, key, value, { ...this.#options, mask: spread });
      return this.output.forward(mixed.transpose([0, 2, 1, 3]).reshape(x.shape));
    });
  }
}
