// Trains a perceptron from a pixel's position, as random waves, to its colour.

import { concat, dispose, losses, nn, optim, randomInt, randomNormal, scope, tensor } from "gradbook";
import type { CommonSettings } from "../shell/messages.js";
import { hiddenLayers, pixelCentres } from "../shell/perceptron.js";
import { train } from "../shell/trainer.js";

export interface Settings extends CommonSettings {
  picture: ImageData;
  frequency: number;
  depth: number;
  width: number;
}

export interface View {
  painted: ImageData;
  /** The peak signal-to-noise ratio, in decibels. */
  quality: number;
  weights: number;
}

const WAVES = 48;
const BATCH = 1024;

train<Settings, View>(({ picture, frequency, depth, width, learningRate }) => {
  const pixels = picture.width * picture.height;
  const wanted = Float32Array.from(
    picture.data.filter((_, index) => index % 4 < 3),
    (level) => level / 255,
  );
  const colours = tensor(wanted, [pixels, 3]);
  const features = scope(() => {
    const places = tensor(pixelCentres(picture.width, picture.height), [pixels, 2]);
    const phases = places.matMul(randomNormal([2, WAVES]).mul(Math.PI * frequency));
    return concat([phases.sin(), phases.cos()], 1);
  });
  const hidden = hiddenLayers(2 * WAVES, width, depth, nn.relu);
  const model = new nn.Sequential(hidden, new nn.Linear(width, 3), nn.sigmoid);
  const optimizer = new optim.Adam(model, { learningRate });
  const weights = model.parameters().reduce((sum, parameter) => sum + parameter.size, 0);

  return {
    optimizer,
    step: () =>
      optimizer.step(() => {
        const batch = randomInt([BATCH], 0, pixels);
        return losses.meanSquaredError(model.forward(features.gather(batch, 0)), colours.gather(batch, 0));
      }),
    async view() {
      using answer = scope(() => model.forward(features));
      const painted = new ImageData(picture.width, picture.height);
      painted.data.fill(255);
      let squaredError = 0;
      ((await answer.data()) as Float32Array).forEach((level, index) => {
        painted.data[index + Math.floor(index / 3)] = 255 * level;
        squaredError += (level - wanted[index]) ** 2;
      });
      return { painted, quality: -10 * Math.log10(squaredError / wanted.length), weights };
    },
    dispose: () => dispose([optimizer, model, features, colours]),
  };
});
