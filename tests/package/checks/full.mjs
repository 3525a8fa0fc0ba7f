// What `gradbook/full` adds.

import * as gb from "gradbook/full";
import { fails, near } from "./expect.mjs";

const { linalg, tensor } = gb;

export default {
  async "linear algebra"() {
    const a = tensor([[4, 2], [2, 2]]).mul(1);
    await near(await linalg.inverse(a), [[0.5, -0.5], [-0.5, 1]]);
    await near(await linalg.cholesky(a), [[2, 0], [1, 1]]);
    await near((await linalg.solve(a, tensor([[6], [4]]))).add(await linalg.determinant(a)), [[5], [5]]);
    const { u, s, vt } = await linalg.svd(a);
    await near(u.mul(s).matMul(vt), a);
    await fails(() => linalg.inverse(gb.zeros([2, 2])), /singular/i);
  },
};
