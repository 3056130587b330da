import { RlwasmError } from '../errors.js';
import { BUCKETS, parseBuckets, sourcesByFeature } from './buckets.js';
import { ACTIVATIONS, UNARY_KINDS } from './functions.js';
import { Fields, isListOf, isObject, isText } from './recipe-fields.js';
import { placeWeights, readNamedFile } from './recipe-files.js';

/** @typedef {import('./recipe-files.js').Recipe} Recipe */

const SHARED_KEYS = ['with_sqrt', 'with_z_score_normalization', 'eps'];
const KEYS = [
  'model',
  'quantiles',
  'features',
  'candidates',
  'weights',
  'scope',
  'layers',
  'activation',
  'mask',
  ...SHARED_KEYS,
];
const KINDS = { quantile: 0, normalize: 0, identity: 1, discard: 2, zero: 3, embedding: 4 };
const KEYS_OF_KIND = {
  [KINDS.quantile]: [...SHARED_KEYS, 'log_offset', 'with_is_inf'],
  [KINDS.embedding]: ['variable'],
};
const FLAGS = { sqrt: 1, zScore: 2, log: 4, isInf: 8, scalar: 16 };
const DEFAULT_EPS = 1e-8;
const MAX_FEATURES = 4095;

/**
 * @param {string} name
 * @param {unknown} written an object, or just its kind
 * @param {Fields} shared the recipe, whose options hold for features that do not give their own
 */
function readFeature(name, written, shared) {
  const object = typeof written === 'string' ? { kind: written } : written;
  const label = `the feature "${name}"`;
  const allKeys = ['kind', 'scalar', ...Object.values(KEYS_OF_KIND).flat()];
  const kind = new Fields(object, label, allKeys).choice('kind', KINDS, KINDS.quantile);
  const own = new Fields(object, label, ['kind', 'scalar', ...(KEYS_OF_KIND[kind] ?? [])]);
  const isOn = (/** @type {string} */ key) => own.flag(key) ?? shared.flag(key) ?? true;
  const logOffset = own.number('log_offset');
  return {
    name,
    kind,
    flags:
      (isOn('with_sqrt') ? FLAGS.sqrt : 0) |
      (isOn('with_z_score_normalization') ? FLAGS.zScore : 0) |
      (logOffset === undefined ? 0 : FLAGS.log) |
      (own.flag('with_is_inf') ? FLAGS.isInf : 0) |
      (own.flag('scalar') ? FLAGS.scalar : 0),
    reals: Float64Array.of(
      own.number('eps') ?? shared.number('eps') ?? DEFAULT_EPS,
      logOffset ?? 0,
    ),
    variable:
      kind === KINDS.embedding ? own.required('variable', "its table's name", isText) : null,
  };
}

/**
 * @param {Recipe} recipe
 * @param {Fields} fields
 * @returns {(feature: string) => Promise<Float64Array>}
 */
function quantileReader(recipe, fields) {
  const quantiles = fields.required(
    'quantiles',
    `the folder of the ${BUCKETS} files`,
    (value) => isText(value) || value instanceof Object,
  );
  const sources =
    quantiles instanceof URL || isText(quantiles) ? null : sourcesByFeature(quantiles);
  const folder = sources ? '' : String(quantiles).replace(/[^/\\]$/, '$&/');
  return async (feature) => {
    const source = sources ? sources.get(feature) : folder + feature + BUCKETS;
    if (source === undefined) {
      throw new RlwasmError(
        'MISSING_FILE',
        `"quantiles" has nothing for the feature "${feature}". Add its ${BUCKETS} file.`,
      );
    }
    const isNumbers =
      !(source instanceof Uint8Array) && isListOf(source, (x) => typeof x === 'number');
    if (isNumbers) return Float64Array.from(source);
    return parseBuckets(recipe.bench, feature, (await readNamedFile(recipe, source)).bytes);
  };
}

/** @type {(recipe: Recipe, fields: Fields) => Promise<number[]>} */
async function placeFeatures(recipe, fields) {
  const { bench } = recipe;
  const written = fields.required(
    'features',
    `an object of 1 to ${MAX_FEATURES} features by name`,
    (value) => {
      const names = isObject(value) ? Object.keys(value) : [];
      return names.length > 0 && names.length <= MAX_FEATURES && names.every(isText);
    },
  );
  const features = Object.entries(written).map(([name, value]) => readFeature(name, value, fields));
  const hasQuantiles = features.some(({ kind }) => kind === KINDS.quantile);
  const readQuantiles = hasQuantiles ? quantileReader(recipe, fields) : null;
  const structs = features.map(async ({ name, kind, flags, reals, variable }) => {
    const quantiles = kind === KINDS.quantile ? await readQuantiles?.(name) : undefined;
    const list = quantiles ? [bench.bytes(quantiles), quantiles.length] : [0, 0];
    return [
      ...new Uint32Array(reals.buffer),
      bench.text(name),
      kind,
      flags,
      ...list,
      bench.text(variable),
    ];
  });
  return [bench.words((await Promise.all(structs)).flat()), features.length];
}

/** @param {Recipe} recipe */
export async function importFeatures(recipe) {
  const { bench, keys } = recipe;
  const fields = new Fields(keys, 'the recipe', KEYS);
  const hasEmbedding = Object.values(keys.features ?? {}).some((feature) => feature?.variable);
  const hasWeights = Boolean(keys.weights ?? keys.layers ?? hasEmbedding);
  const read = hasWeights && !hasEmbedding ? fields.required : fields.optional;
  /** @type {string[]} */
  const layers =
    read.call(fields, 'layers', "a list of the dense layers' names", (value) =>
      isListOf(value, isText),
    ) ?? [];
  const network = [
    bench.words(layers.map((name) => bench.text(name))),
    layers.length,
    fields.choice('activation', ACTIVATIONS, UNARY_KINDS.indexOf('relu')),
    bench.text(fields.text('mask') ?? null),
  ];
  const candidates = fields.size('candidates') ?? 0;
  const features = await placeFeatures(recipe, fields);
  const weights = hasWeights ? await placeWeights(recipe, fields) : [0, 0, 0];
  return bench.bundle(
    'import_features',
    bench.words([...features, candidates, ...weights, ...network]),
  );
}
