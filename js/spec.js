// Reads a policy's contract out of the structs of include/rlwasm/types.h.

const KINDS = /** @type {const} */ (['real', 'integer', 'boolean', 'one-hot', 'feature']);
const ROLES = /** @type {const} */ (['observation', 'mask', 'unused', 'state']);

/**
 * A pixel becomes (byte - center) / divisor.
 * @typedef {object} ImageSpec
 * @property {number} height
 * @property {number} width
 * @property {number} channels of one frame
 * @property {number} frames
 * @property {boolean} channelsFirst
 * @property {boolean} takesBytes whether the trainer's own observation is uint8
 * @property {number} center
 * @property {number} divisor 0 where the file does not say
 */
/** @typedef {{ name: string, shape: number[], size: number, kind: typeof KINDS[number] }} OutputSpec */
/**
 * @typedef {object} InputDetails
 * @property {typeof ROLES[number]} role
 * @property {'float32' | 'float64'} type
 * @property {number} fill what a mask or an unused input holds when it is left out
 * @property {number[]} [low]
 * @property {number[]} [high]
 * @property {number[]} [mean]
 * @property {number[]} [std]
 * @property {ImageSpec} [image]
 */
/** @typedef {OutputSpec & InputDetails} InputSpec */
/**
 * @typedef {object} ActionSpec
 * @property {number} continuous how many real values an action has
 * @property {number} discrete how many choices it makes
 * @property {number[]} [low]
 * @property {number[]} [high]
 * @property {number[]} [branches] the number of options for each choice
 * @property {string[]} [names]
 * @property {boolean} canSample
 * @property {string} [problem] why there is no action, and which option to set
 */
/** @typedef {{ op: string, function?: string, shape: number[], parameters: number, multiplyAdds: number }} LayerSpec */
/**
 * Shapes and sizes are those of one agent.
 * @typedef {object} Spec
 * @property {InputSpec[]} inputs
 * @property {OutputSpec[]} outputs
 * @property {number} observationSize of all observation inputs, end to end
 * @property {string} [joinedName] a name for those
 * @property {ActionSpec} action
 * @property {boolean} recurrent
 * @property {Record<string, string>} metadata
 * @property {LayerSpec[]} layers
 * @property {number} parameters
 * @property {'exact' | 'fast'} math the math in use
 */

/**
 * Leaves out what is undefined, and keeps callers from changing what steps rely on.
 * @template {object} T
 * @param {T} object
 * @returns {T}
 */
const sealed = (object) =>
  /** @type {T} */ (
    Object.freeze(
      Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)),
    )
  );

/**
 * @param {import('./wasm/instance.js').Instance} runtime
 * @param {number} policy
 * @param {Spec['math']} math
 * @returns {Spec}
 */
export function readSpec(runtime, policy, math) {
  const { buffer, exports } = runtime;
  const words = new Uint32Array(buffer);
  const floats = new Float32Array(buffer);
  /** @param {number} at a word's index */
  const text = (at) => (words[at] ? runtime.readText(words[at]) : undefined);
  /** @param {number} at */
  const shape = (at) => runtime.readWords((at + 1) * 4, words[at]);
  /** @type {(Type: Float32ArrayConstructor | Float64ArrayConstructor | Uint32ArrayConstructor, at: number, count: number) => number[] | undefined} */
  const numbers = (Type, at, count) => {
    if (!words[at]) return undefined;
    const from = new Type(buffer, words[at], count);
    const list = new Array(count);
    for (let i = 0; i < count; i++) list[i] = from[i];
    return list;
  };
  /** @type {<T>(at: number, count: number, size: number, read: (at: number) => T) => T[]} */
  const list = (at, count, size, read) =>
    Array.from({ length: count }, (_, i) => read(words[at] / 4 + i * size));

  /** @type {(at: number) => ImageSpec | undefined} */
  const readImage = (at) => {
    const [height, width, channels, frames, flags] = words.subarray(at, at + 5);
    const [center, divisor] = floats.subarray(at + 5, at + 7);
    const layout = { channelsFirst: !!(flags & 1), takesBytes: !!(flags & 8) };
    return frames ? { height, width, channels, frames, ...layout, center, divisor } : undefined;
  };
  /** @type {(at: number) => InputSpec} */
  const readInput = (at) => {
    const size = words[at + 23];
    return sealed({
      name: text(at) ?? '',
      shape: shape(at + 1),
      size,
      type: words[at + 10] ? 'float64' : 'float32',
      kind: KINDS[words[at + 11]],
      role: ROLES[words[at + 12]],
      fill: floats[at + 13],
      low: numbers(Float32Array, at + 14, size),
      high: numbers(Float32Array, at + 15, size),
      image: readImage(at + 16),
      mean: numbers(Float64Array, at + 26, size),
      std: numbers(Float64Array, at + 27, size)?.map((inverse) => 1 / inverse),
    });
  };
  /** @type {(at: number) => OutputSpec} */
  const readOutput = (at) =>
    sealed({
      name: text(at) ?? '',
      shape: shape(at + 3),
      size: words[at + 12],
      kind: KINDS[words[at + 2]],
    });
  /** @type {(at: number) => ActionSpec} */
  const readAction = (at) => {
    const [continuous, discrete, canSample] = words.subarray(at + 9, at + 12);
    return sealed({
      continuous,
      discrete,
      low: numbers(Float32Array, at + 4, continuous),
      high: numbers(Float32Array, at + 5, continuous),
      branches: numbers(Uint32Array, at + 6, discrete),
      names: words[at + 7]
        ? list(at + 7, continuous + discrete, 1, (name) => text(name) ?? '')
        : undefined,
      canSample: canSample !== 0,
      problem: text(at + 8),
    });
  };

  /** @type {LayerSpec[]} */
  const layers = [];
  for (let at; (at = exports.policy_layer(policy, layers.length) / 4);) {
    layers.push(
      sealed({
        op: text(at) ?? '',
        function: text(at + 1),
        shape: shape(at + 2),
        parameters: words[at + 11],
        multiplyAdds: new Float64Array(buffer, (at + 12) * 4, 1)[0],
      }),
    );
  }
  const at = exports.policy_spec(policy) / 4;
  const inputs = list(at, words[at + 1], 28, readInput);
  return sealed({
    inputs,
    outputs: list(at + 2, words[at + 3], 13, readOutput),
    observationSize: inputs.reduce(
      (sum, { role, size }) => sum + (role === 'observation' ? size : 0),
      0,
    ),
    joinedName: text(at + 6),
    action: readAction(at + 7),
    recurrent: inputs.some(({ role }) => role === 'state'),
    metadata: Object.fromEntries(
      list(at + 4, words[at + 5], 2, (key) => [text(key), text(key + 1)]),
    ),
    layers,
    parameters: layers.reduce((sum, layer) => sum + layer.parameters, 0),
    math,
  });
}
