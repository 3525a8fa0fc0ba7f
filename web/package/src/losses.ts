// Losses. Each takes the prediction first.

import { checkPositions } from "./arrange.js";
import { type TensorLike, asTensor } from "./create.js";
import * as ops from "./generated/ops.js";
import { describe, withDefaults } from "./options.js";
import { scope } from "./scope.js";
import { Tensor } from "./tensor.js";

export interface LossOptions {
  /** By default, the mean. */
  reduction?: "mean" | "sum" | "none";
  /** Multiplies each loss before the reduction, as a mask of padding does. */
  weights?: TensorLike;
}

type Rule = (predictions: Tensor, targets: Tensor) => Tensor;

function reduced(name: string, predictions: Tensor, targets: TensorLike, options: LossOptions, rule: Rule): Tensor {
  const { reduction, weights } = withDefaults(name, options, { reduction: "mean", weights: null });
  if (!(predictions instanceof Tensor))
    throw new TypeError(`${name}: the predictions must be a tensor, not ${describe(predictions)}`);
  return scope(() => {
    const plain = rule(predictions, asTensor(targets));
    const each = weights === null ? plain : plain.mul(asTensor(weights).broadcastTo(plain.shape));
    if (reduction === "mean") return each.mean();
    if (reduction === "sum") return each.sum();
    if (reduction === "none") return each;
    throw new RangeError(`${name}: reduction must be "mean", "sum" or "none", not ${describe(reduction)}`);
  });
}

/** Targets must have the predictions' shape, since `[n, 1]` against `[n]` would broadcast to a wrong loss unnoticed. */
function elementwise(name: string, predictions: Tensor, targets: TensorLike, options: LossOptions, rule: Rule): Tensor {
  return reduced(name, predictions, targets, options, (_, wanted) => {
    if (wanted.rank > 0 && String(wanted.shape) !== String(predictions.shape)) {
      throw new RangeError(
        `${name}: the predictions have shape [${predictions.shape}], and the targets [${wanted.shape}]`,
      );
    }
    return rule(predictions, wanted.cast(predictions.dtype));
  });
}

/**
 * The cross-entropy of `softmax(logits)` over the last axis. `targets` is a label for each line, or probabilities
 * in the logits' shape.
 */
export function crossEntropy(logits: Tensor, targets: TensorLike, options: LossOptions = {}): Tensor {
  return reduced("crossEntropy", logits, targets, options, (_, wanted) => {
    const lines = logits.shape.slice(0, -1);
    if (String(wanted.shape) === String(lines)) {
      checkPositions("crossEntropy", targets, logits.shape[lines.length]);
      return ops.softmaxCrossEntropy(logits, wanted, -1).reshape(lines);
    }
    if (String(wanted.shape) === String(logits.shape)) return logits.logSoftmax().mul(wanted).sum(-1).neg();
    throw new RangeError(
      `crossEntropy: logits of shape [${logits.shape}] need labels of shape [${lines}], or probabilities of their own ` +
        `shape, not [${wanted.shape}]`,
    );
  });
}

/** The cross-entropy of `sigmoid(logits)` with targets from 0 to 1. */
export function binaryCrossEntropy(logits: Tensor, targets: TensorLike, options: LossOptions = {}): Tensor {
  return elementwise("binaryCrossEntropy", logits, targets, options, (x, y) => ops.sigmoidCrossEntropy(x, y, null));
}

export function meanSquaredError(predictions: Tensor, targets: TensorLike, options: LossOptions = {}): Tensor {
  return elementwise("meanSquaredError", predictions, targets, options, (x, y) => x.sub(y).square());
}

export function meanAbsoluteError(predictions: Tensor, targets: TensorLike, options: LossOptions = {}): Tensor {
  return elementwise("meanAbsoluteError", predictions, targets, options, (x, y) => x.sub(y).abs());
}

/** Half the squared error within `delta` of the target, which is 1 by default, and linear beyond. */
export function huber(
  predictions: Tensor,
  targets: TensorLike,
  options: LossOptions & { delta?: number } = {},
): Tensor {
  const { delta = 1, ...rest } = options;
  if (!(delta > 0)) throw new RangeError(`huber: delta must be more than 0, not ${describe(delta)}`);
  return elementwise("huber", predictions, targets, rest, (x, y) => ops.huber(x, y, delta).mul(delta));
}
