import { ACTIVATIONS, UNARY_KINDS } from './functions.js';
import { Fields, isListOf, isObject, isSize } from './recipe-fields.js';
import { placeWeights } from './recipe-files.js';

/** @typedef {import('./recipe-files.js').Recipe} Recipe */

const KEYS = [
  'model',
  'weights',
  'scope',
  'image_shape',
  'custom_options',
  'framestack',
  'conv_filters',
  'fcnet_hiddens',
  'fcnet_activation',
  'num_outputs',
  'actions',
  'squash_action_logits',
  'observation_filter',
];
const ACTIONS = { raw: 0, discrete: 1, continuous: 2 };
const FILTERS = { NoFilter: 1, MeanStdFilter: 2 };

/** @param {unknown} value */
const isPair = (value) => isSize(value) || isListOf(value, isSize, 2);
/** @type {(value: number | number[]) => number[]} */
const toPair = (value) => (typeof value === 'number' ? [value, value] : [...value]);
/** @param {any} value */
const isFilter = (value) => isListOf(value, isPair, 3) && isSize(value[0]);

/** @type {(fields: Fields) => number[]} */
function readImageShape(fields) {
  const custom = fields.optional('custom_options', 'an object', isObject);
  const isNested = custom !== undefined && fields.object.image_shape === undefined;
  const holder = isNested ? new Fields(custom, '"custom_options"', ['image_shape']) : fields;
  return holder.required('image_shape', '[height, width, channels]', (value) =>
    isListOf(value, isSize, 3),
  );
}

/** @type {(recipe: Recipe, fields: Fields) => number[]} */
function placeLayers({ bench }, fields) {
  /** @type {[number, number | number[], number | number[]][] | undefined} */
  const filters = fields.optional(
    'conv_filters',
    'a list of [channels, [height, width], stride]',
    (value) => isListOf(value, isFilter),
  );
  const hiddens = fields.optional('fcnet_hiddens', 'a list of layer widths', (value) =>
    isListOf(value, isSize),
  );
  const filterWords = filters?.flatMap(([channels, size, stride]) => [
    channels,
    ...toPair(size),
    ...toPair(stride),
  ]);
  // A null pointer asks for the default, so an empty list still needs an address.
  return [
    filterWords ? bench.words([...filterWords, 0]) : 0,
    filters?.length ?? 0,
    hiddens ? bench.words([...hiddens, 0]) : 0,
    hiddens?.length ?? 0,
    fields.choice('fcnet_activation', ACTIVATIONS, UNARY_KINDS.indexOf('tanh')),
    fields.size('num_outputs') ?? 0,
  ];
}

/** @type {(recipe: Recipe, fields: Fields) => number[]} */
function placeActions({ bench }, fields) {
  const squash = Number(fields.flag('squash_action_logits') ?? false);
  if (!Array.isArray(fields.object.actions)) {
    return [fields.choice('actions', ACTIONS, ACTIONS.raw), 0, 0, squash];
  }
  /** @type {number[][]} */
  const table = fields.required(
    'actions',
    'a list of [forward, steer]',
    (rows) => rows.length > 0 && isListOf(rows, (row) => isListOf(row, Number.isFinite, 2)),
  );
  const pairs = Float32Array.from(table.flatMap((row) => [...row]));
  return [ACTIONS.discrete, bench.bytes(pairs), table.length, squash];
}

/** @type {(recipe: Recipe, fields: Fields) => number[]} */
function placeFilter({ bench }, fields) {
  const filter = fields.object.observation_filter;
  if (!isObject(filter)) return [fields.choice('observation_filter', FILTERS, 0), 0, 0, 0];
  const statistics = new Fields(filter, '"observation_filter"', ['mean', 'std']);
  const mean = statistics.required('mean', 'a list of numbers', (value) =>
    isListOf(value, Number.isFinite),
  );
  const std = statistics.required('std', `a list of ${mean.length} numbers`, (value) =>
    isListOf(value, Number.isFinite, mean.length),
  );
  const pointers = [mean, std].map((list) => bench.bytes(Float64Array.from(list)));
  return [FILTERS.MeanStdFilter, ...pointers, mean.length];
}

/** @param {Recipe} recipe */
export async function importCarla(recipe) {
  const fields = new Fields(recipe.keys, 'the recipe', KEYS);
  const options = [
    ...readImageShape(fields),
    fields.size('framestack') ?? 0,
    ...placeLayers(recipe, fields),
    ...placeActions(recipe, fields),
    ...placeFilter(recipe, fields),
  ];
  const weights = await placeWeights(recipe, fields);
  return recipe.bench.bundle('import_carla', recipe.bench.words([...weights, ...options]));
}
