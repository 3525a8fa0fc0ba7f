// The benchmarks' models for the peers, written once against the few operations that peers.js gives for each library.
// A model asks `weight(shape, deviation, mean)` for its parameters, in the same order on every pass.

const dense = (o, weight, x, inputs, outputs) =>
  o.dense(x, weight([inputs, outputs], inputs ** -0.5), weight([outputs], 0));

export const models = {
  mlp: ({ batch, hidden }) => ({
    input: [batch, 784],
    targets: [batch, 10],
    rate: 0.1,
    logits: (o, weight, x) => dense(o, weight, o.relu(dense(o, weight, x, 784, hidden)), hidden, 10),
  }),

  lenet: ({ batch, c1, c2 }) => ({
    input: [batch, 1, 28, 28],
    targets: [batch, 10],
    rate: 0.1,
    logits(o, weight, images) {
      const stage = (x, inputs, outputs, padding) =>
        o.halve(
          o.sigmoid(
            o.conv(x, weight(o.filters(inputs, outputs, 5), (25 * inputs) ** -0.5), weight([outputs], 0), padding),
          ),
        );
      const features = o.reshape(stage(stage(o.pictures(images), 1, c1, "same"), c1, c2, "valid"), [batch, 25 * c2]);
      const hidden = o.sigmoid(dense(o, weight, o.sigmoid(dense(o, weight, features, 25 * c2, 120)), 120, 84));
      return dense(o, weight, hidden, 84, 10);
    },
  }),

  gru: ({ batch, hidden, steps, vocab }) => ({
    input: [steps * batch, vocab],
    isOneHot: true,
    targets: [steps * batch, vocab],
    rate: 0.5,
    logits(o, weight, xs) {
      const gate = () => {
        const [fromX, fromH, bias] = [[vocab, hidden], [hidden, hidden], [hidden]].map((shape) => weight(shape, 0.1));
        return (x, h) => o.add(o.dense(x, fromX, bias), o.matmul(h, fromH));
      };
      const [update, reset, candidate] = [gate(), gate(), gate()];
      let h = o.zeros([batch, hidden]);
      const states = o.split(xs, steps).map((x) => {
        const proposed = o.tanh(candidate(x, o.mul(o.sigmoid(reset(x, h)), h)));
        return (h = o.add(o.mul(o.sigmoid(update(x, h)), o.sub(h, proposed)), proposed));
      });
      return o.matmul(o.concat(states), weight([hidden, vocab], 0.1));
    },
  }),

  // The embedding is a product with one-hot rows, whose gradient both peers have on every back end.
  transformer: ({ batch, length, width, heads, layers, vocab }) => ({
    input: [batch * length, vocab],
    isOneHot: true,
    targets: [batch * length, vocab],
    rate: 1e-3,
    usesAdam: true,
    logits(o, weight, tokens) {
      const norm = (x) => o.add(o.mul(o.standardize(x), weight([width], 0, 1)), weight([width], 0));
      const swapped = (x, shape) => o.transpose(o.reshape(x, shape), [0, 2, 1, 3]);
      let x = o.matmul(tokens, weight([vocab, width], width ** -0.5));
      for (let layer = 0; layer < layers; layer++) {
        const h = norm(x);
        const [q, k, v] = [0, 1, 2].map(() =>
          swapped(dense(o, weight, h, width, width), [batch, length, heads, width / heads]),
        );
        const mixed = o.matmul(o.softmax(o.mul(o.scores(q, k), (width / heads) ** -0.5)), v);
        const merged = o.reshape(o.transpose(mixed, [0, 2, 1, 3]), [batch * length, width]);
        x = o.add(x, dense(o, weight, merged, width, width));
        x = o.add(x, dense(o, weight, o.relu(dense(o, weight, norm(x), width, 4 * width)), 4 * width, width));
      }
      return dense(o, weight, x, width, vocab);
    },
  }),
};
