// TensorFlow.js on its wasm backend, in production mode, calling fused ops directly: that is
// quicker than a layers or graph model.
import * as tf from '@tensorflow/tfjs-core';
import { setThreadsCount, setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import { transposed } from '../models/graph.js';

export async function startTfjs(wasmFolder) {
  tf.enableProdMode();
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  setThreadsCount(1);
  setWasmPaths(wasmFolder);
  if (!(await tf.setBackend('wasm'))) throw new Error('TF.js could not start its wasm backend.');
}

const padding = (node) => (node.same ? 'same' : 'valid');

function parameters({ weights, bias }, inputShape) {
  const inputsFirst = transposed(weights, weights.length / bias.length);
  return [tf.tensor(inputsFirst, [...inputShape, bias.length]), tf.tensor(bias)];
}

// Each takes a node and gives the function of its arguments.
const OPS = {
  unary: (node) => (x) => tf[node.kind](x),
  binary: (node) => tf[node.kind],
  noise: () => (like) => tf.randomNormal(like.shape),
  reshape: (node) => (x) => tf.reshape(x, [-1, ...node.shape]),
  slice: (node) => (x) => tf.slice(x, [0, node.start], [-1, node.shape[0]]),
  concat: () => (x, y) => tf.concat([x, y], 1),
  softmax: () => (x) => tf.softmax(x),
  mean: (node) => (x) => tf.mean(x, node.axis + 1, true),
  matmul: (node) => (x, y) => tf.matMul(x, y, false, node.transpose),
  maxPool: (node) => (x) => tf.maxPool(x, node.kernel, node.stride, padding(node)),

  constant(node, own) {
    const [tensor] = own([tf.tensor(node.values)]);
    return () => tensor;
  },

  // Only products of rank 2 reach XNNPACK.
  dense(node, own) {
    const width = node.args[0].shape.at(-1);
    const [b, bias] = own(parameters(node, [width]));
    const activation = node.relu ? 'relu' : 'linear';
    const product = (a) => tf.fused.matMul({ a, b, bias, activation });
    if (node.shape.length === 1) return product;
    return (x) => tf.reshape(product(tf.reshape(x, [-1, width])), [-1, ...node.shape]);
  },

  conv(node, own) {
    const [filter, bias] = own(parameters(node, [...node.kernel, node.args[0].shape[2]]));
    const settings = { filter, bias, strides: node.stride, pad: padding(node), activation: 'relu' };
    return (x) => tf.fused.conv2d({ x, ...settings });
  },
};

export function prepareTfjs({ graph, agents, observations }) {
  const weights = [];
  const own = (tensors) => (weights.push(...tensors), tensors);
  const steps = graph.nodes
    .filter((node) => node.op !== 'input')
    .map((node) => ({ node, apply: OPS[node.op](node, own) }));
  const [input] = graph.inputs;
  const values = [];
  for (const state of graph.states) values[state.id] = tf.zeros([agents, ...state.shape]);
  const forward = (index) => {
    values[input.id] = tf.tensor(observations(index), [agents, ...input.shape]);
    for (const { node, apply } of steps) {
      values[node.id] = apply(values[node.args[0]?.id], values[node.args[1]?.id]);
    }
    for (const state of graph.states) {
      values[state.id].dispose();
      values[state.id] = tf.keep(values[state.next.id]);
    }
    return values[graph.action.id].dataSync();
  };
  return {
    step: (index) => tf.tidy(() => forward(index)),
    dispose: () => tf.dispose([...weights, ...graph.states.map((state) => values[state.id])]),
  };
}
