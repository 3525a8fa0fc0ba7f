// What `gradbook/full` adds.

import * as gb from "gradbook/full";
import { fails, near, same } from "./expect.mjs";
import { tableModel } from "./table_model.mjs";

const { linalg, tensor } = gb;

export default {
  async "linear algebra"() {
    const a = tensor([
      [4, 2],
      [2, 2],
    ]).mul(1);
    await near(await linalg.inverse(a), [
      [0.5, -0.5],
      [-0.5, 1],
    ]);
    await near(await linalg.cholesky(a), [
      [2, 0],
      [1, 1],
    ]);
    await near((await linalg.solve(a, tensor([[6], [4]]))).add(await linalg.determinant(a)), [[5], [5]]);
    const { u, s, vt } = await linalg.svd(a);
    await near(u.mul(s).matMul(vt), a);
    await fails(() => linalg.inverse(gb.zeros([2, 2])), /singular/i);
  },

  async "reads that overlap do not disturb each other"() {
    const invert = async (size) => {
      for (let turn = 0; turn < size; turn++) await gb.save({ turned: gb.eye(2).add(turn).transpose() });
      await near(await linalg.inverse(gb.eye(1).mul(size)), [[1 / size]]);
    };
    await Promise.all([1, 2, 4].map(invert));
  },

  async "an ONNX model runs, trains and saves as a module does"() {
    const file = tableModel(2, ["ids"], "rows");
    const [model, fresh] = [gb.loadOnnx(file), gb.loadOnnx(file.buffer)];
    same(model.inputs, [{ name: "ids", dtype: "int64" }]);
    await near(model.run({ ids: [1] }).rows, [[0, 1]]);
    new gb.optim.SGD(model, { learningRate: 1 }).step(() => model.forward([1, 1]).sum());
    gb.restore(await gb.save(model), fresh);
    await near(fresh.forward([0, 1]), [
      [1, 0],
      [-2, -1],
    ]);
    await fails(() => model.run({ id: [1] }), /takes ids, but was given id$/);
    await fails(() => gb.loadOnnx(file.subarray(0, 20)), /^RangeError: loadOnnx: .*cut short/);
    model.dispose();
    await fails(() => model.forward([0]), /disposed/);
  },
};
