// The hidden layers of the playground's network and the neural field's.

import { type Tensor, nn } from "gradbook";

export function hiddenLayers(inputs: number, width: number, depth: number, activate: (x: Tensor) => Tensor) {
  const layers = Array.from({ length: depth }, (_, index) => [new nn.Linear(index ? width : inputs, width), activate]);
  return new nn.Sequential(...layers.flat());
}

/** The middle of each pixel as `x, y`, row by row. The longer side goes from -1 to 1. */
export function pixelCentres(width: number, height: number): Float32Array {
  const longer = Math.max(width, height);
  return Float32Array.from({ length: 2 * width * height }, (_, index) => {
    const pixel = index >> 1;
    return (index % 2 ? 2 * Math.floor(pixel / width) + 1 - height : 2 * (pixel % width) + 1 - width) / longer;
  });
}
