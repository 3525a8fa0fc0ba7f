// What both entry points export.

export { type Index, concat, einsum, stack, where } from "./arrange.js";
export { type BatchOptions, batches } from "./batches.js";
export {
  type TensorLike,
  type TypedArray,
  type Values,
  eye,
  fill,
  fromPixels,
  linspace,
  oneHot,
  ones,
  onesLike,
  permutation,
  randomInt,
  randomNormal,
  randomUniform,
  range,
  scalar,
  tensor,
  zeros,
  zerosLike,
} from "./create.js";
export type { DType, NumberArray, TypedArrays } from "./dtype.js";
export { type FileBytes, type Saveable, load, restore, save } from "./files.js";
export { grad, gradients, isTraining, valueAndGrad, withTraining } from "./gradients.js";
export { booleanMask, nonzero, onHost } from "./host.js";
export * as losses from "./losses.js";
export * as nn from "./nn/index.js";
export * as optim from "./optim.js";
export { dispose, evaluate, scope } from "./scope.js";
export { type DeviceInfo, type InitOptions, type MemoryInfo, device, memory, nextTask, setSeed } from "./start.js";
export type { NestedArray } from "./stored.js";
export { type Axes, type Operand, type Shape, Tensor } from "./tensor.js";
export { Variable, variable } from "./variable.js";
