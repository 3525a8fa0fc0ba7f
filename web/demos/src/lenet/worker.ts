// Trains LeNet on random batches, and tests it now and then.

import { type Tensor, dispose, losses, nn, optim, randomInt, scope, tensor } from "gradbook";
import type { CommonSettings, Tiles } from "../shell/messages.js";
import { train } from "../shell/trainer.js";
import { AREA, KINDS, SIDE, fetchFashion } from "./fashion.js";

export interface Settings extends CommonSettings {
  filters: number;
  batchSize: number;
  optimizer: "adam" | "sgd";
  /** The pad's pixels, from 0 to 255. */
  drawing: Uint8Array;
}

export interface View {
  filters: Tiles;
  maps: Tiles;
  chances: Float32Array;
  /** A row for each true kind, and a column for each guess. */
  confusion: Int32Array;
}

/** The test set is gone through after this many times its own cost, so that the pad stays quick. */
const TEST_GAP = 8;

const downloads = Promise.all(
  (["train-images", "train-labels", "t10k-images", "t10k-labels"] as const).map(fetchFashion),
);
// A failure is reported by the run that waits for them.
downloads.catch(() => {});

const pictures = (levels: Uint8Array): Tensor =>
  scope(() =>
    tensor(levels, [levels.length / AREA, 1, SIDE, SIDE])
      .cast("float32")
      .div(255),
  );

train<Settings, View>(async (first) => {
  let settings = first;
  const [trainLevels, trainKinds, testLevels, testKinds] = await downloads;
  const [images, labels, testImages] = [
    pictures(trainLevels),
    tensor(Int32Array.from(trainKinds)),
    pictures(testLevels),
  ];
  const firstLayer = new nn.Conv2d(1, settings.filters, 5, { padding: 2 });
  const model = new nn.Sequential(
    ...[firstLayer, nn.relu, new nn.MaxPool2d(2)],
    ...[new nn.Conv2d(settings.filters, 16, 5), nn.relu, new nn.MaxPool2d(2), new nn.Flatten()],
    ...[new nn.Linear(16 * 5 * 5, 120), nn.relu, new nn.Linear(120, 84), nn.relu, new nn.Linear(84, KINDS.length)],
  );
  const { learningRate } = settings;
  const optimizer =
    settings.optimizer === "adam"
      ? new optim.Adam(model, { learningRate })
      : new optim.SGD(model, { learningRate, momentum: 0.9 });
  const confusion = new Int32Array(KINDS.length ** 2);
  let nextTestAt = 0;
  let isTestStale = true;

  async function test(): Promise<void> {
    const started = performance.now();
    using guesses = scope(() => model.forward(testImages).argMax(-1));
    confusion.fill(0);
    ((await guesses.data()) as Int32Array).forEach(
      (guess, index) => confusion[testKinds[index] * KINDS.length + guess]++,
    );
    isTestStale = false;
    nextTestAt = started + TEST_GAP * (performance.now() - started);
  }

  return {
    optimizer,
    adjust: (changed) => (settings = changed),
    step: () =>
      optimizer.step(() => {
        isTestStale = true;
        const batch = randomInt([settings.batchSize], 0, trainKinds.length);
        return losses.crossEntropy(model.forward(images.gather(batch, 0)), labels.gather(batch, 0));
      }),
    async view() {
      if (isTestStale && performance.now() >= nextTestAt) await test();
      using drawing = pictures(settings.drawing);
      using maps = scope(() => firstLayer.forward(drawing).relu());
      using chances = scope(() => model.forward(drawing).softmax());
      const read = await Promise.all(
        [firstLayer.weight, maps, chances].map((each) => each.data() as Promise<Float32Array>),
      );
      return {
        filters: { side: 5, values: read[0] },
        maps: { side: SIDE, values: read[1] },
        chances: read[2],
        confusion,
      };
    },
    isViewUnfinished: () => isTestStale,
    dispose: () => dispose([optimizer, model, images, labels, testImages]),
  };
});
