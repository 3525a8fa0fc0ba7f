// The workloads in TensorFlow.js and jax-js. Each library's function gives one that takes a step and reads its loss.

import * as jax from "@jax-js/jax";
import * as tf from "@tensorflow/tfjs";
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import "@tensorflow/tfjs-backend-webgpu";
import { models } from "./peer_models.js";

const np = jax.numpy;

const TF_OPERATIONS = {
  ...tf,
  dense: (a, b, bias) => tf.fused.matMul({ a, b, bias }),
  matmul: tf.matMul,
  scores: (q, k) => tf.matMul(q, k, false, true),
  pictures: (x) => x.reshape([x.shape[0], x.shape[2], x.shape[3], 1]),
  filters: (inputs, outputs, side) => [side, side, inputs, outputs],
  conv: (x, filters, bias, padding) => tf.conv2d(x, filters, 1, padding).add(bias),
  halve: (x) => tf.avgPool(x, 2, 2, "valid"),
  standardize(x) {
    const { mean, variance } = tf.moments(x, -1, true);
    return x.sub(mean).mul(variance.add(1e-5).rsqrt());
  },
};

// An operation of jax-js consumes its operands. These run only while `jit` traces, so extra references cost nothing.
const borrowed = (value) => (Array.isArray(value) ? value.map(borrowed) : (value?.ref ?? value));
const JAX_OPERATIONS = Object.fromEntries(
  Object.entries({
    ...np,
    ...jax.nn,
    sub: np.subtract,
    mul: np.multiply,
    concat: np.concatenate,
    dense: (x, weight, bias) => np.dot(x, weight).add(bias),
    scores: (q, k) => np.matmul(q, k.transpose([0, 1, 3, 2])),
    pictures: (x) => x,
    filters: (inputs, outputs, side) => [outputs, inputs, side, side],
    conv: (x, filters, bias, padding) =>
      jax.lax.conv(x, filters, [1, 1], padding.toUpperCase()).add(bias.reshape([-1, 1, 1])),
    halve(x) {
      const [batch, channels, height, width] = x.shape;
      return x.reshape([batch, channels, height / 2, 2, width / 2, 2]).mean([3, 5]);
    },
  }).map(([name, operation]) => [name, (...operands) => operation(...borrowed(operands))]),
);

/** The model's inputs, targets and first weights, as TensorFlow.js draws them. */
function draw(model, operations) {
  const oneHot = ([rows, classes]) => tf.oneHot(tf.randomUniform([rows], 0, classes, "int32"), classes).toFloat();
  const weights = [];
  const record = (shape, deviation, mean = 0) => weights.push(tf.randomNormal(shape).mul(deviation).add(mean));
  // A pass that computes nothing, and only learns the weights' shapes.
  const idle = new Proxy(operations, {
    get: (_, name) => (name === "filters" ? operations.filters : name === "split" ? () => [null] : () => null),
  });
  model.logits(idle, record, null);
  return [model.isOneHot ? oneHot(model.input) : tf.randomNormal(model.input), oneHot(model.targets), weights];
}

function inTurn(weights) {
  let next = 0;
  return () => weights[next++];
}

async function tensorflow(backend, name, sizes) {
  setWasmPaths("/tfjs/");
  if (!(await tf.setBackend(backend))) throw new Error(`TensorFlow.js has no ${backend} back end here`);
  const read = (result) =>
    result
      .data()
      .then(([value]) => value)
      .finally(() => result.dispose());
  if (name === "matmul") {
    const [a, b] = [0, 1].map(() => tf.randomNormal([sizes.n, sizes.n]));
    return () => read(tf.tidy(() => a.matMul(b).abs().max()));
  }
  const model = models[name](sizes);
  const [x, targets, first] = draw(model, TF_OPERATIONS);
  const weights = first.map((weight) => tf.variable(weight));
  const optimizer = (model.usesAdam ? tf.train.adam : tf.train.sgd)(model.rate);
  const loss = () => tf.losses.softmaxCrossEntropy(targets, model.logits(TF_OPERATIONS, inTurn(weights), x));
  return () => read(optimizer.minimize(loss, true));
}

/** Gives a weight's next value and moments. `rate` has the correction of Adam's bias in it. */
function jaxUpdate([weight, mean, square], grad, rate) {
  if (!mean) return [weight.sub(grad.mul(rate))];
  const moments = [mean.mul(0.9).add(grad.ref.mul(0.1)), square.mul(0.999).add(np.square(grad).mul(0.001))];
  return [weight.sub(moments[0].ref.mul(rate).div(np.sqrt(moments[1].ref).add(1e-8))), ...moments];
}

async function jaxJs(backend, name, sizes) {
  await jax.init(backend);
  jax.defaultDevice(backend);
  await tf.setBackend("cpu");
  const copied = (drawn) => np.array(drawn.dataSync()).reshape(drawn.shape);
  if (name === "matmul") {
    const [a, b] = [0, 1].map(() => copied(tf.randomNormal([sizes.n, sizes.n])));
    const greatest = jax.jit((left, right) => np.max(np.abs(np.dot(left, right))));
    return () => greatest(a.ref, b.ref).jsAsync();
  }
  const model = models[name](sizes);
  const [drawnX, drawnTargets, first] = draw(model, JAX_OPERATIONS);
  const [x, targets] = [copied(drawnX), copied(drawnTargets)];
  const loss = (weights, input, wanted) =>
    jax.nn
      .logSoftmax(model.logits(JAX_OPERATIONS, inTurn(weights), input))
      .mul(wanted)
      .sum()
      .mul(-1 / model.targets[0]);
  const step = jax.jit((states, input, wanted, rate) => {
    const [value, grads] = jax.valueAndGrad(loss)(
      states.map(([weight]) => weight.ref),
      input,
      wanted,
    );
    return [value, states.map((state, position) => jaxUpdate(state, grads[position], rate.ref))];
  });
  let states = first.map((weight) =>
    [weight, ...(model.usesAdam ? [tf.zerosLike(weight), tf.zerosLike(weight)] : [])].map(copied),
  );
  let count = 0;
  return () => {
    count++;
    const correction = model.usesAdam ? Math.sqrt(1 - 0.999 ** count) / (1 - 0.9 ** count) : 1;
    const [value, next] = step(states, x.ref, targets.ref, np.array(model.rate * correction));
    states = next;
    return value.jsAsync();
  };
}

export const peers = { "TensorFlow.js": tensorflow, "jax-js": jaxJs };
