// The namespace `nn`.

import type { Tensor } from "../tensor.js";

export { type AttentionOptions, MultiHeadAttention, attention } from "./attention.js";
export { Dropout, Embedding, Flatten, Linear, dropout } from "./layers.js";
export { type Layer, Module, Sequential } from "./module.js";
export { BatchNorm, GroupNorm, LayerNorm, type NormOptions } from "./norms.js";
export { GRU, LSTM, type RecurrentOptions } from "./recurrent.js";
export {
  AvgPool2d,
  Conv1d,
  Conv2d,
  type ConvOptions,
  ConvTranspose2d,
  MaxPool2d,
  type PoolOptions,
  type Sizes,
} from "./windows.js";

// The common activations as functions, for `Sequential`.
export const relu = (x: Tensor): Tensor => x.relu();
export const gelu = (x: Tensor): Tensor => x.gelu();
export const silu = (x: Tensor): Tensor => x.silu();
export const sigmoid = (x: Tensor): Tensor => x.sigmoid();
export const tanh = (x: Tensor): Tensor => x.tanh();
