// Layers that slide a window over `[batch, channels, ...]`: convolutions and pooling.

import * as ops from "../generated/ops.js";
import { checkCount, withDefaults } from "../options.js";
import type { Tensor } from "../tensor.js";
import type { Variable } from "../variable.js";
import { filled, glorot } from "./initial.js";
import { Module } from "./module.js";

/** One size for all axes, or one for each. */
export type Sizes = number | readonly number[];

export interface ConvOptions {
  stride?: Sizes;
  /** Zeros at both ends of each axis. `"same"` is half of an odd window, and `"valid"`, the default, is none. */
  padding?: Sizes | "same" | "valid";
  dilation?: Sizes;
  groups?: number;
  bias?: boolean;
}

export interface PoolOptions {
  /** By default, the window's size. */
  stride?: Sizes;
  padding?: Sizes;
}

function perAxis(owner: string, name: string, sizes: Sizes, axes: number, least = 1): number[] {
  const each = Array.isArray(sizes) ? (sizes as number[]) : Array<number>(axes).fill(sizes as number);
  if (each.length !== axes) throw new RangeError(`${owner}: ${name} must have ${axes} sizes, not ${each.length}`);
  return each.map((size) => checkCount(owner, name, size, least));
}

abstract class Convolution extends Module {
  /** `[outputs, inputs / groups, ...window]`, or for a transposed one `[inputs, outputs / groups, ...window]` */
  weight: Variable;
  bias: Variable | null;
  protected readonly settings: [stride: number[], padding: number[], dilation: number[], groups: number];

  constructor(
    name: string,
    axes: number,
    channels: [number, number],
    outputs: number,
    size: Sizes,
    options: ConvOptions,
  ) {
    super();
    const given = withDefaults(name, options, { stride: 1, padding: 0, dilation: 1, groups: 1, bias: true });
    const window = perAxis(name, "kernelSize", size, axes);
    const dilation = perAxis(name, "dilation", given.dilation, axes);
    const groups = checkCount(name, "groups", given.groups);
    if (channels.some((count) => checkCount(name, "the channels", count) % groups)) {
      throw new RangeError(`${name}: ${channels.join(" and ")} channels do not both divide into ${groups} groups`);
    }
    const halves = window.map((side, axis) => ((side - 1) * dilation[axis]) / 2);
    if (given.padding === "same" && !halves.every(Number.isInteger)) {
      throw new RangeError(`${name}: padding "same" needs a window of odd size`);
    }
    const padding = given.padding === "same" ? halves : given.padding === "valid" ? 0 : given.padding;
    this.settings = [
      perAxis(name, "stride", given.stride, axes),
      perAxis(name, "padding", padding, axes, 0),
      dilation,
      groups,
    ];
    this.weight = glorot(name, [channels[0], channels[1] / groups, ...window]);
    this.bias = given.bias ? filled(name, outputs, 0) : null;
  }

  forward(x: Tensor): Tensor {
    return ops.convolution(x, this.weight, this.bias, ...this.settings);
  }
}

/** For `[batch, channels, length]`. */
export class Conv1d extends Convolution {
  constructor(inputs: number, outputs: number, kernelSize: Sizes, options: ConvOptions = {}) {
    super("Conv1d", 1, [outputs, inputs], outputs, kernelSize, options);
  }
}

/** For `[batch, channels, height, width]`. */
export class Conv2d extends Convolution {
  constructor(inputs: number, outputs: number, kernelSize: Sizes, options: ConvOptions = {}) {
    super("Conv2d", 2, [outputs, inputs], outputs, kernelSize, options);
  }
}

/** The transpose of `Conv2d`, which enlarges by its stride. */
export class ConvTranspose2d extends Convolution {
  constructor(inputs: number, outputs: number, kernelSize: Sizes, options: ConvOptions = {}) {
    super("ConvTranspose2d", 2, [inputs, outputs], outputs, kernelSize, options);
  }

  override forward(x: Tensor): Tensor {
    return ops.transposedConvolution(x, this.weight, this.bias, ...this.settings, [0, 0]);
  }
}

abstract class Pooling extends Module {
  readonly #settings: [kind: string, size: number[], stride: number[], padding: number[]];

  constructor(name: string, kind: string, size: Sizes, options: PoolOptions) {
    super();
    const { stride, padding } = withDefaults(name, options, { stride: size, padding: 0 });
    this.#settings = [
      kind,
      perAxis(name, "size", size, 2),
      perAxis(name, "stride", stride, 2),
      perAxis(name, "padding", padding, 2, 0),
    ];
  }

  forward(x: Tensor): Tensor {
    return ops.pooling(x, ...this.#settings, false);
  }
}

export class MaxPool2d extends Pooling {
  constructor(size: Sizes, options: PoolOptions = {}) {
    super("MaxPool2d", "max", size, options);
  }
}

/** Padding does not count in the average. */
export class AvgPool2d extends Pooling {
  constructor(size: Sizes, options: PoolOptions = {}) {
    super("AvgPool2d", "average", size, options);
  }
}
