// Operators that read their operands. On a GPU that means waiting, so these are awaited.

import { stack } from "./arrange.js";
import { withHost } from "./call.js";
import { engine } from "./engine.js";
import * as ops from "./generated/ops.js";
import { dispose, scope } from "./scope.js";
import { Tensor } from "./tensor.js";

/** @internal The same elements on the host, or else on the device. */
export function moved(x: Tensor, toHost: boolean): Tensor {
  return new Tensor(engine().moveTo(x.handle, toHost));
}

/** @internal Runs `work` on copies of the tensors that can be read without waiting. */
export async function withHostCopies<Result>(
  tensors: readonly Tensor[],
  work: (copies: Tensor[]) => Result,
): Promise<Result> {
  const copies = scope(() => tensors.map((x) => moved(x, true))).map((copy) => copy.keep());
  try {
    // The caller's scope ends first, as it must on a GPU.
    await undefined;
    // Others may ask for transfers meanwhile, and `work` could not wait for those either.
    for (let waiting = engine().settle(); waiting; waiting = engine().settle()) await waiting;
    return scope(() => withHost(() => work(copies)));
  } finally {
    dispose(copies);
  }
}

/**
 * Calls an operator that reads its operands, such as `ops.inverse`, on the CPU, and moves its results to the device.
 * Called directly, such an operator works only where the device is the CPU. No gradient flows through this.
 */
export function onHost<Given extends unknown[], Result extends Tensor | Tensor[]>(
  operator: (...given: Given) => Result,
  ...given: Given
): Promise<Result> {
  return withHostCopies(
    given.filter((part) => part instanceof Tensor),
    (copies) => {
      let next = 0;
      const result = operator(...(given.map((part) => (part instanceof Tensor ? copies[next++] : part)) as Given));
      return (Array.isArray(result) ? result.map((part) => moved(part, false)) : moved(result, false)) as Result;
    },
  );
}

/** The int32 coordinates of the elements that are not zero, as `[count, x.rank]`. */
export function nonzero(x: Tensor): Promise<Tensor> {
  return onHost((copy: Tensor) => stack(ops.nonzero(copy), 1).cast("int32"), x);
}

/** The parts of `x` where `mask`, which has the shape of its leading axes, is true. */
export async function booleanMask(x: Tensor, mask: Tensor): Promise<Tensor> {
  if (String(mask.shape) !== String(x.shape.slice(0, mask.rank))) {
    throw new RangeError(`booleanMask: a mask of shape [${mask.shape}] does not fit shape [${x.shape}]`);
  }
  const rows = x.reshape([mask.size, ...x.shape.slice(mask.rank)]).keep();
  try {
    const chosen = await onHost((copy: Tensor) => ops.nonzero(copy.flatten())[0], mask);
    const result = rows.gather(chosen);
    chosen.dispose();
    return result;
  } finally {
    rows.dispose();
  }
}
