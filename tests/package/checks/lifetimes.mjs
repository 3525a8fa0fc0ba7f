// What frees tensors, and saving.

import * as gb from "gradbook";
import { fails, near, same } from "./expect.mjs";

const { losses, nn, optim, scope, tensor } = gb;

/** Tensors that earlier checks left behind may be collected at any time, so the count may only fall. */
async function leavesNothing(work) {
  const before = gb.memory().tensors;
  await work();
  same(Math.max(0, gb.memory().tensors - before), 0);
}

const network = () => new nn.Sequential(new nn.Linear(2, 3), new nn.BatchNorm(3), nn.relu, new nn.Linear(3, 1));
const train = (model, optimizer) =>
  optimizer.step(() =>
    losses.meanSquaredError(
      model.forward(
        tensor([
          [1, 2],
          [3, 5],
        ]),
      ),
      [[1], [0]],
    ),
  );

export default {
  async "a scope frees what it neither returns nor keeps"() {
    let [lost, kept] = [];
    const { list, map } = scope(() => {
      [lost, kept] = [tensor(1), tensor(2).keep()];
      return scope(() => ({ list: [lost.add(kept)], map: new Map([[0, kept.neg()]]) }));
    });
    same([await list[0].item(), await map.get(0).item(), await kept.item()], [3, -2, 2]);
    await fails(() => lost.add(1), /was disposed/);
    kept[Symbol.dispose]();
    kept.dispose();
    same(kept.isDisposed, true);
  },

  async "no function leaks, whether it succeeds or fails"() {
    const x = tensor(
      [
        [1, 2],
        [3, 4],
      ],
      undefined,
      "int32",
    );
    await leavesNothing(async () => {
      const model = network();
      const optimizer = new optim.Adam(model, { clipNorm: 1 });
      await train(model, optimizer).item();
      gb.restore(await gb.save({ model, optimizer }), { model, optimizer });
      gb.dispose([
        model,
        optimizer,
        x.div(2),
        x.mean(),
        x.topk(),
        x.split(2),
        x.silu(),
        await gb.booleanMask(x, x),
        await gb.nonzero(x),
      ]);
      await Promise.all([x.data("float32"), gb.evaluate(() => x.add(1).sum())]);
      await fails(() => scope(() => x.add(1).reshape([3])), /reshape/);
    });
  },

  async "a step's loss stays readable and usable after later steps"() {
    const w = gb.variable(1);
    const optimizer = new optim.SGD(w, { learningRate: 0.25 });
    const history = [];
    await leavesNothing(async () => {
      for (let step = 0; step < 3; step++) history.push(optimizer.step(() => w.square()));
      optimizer.dispose();
      same(await Promise.all(history.map((loss) => loss.item())), [1, 0.25, 0.0625]);
    });
    await near(gb.stack(history).sum(), 1.3125);
  },

  async "batches cover each row once, and free themselves"() {
    const [x, y] = [gb.range(0, 5), gb.range(0, 10, 2)];
    const seen = [];
    await leavesNothing(async () => {
      for (const batch of gb.batches({ x, y }, { size: 2, shuffle: true })) {
        const rows = await batch.x.array();
        same(
          await batch.y.array(),
          rows.map((row) => 2 * row),
        );
        seen.push(rows);
      }
      for (const batch of gb.batches({ x }, { shuffle: true })) if (batch.x.size === 5) break;
    });
    same(
      [seen.map((rows) => rows.length), seen.flat().sort()],
      [
        [2, 2, 1],
        [0, 1, 2, 3, 4],
      ],
    );
    same([...gb.batches({ x }, { size: 2, dropLast: true })].length, 2);
  },

  async "training resumes exactly from a file"() {
    const [first, second] = [3, 0].map((epoch) => {
      const model = network();
      return { model, optimizer: new optim.Adam(model, { learningRate: 0.1 }), epoch };
    });
    train(first.model, first.optimizer);
    const saving = gb.save(first);
    train(first.model, first.optimizer);
    gb.restore(await saving, second);
    train(second.model, second.optimizer);
    same([second.epoch, second.optimizer.state.steps], [3, 2]);
    for (const [name, value] of Object.entries(first.model.state())) await near(second.model.state()[name], value);
    same(gb.load(await saving)["model.layers.3.weight"].shape, [1, 3]);
  },

  async "a file that does not fit changes nothing"() {
    const model = new nn.Linear(1, 1);
    const file = await gb.save({ weight: gb.zeros([1, 1]), bias: gb.ones([2]) });
    const before = await model.weight.item();
    await fails(() => gb.restore(file, model), /"bias" has shape \[2\] in the file, and \[1\] here/);
    await fails(() => gb.restore(file, { model }), /the file has no "model.weight"/);
    await fails(() => gb.restore(file, new nn.Linear(1, 1, { bias: false })), /no place for the file's "bias"/);
    await fails(() => gb.restore(file.subarray(0, -1), model), /^RangeError: .*safetensors/);
    same(await model.weight.item(), before);
  },
};
