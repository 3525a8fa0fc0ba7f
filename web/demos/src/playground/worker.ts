// Trains a small perceptron on all the points at once.

import { evaluate, dispose, losses, nn, optim, scope, tensor } from "gradbook";
import type { CommonSettings, Tiles } from "../shell/messages.js";
import { hiddenLayers, pixelCentres } from "../shell/perceptron.js";
import { train } from "../shell/trainer.js";
import type { Pattern, Point } from "./points.js";
import { shade } from "./shading.js";

export interface Settings extends CommonSettings {
  pattern: Pattern;
  noise: number;
  depth: number;
  width: number;
  activation: "tanh" | "relu" | "gelu" | "sin";
  points: Point[];
}

export interface View {
  regions: ImageData;
  units: Tiles;
  accuracy: number;
}

const GRID = 80;
const TILE = 24;
const MOST_TILES = 24;
/** Inputs that span more than one unit let the first layer bend sooner. */
const SPREAD = 3;

train<Settings, View>(({ depth, width, activation, learningRate, points }) => {
  const hidden = hiddenLayers(2, width, depth, (x) => x[activation]());
  const model = new nn.Sequential(hidden, new nn.Linear(width, 3));
  const optimizer = new optim.Adam(model, { learningRate });
  const inputs = (places: Float32Array) =>
    tensor(
      places.map((each) => SPREAD * each),
      [places.length / 2, 2],
    );
  const [plane, tilePlane] = [GRID, TILE].map((side) => inputs(pixelCentres(side, side)));
  const tensorsOf = (points: Point[]) => [
    inputs(Float32Array.from(points.flatMap(({ x, y }) => [x, y]))),
    tensor(Int32Array.from(points, ({ kind }) => kind)),
  ];
  let [places, kinds] = tensorsOf(points);

  return {
    optimizer,
    adjust({ points }) {
      dispose([places, kinds]);
      [places, kinds] = tensorsOf(points);
    },
    step: () => optimizer.step(() => losses.crossEntropy(model.forward(places), kinds)),
    async view() {
      using scores = scope(() => model.forward(plane));
      using units = scope(() => hidden.forward(tilePlane).transpose());
      const [gridScores, responses, accuracy] = await Promise.all([
        scores.data() as Promise<Float32Array>,
        units.data() as Promise<Float32Array>,
        evaluate(() => model.forward(places).argMax(-1).equal(kinds).mean()),
      ]);
      const values = responses.slice(0, MOST_TILES * TILE * TILE);
      return { regions: shade(gridScores, GRID), units: { side: TILE, values }, accuracy };
    },
    dispose: () => dispose([optimizer, model, plane, tilePlane, places, kinds]),
  };
});
