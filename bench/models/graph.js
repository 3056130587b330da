// A network is described once, as nodes with one agent's shapes and channels last. Each engine
// translates the nodes into its own best form.
import { randomFloats, uniformSource } from './random.js';

export const sizeOf = (shape) => shape.reduce((size, length) => size * length, 1);
const withLast = (shape, length) => [...shape.slice(0, -1), length];

/** The [columns, rows] matrix of a [rows, columns] one. */
export function transposed(values, columns) {
  const rows = values.length / columns;
  return values.map((_, i) => values[(i % rows) * columns + Math.floor(i / rows)]);
}

/** Output size and TensorFlow's padding of a window that slides over [height, width, channels]. */
function slide(shape, kernel, stride, same) {
  const size = kernel.map((k, i) => Math.ceil((same ? shape[i] : shape[i] - k + 1) / stride[i]));
  const total = size.map((n, i) => Math.max(0, (n - 1) * stride[i] + kernel[i] - shape[i]));
  const before = total.map((n) => Math.floor(n / 2));
  return { size, kernel, stride, same, before, after: total.map((n, i) => n - before[i]) };
}

class Graph {
  nodes = [];
  inputs = [];
  states = [];
  multiplyAdds = 0;
  #uniform = uniformSource(1);

  node(op, args, shape, attributes) {
    const node = { op, args, shape, id: this.nodes.length, name: `v${this.nodes.length}` };
    this.nodes.push(Object.assign(node, attributes));
    return node;
  }

  random(count, low, high) {
    return randomFloats(this.#uniform, count, low, high);
  }

  /** Weights [outputs, inputs] scaled to keep activations near 1, and a bias. */
  #parameters(outputs, inputs, uses) {
    const bound = Math.sqrt(3 / inputs);
    this.multiplyAdds += outputs * inputs * uses;
    return {
      weights: this.random(outputs * inputs, -bound, bound),
      bias: this.random(outputs, -0.1, 0.1),
    };
  }

  #activate(x, activation) {
    return activation ? this.unary(activation, x) : x;
  }

  input(name, shape) {
    this.inputs.push(this.node('input', [], shape, { name }));
    return this.inputs.at(-1);
  }

  /** An input that takes the value of its `next` node at the following step. */
  state(name, size) {
    const node = this.node('input', [], [size], { name: `${name}_in`, nextName: `${name}_out` });
    this.states.push(node);
    return node;
  }

  constant(values) {
    return this.node('constant', [], [values.length], { values: Float32Array.from(values) });
  }

  noise(like) {
    return this.node('noise', [like], like.shape);
  }

  unary(kind, x) {
    return this.node('unary', [x], x.shape, { kind });
  }

  /** `y` has x's shape, is a constant along the last axis, or has a last axis of 1. */
  binary(kind, x, y) {
    return this.node('binary', [x, y], x.shape, { kind });
  }

  reshape(x, shape = [sizeOf(x.shape)]) {
    return this.node('reshape', [x], shape);
  }

  slice(x, start, count) {
    return this.node('slice', [x], [count], { start });
  }

  concat(x, y) {
    return this.node('concat', [x, y], [x.shape[0] + y.shape[0]]);
  }

  softmax(x) {
    return this.node('softmax', [x], x.shape);
  }

  mean(x, axis) {
    return this.node('mean', [x], x.shape.with(axis, 1), { axis });
  }

  matmul(x, y, { transpose = false } = {}) {
    const shape = [x.shape[0], y.shape[transpose ? 0 : 1]];
    this.multiplyAdds += sizeOf(shape) * x.shape[1];
    return this.node('matmul', [x, y], shape, { transpose });
  }

  // ReLU stays inside its layer because the peers' formats have a fused form for it.
  dense(x, units, activation) {
    const parameters = this.#parameters(units, x.shape.at(-1), sizeOf(x.shape.slice(0, -1)));
    const relu = activation === 'relu';
    const node = this.node('dense', [x], withLast(x.shape, units), { ...parameters, relu });
    return relu ? node : this.#activate(node, activation);
  }

  /** Followed by ReLU. Weights are [filters, rows, columns, channels]. */
  conv(x, filters, kernel, stride, { same = true } = {}) {
    const window = slide(x.shape, kernel, stride, same);
    const parameters = this.#parameters(filters, sizeOf(kernel) * x.shape[2], sizeOf(window.size));
    return this.node('conv', [x], [...window.size, filters], { ...parameters, ...window });
  }

  maxPool(x, kernel, stride) {
    const window = slide(x.shape, kernel, stride, true);
    return this.node('maxPool', [x], [...window.size, x.shape[2]], window);
  }

  standardize(x) {
    const centered = this.binary('sub', x, this.constant(this.random(x.shape[0], -0.5, 0.5)));
    return this.binary('div', centered, this.constant(this.random(x.shape[0], 0.5, 1.5)));
  }

  // The layers below are spelled out in plain ops. `whole` names the single op that stands for
  // them, for the formats that have one.

  layerNorm(x) {
    const [last, width, epsilon] = [x.shape.length - 1, x.shape.at(-1), 1e-5];
    const [scale, shift] = [this.random(width, 0.5, 1.5), this.random(width, -0.1, 0.1)];
    const centered = this.binary('sub', x, this.mean(x, last));
    const variance = this.mean(this.binary('mul', centered, centered), last);
    const inverse = this.unary('rsqrt', this.binary('add', variance, this.constant([epsilon])));
    const scaled = this.binary('mul', this.binary('mul', centered, inverse), this.constant(scale));
    const y = this.binary('add', scaled, this.constant(shift));
    return Object.assign(y, { whole: { op: 'layerNorm', args: [x], scale, shift, epsilon } });
  }

  /** Gates in ONNX's order. Only the forget gate has a bias, so that idle state decays to zero. */
  lstm(x, units) {
    const [h, c] = [this.state('h', units), this.state('c', units)];
    const gates = this.dense(this.concat(x, h), 4 * units);
    gates.bias.fill(0).fill(0.5, 2 * units, 3 * units);
    gates.weights = gates.weights.map((weight) => weight / 2);
    const [input, output, forget, cell] = ['sigmoid', 'sigmoid', 'sigmoid', 'tanh'].map((kind, i) =>
      this.unary(kind, this.slice(gates, i * units, units)),
    );
    c.next = this.binary('add', this.binary('mul', forget, c), this.binary('mul', input, cell));
    h.next = this.binary('mul', output, this.unary('tanh', c.next));
    h.next.whole = { op: 'lstm', args: [x, h, c], gates };
    c.next.whole = { op: 'lstmCell', args: [h.next] };
    return h.next;
  }

  gru(x, units) {
    const h = this.state('h', units);
    const [fromInput, fromState] = [this.dense(x, 3 * units), this.dense(h, 3 * units)];
    const part = (gates, i) => this.slice(gates, i * units, units);
    const [update, reset] = [0, 1].map((i) =>
      this.unary('sigmoid', this.binary('add', part(fromInput, i), part(fromState, i))),
    );
    const recalled = this.binary('mul', reset, part(fromState, 2));
    const fresh = this.unary('tanh', this.binary('add', part(fromInput, 2), recalled));
    h.next = this.binary('add', fresh, this.binary('mul', update, this.binary('sub', h, fresh)));
    h.next.whole = { op: 'gru', args: [x, h], fromInput, fromState };
    return h.next;
  }
}

/** Runs `describe`, which adds nodes to a graph and returns the action. */
export function trace(describe) {
  const graph = new Graph();
  return Object.assign(graph, { action: describe(graph) });
}
