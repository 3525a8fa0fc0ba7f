// A causal transformer over characters.

import { type Tensor, nn, range } from "gradbook";

/** How many characters it can look back over. */
export const CONTEXT = 32;
const HEADS = 4;

class Block extends nn.Module {
  readonly norm: nn.LayerNorm;
  readonly attention: nn.MultiHeadAttention;
  readonly rest: nn.Sequential;

  constructor(width: number) {
    super();
    this.norm = new nn.LayerNorm(width);
    this.attention = new nn.MultiHeadAttention(width, HEADS, { causal: true });
    const [widen, narrow] = [new nn.Linear(width, 4 * width), new nn.Linear(4 * width, width)];
    this.rest = new nn.Sequential(new nn.LayerNorm(width), widen, nn.relu, narrow);
  }

  forward(x: Tensor): Tensor {
    const mixed = x.add(this.attention.forward(this.norm.forward(x)));
    return mixed.add(this.rest.forward(mixed));
  }
}

export class Transformer extends nn.Module {
  readonly letter: nn.Embedding;
  readonly place: nn.Embedding;
  readonly layers: nn.Sequential;

  constructor(letters: number, width: number, depth: number) {
    super();
    [this.letter, this.place] = [new nn.Embedding(letters, width), new nn.Embedding(CONTEXT, width)];
    const blocks = Array.from({ length: depth }, () => new Block(width));
    this.layers = new nn.Sequential(...blocks, new nn.LayerNorm(width), new nn.Linear(width, letters));
  }

  /** From `[batch, CONTEXT]` letters to the scores of the letter after each. */
  forward(letters: Tensor): Tensor {
    return this.layers.forward(this.letter.forward(letters).add(this.place.forward(range(0, CONTEXT, 1, "int32"))));
  }
}
