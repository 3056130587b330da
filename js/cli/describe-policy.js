// A policy's contract, as lines for people.
import { counted, figure, table } from './output.js';

/** @typedef {import('../spec.js').Spec} Spec */

/** @type {(shape: readonly number[]) => string} */
const shapeText = (shape) => `[${shape.join(', ')}]`;

/**
 * @param {ArrayLike<number> | undefined} low
 * @param {ArrayLike<number> | undefined} high
 */
function boundsText(low, high) {
  if (!low || !high) return '';
  const ranges = Array.from(low, (least, i) => `${figure(least)} to ${figure(high[i])}`);
  if (new Set(ranges).size === 1) return `from ${ranges[0]}`;
  return ranges.length <= 4 ? `from ${ranges.join(', ')}` : 'with bounds of their own';
}

/** @param {Spec['action']} action */
function actionText({ continuous, discrete, low, high, branches, problem }) {
  if (problem) return `not known. ${problem}`;
  const parts = [
    continuous && `${continuous} continuous ${boundsText(low, high)}`.trim(),
    discrete && `${discrete} discrete${branches ? `, among ${branches.join(', ')} choices` : ''}`,
  ];
  return parts.filter(Boolean).join('; ');
}

/** @param {Spec['inputs'][number]} input */
function inputRow({ name, shape, kind, role, low, high, mean, image }) {
  const notes = [
    kind !== 'real' && kind,
    image && 'image',
    mean && 'standardized',
    boundsText(low, high),
  ];
  return [name, shapeText(shape), role, notes.filter(Boolean).join(', ')];
}

/**
 * Says whether statistics are applied, since a policy that lacks its own fails without an error.
 * @param {Spec} spec
 */
export function describeBriefly(spec) {
  const standardized = spec.inputs.some(({ mean }) => mean);
  const multiplyAdds = spec.layers.reduce((sum, layer) => sum + layer.multiplyAdds, 0);
  return table([
    ['Observation', counted(spec.observationSize, 'value')],
    ['Normalizer', standardized ? 'applied' : 'none applied'],
    ['Action', actionText(spec.action)],
    ['Sampling', spec.action.canSample ? 'yes' : 'no'],
    ['Recurrent', spec.recurrent ? 'yes' : 'no'],
    ['Size', `${counted(spec.parameters, 'parameter')}, ${counted(multiplyAdds, 'multiply-add')}`],
  ]);
}

/** @param {Spec} spec */
export function describeFully(spec) {
  /** @type {(title: string, rows: unknown[][]) => string[]} */
  const section = (title, rows) => (rows.length > 0 ? ['', title, ...table(rows, 2)] : []);
  return [
    ...describeBriefly(spec),
    ...section('Inputs', spec.inputs.map(inputRow)),
    ...section(
      'Outputs',
      spec.outputs.map(({ name, shape, kind }) => [name, shapeText(shape), kind]),
    ),
    ...section('Action names', Object.entries(spec.action.names ?? [])),
    ...section(
      'Layers',
      spec.layers.map((layer) => [
        layer.op,
        layer.function,
        shapeText(layer.shape),
        layer.parameters ? counted(layer.parameters, 'parameter') : '',
      ]),
    ),
    ...section('Metadata', Object.entries(spec.metadata)),
  ];
}
