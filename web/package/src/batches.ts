// Walks a data set in batches.

import { permutation } from "./create.js";
import { checkCount, withDefaults } from "./options.js";
import { dispose, scope } from "./scope.js";
import { Tensor } from "./tensor.js";

export interface BatchOptions {
  /** 32 by default. */
  size?: number;
  shuffle?: boolean;
  /** Leaves out a last batch that would be smaller. */
  dropLast?: boolean;
}

/** One pass over the rows of some tensors. Each batch is freed when the loop moves on, or ends. */
export function* batches<Name extends string>(
  data: Record<Name, Tensor>,
  options: BatchOptions = {},
): Generator<Record<Name, Tensor>, void, undefined> {
  const { size, shuffle, dropLast } = withDefaults("batches", options, { size: 32, shuffle: false, dropLast: false });
  checkCount("batches", "size", size);
  const columns = Object.entries<Tensor>(data);
  if (columns.length === 0 || !columns.every(([, column]) => column instanceof Tensor && column.rank > 0)) {
    throw new TypeError("batches: needs an object of tensors that have rows, such as { images, labels }");
  }
  const rows = columns[0][1].shape[0];
  const odd = columns.find(([, column]) => column.shape[0] !== rows);
  if (odd) throw new RangeError(`batches: ${columns[0][0]} has ${rows} rows, and ${odd[0]} has ${odd[1].shape[0]}`);

  const order = shuffle ? permutation(rows).keep() : null;
  let batch: [string, Tensor][] = [];
  try {
    for (let start = 0; start + (dropLast ? size : 1) <= rows; start += size) {
      const part = (column: Tensor): Tensor => column.get([start, start + size]);
      batch = scope(() => columns.map(([name, column]) => [name, order ? column.gather(part(order)) : part(column)]));
      yield Object.fromEntries(batch.map(([name, column]) => [name, column.keep()])) as Record<Name, Tensor>;
      dispose(batch);
    }
  } finally {
    dispose([batch, order]);
  }
}
