// Making, combining and reading tensors.

import * as gb from "gradbook";
import { fails, near, same } from "./expect.mjs";

const { tensor } = gb;
const grid = () =>
  tensor([
    [1, 2, 3],
    [4, 5, 6],
  ]);

export default {
  async "values keep their dtype and shape"() {
    const made = [
      tensor(1),
      tensor([true]),
      tensor([1n]),
      tensor(Uint8ClampedArray.of(1)),
      tensor([Int32Array.of(1, 2)]),
      tensor([]),
    ];
    same(
      made.map(String),
      ["float32, []", "bool, [1]", "int64, [1]", "uint8, [1]", "int32, [1, 2]", "float32, [0]"].map(
        (text) => `Tensor(${text})`,
      ),
    );
    same([...(await tensor([2n ** 62n + 1n]).data("int64"))], [2n ** 62n + 1n]);
    same(await tensor([-3n]).array(), [-3]);
    same(await tensor(Float32Array.of(9, 1.5, -2.5, 9).subarray(1, 3), [2, 1], "int32").array(), [[1], [-2]]);
    same(await tensor([0.5, 2, 0], undefined, "bool").array(), [1, 1, 0]);
    same(await tensor([0.5, 2048], undefined, "float16").array(), [0.5, 2048]);
    same(await tensor(Float64Array.of(0.1)).mul(3).item(), 0.1 * 3);
    same(await gb.zeros([2, 0]).array(), [[], []]);
    same(await gb.range(5, 0, -2, "int32").array(), [5, 3, 1]);
    await near(gb.linspace(0, 1, 5), [0, 0.25, 0.5, 0.75, 1]);
    await near(gb.fromPixels({ data: Uint8ClampedArray.of(255, 0, 51, 9, 0, 255, 0, 9), width: 2, height: 1 }), [
      [[1, 0]],
      [[0, 1]],
      [[0.2, 0]],
    ]);
  },

  async "mixed dtypes are promoted"() {
    const [whole, bytes] = [tensor([1, 2], undefined, "int32"), tensor(Uint8Array.of(200, 100))];
    same(
      [whole.add(1), whole.add(0.5), whole.mul(tensor([1, 1])), whole.greater(1)].map((x) => x.dtype),
      ["int32", "float32", "float32", "bool"],
    );
    same(await whole.div(2).array(), [0.5, 1]);
    same(
      [await bytes.sum().item(), await bytes.less(300).array(), await bytes.add(-201).array()],
      [300, [1, 1], [-1, -101]],
    );
    same([await whole.greater(1).mean().item(), await whole.greater(0).sum().item()], [0.5, 2]);
    same(await gb.where(whole.greater(1), whole, 0.5).array(), [0.5, 2]);
    same(await gb.concat([whole, [0.5]]).array(), [1, 2, 0.5]);
  },

  async "reductions and products"() {
    const x = grid();
    same(await Promise.all([x.sum(0), x.max(-1, true), x.argMax(), x.argMin(1), x.cumsum(1)].map((y) => y.array())), [
      [5, 7, 9],
      [[3], [6]],
      5,
      [0, 0],
      [
        [1, 3, 6],
        [4, 9, 15],
      ],
    ]);
    await near(x.matMul(x, false, true), [
      [14, 32],
      [32, 77],
    ]);
    await near(gb.einsum("ij,ij->i", x, x), [14, 77]);
    await near(x.variance(1), [2 / 3, 2 / 3]);
    await near(tensor([0, Math.log(3)]).softmax(), [0.25, 0.75]);
    const { values, indices } = tensor([3, 9, 5]).topk(2);
    same(
      [await values.array(), await indices.array()],
      [
        [9, 5],
        [1, 2],
      ],
    );
  },

  async "parts and joins"() {
    const x = grid();
    const parts = [
      x.get(-1),
      x.get(null, [null, null, -2]),
      x.slice([0, 1], [1]),
      x.gather([2, 0], 1),
      x.reverse(0),
      x.split([1, 2], 1)[1],
    ];
    same(await Promise.all(parts.map((y) => y.array())), [
      [4, 5, 6],
      [
        [3, 1],
        [6, 4],
      ],
      [[2, 3]],
      [
        [3, 1],
        [6, 4],
      ],
      [
        [4, 5, 6],
        [1, 2, 3],
      ],
      [
        [2, 3],
        [5, 6],
      ],
    ]);
    await near(gb.stack(x.unstack(1)), x.transpose());
    same(
      [
        x.expandDims(-1).shape,
        x.expandDims(1).squeeze().shape,
        x.pad([
          [1, 0],
          [0, 2],
        ]).shape,
      ],
      [
        [2, 3, 1],
        [2, 3],
        [3, 5],
      ],
    );
    same(await (await gb.nonzero(x.greater(4))).array(), [
      [1, 1],
      [1, 2],
    ]);
    same(await (await gb.booleanMask(x, tensor([false, true]))).array(), [[4, 5, 6]]);
  },

  async "a seed gives the same draws on every device"() {
    gb.setSeed(7);
    await near(gb.randomUniform([3]), [0.99511037, 0.92961568, 0.28639907], 1e-7);
    same((await gb.permutation(5).array()).sort(), [0, 1, 2, 3, 4]);
  },

  async "bad input is an error that names the cause"() {
    const x = grid();
    await fails(() => x.matMul(x), /^RangeError: matmul: .*\(2, 3\)/);
    await fails(() => x.add("1"), /^TypeError: .* must be a number, not "1"/);
    await fails(
      () => x.reshape([1.5, 4]),
      /^TypeError: reshape: sizes must be an array of whole numbers, not \[1.5, 4\]/,
    );
    await fails(() => x.cast("float"), /^TypeError: cast: "float" is not a dtype/);
    await fails(() => x.item(), /^RangeError: item: .*\[2, 3\]/);
    await fails(() => x.get(2), /^RangeError: index 2 is out of bounds/);
    await fails(() => x.slice(1, 2), /^RangeError: slice/);
    await fails(() => x.gather([2]), /^RangeError: gather: 2 is not a whole number from 0 to 1/);
    await fails(() => tensor([[1], [2, 3]]), /^RangeError: tensor: the arrays are uneven/);
    await fails(() => tensor([1, 2], [3]), /^RangeError: tensor: 2 values do not fill shape \[3\]/);
    await fails(() => gb.zeros([2 ** 20, 2 ** 20]), /^RangeError: .*too large/);
    await fails(() => gb.zeros([2 ** 32 + 1]), /^RangeError: .*too large/);
    await fails(() => new gb.optim.SGD(gb.variable(1), { lr: 1 }), /^TypeError: SGD: there is no option "lr"/);
    same(await x.sum().item(), 21);
  },
};
