// `rlwasm inspect` for ML-Agents recordings.
import { sum } from '../mlagents/columns.js';
import { loadDemonstration, toBrainParameters } from '../mlagents/index.js';
import { counted, figure, report, table } from './output.js';

/** @typedef {import('../mlagents/index.js').Demonstration} Demonstration */

/**
 * @param {Float32Array} values
 * @param {number} [first]
 * @param {number} [stride]
 */
function rangeOf(values, first = 0, stride = 1) {
  let [min, max] = [Infinity, -Infinity];
  for (let i = first; i < values.length; i += stride) {
    if (values[i] < min) min = values[i];
    if (values[i] > max) max = values[i];
  }
  return min <= max ? { min, max } : null;
}

/** @param {Demonstration} demonstration */
function countChoices({ spec, discreteActions, hasAction }) {
  const counts = spec.discreteBranches.map((size) => new Uint32Array(size));
  discreteActions.forEach((choice, i) => {
    counts[i % counts.length][choice] += hasAction[Math.floor(i / counts.length)];
  });
  return counts;
}

/** @param {Demonstration} demonstration */
function summarize(demonstration) {
  const { metadata, spec, steps, files, observations, rewards, dones } = demonstration;
  return {
    metadata,
    spec,
    brainParameters: toBrainParameters(spec.behaviorName, spec),
    steps,
    finishedEpisodes: dones.reduce((count, done) => count + done, 0),
    totalReward: rewards.reduce((total, reward) => total + reward, 0),
    hasMasks: demonstration.actionMasks !== null,
    observationRanges: observations.map((values) => rangeOf(values)),
    continuousRanges: Array.from({ length: spec.continuousSize }, (_, i) =>
      rangeOf(demonstration.continuousActions, i, spec.continuousSize),
    ),
    choiceCounts: countChoices(demonstration),
    files,
  };
}

/** @param {ReturnType<typeof rangeOf>} range */
const describeRange = (range) => (range ? `${figure(range.min)} to ${figure(range.max)}` : '');

/** @param {import('../mlagents/index.js').Sensor} sensor */
const describeSensor = ({ channelsFirst, compressed, type }) =>
  [
    channelsFirst !== undefined && (channelsFirst ? 'channels first' : 'channels last'),
    compressed && 'PNG',
    type === 1 && 'goal signal',
  ]
    .filter(Boolean)
    .join(', ');

/** @param {Uint32Array} counts */
function describeChoices(counts) {
  const total = sum([...counts]);
  const used = [...counts.entries()].filter(([, count]) => count > 0);
  const shares = used.map(([choice, count]) => `${choice}: ${figure((100 * count) / total)}%`);
  return (shares.length > 12 ? [...shares.slice(0, 12), '...'] : shares).join('  ');
}

/** @param {Demonstration['files'][number]} file */
const describeFile = ({ name, steps, layout, actionLag, cutOff, metadata }) => [
  name,
  counted(steps, 'step'),
  `${layout} layout`,
  `action lag ${actionLag}`,
  [cutOff && 'cut off', metadata.numberSteps === 0 && 'never closed'].filter(Boolean).join(', '),
];

/** @param {ReturnType<typeof summarize>} summary */
function describe(summary) {
  const { metadata, spec } = summary;
  const sensors = spec.observations.map((sensor, i) => [
    sensor.name || i,
    `[${sensor.shape.join(', ')}]`,
    describeRange(summary.observationRanges[i]),
    describeSensor(sensor),
  ]);
  const actions = [
    ...summary.continuousRanges.map((range, i) => [`continuous ${i}`, describeRange(range)]),
    ...summary.choiceCounts.map((counts, i) => [
      `branch ${i} (${counted(counts.length, 'choice')})`,
      describeChoices(counts),
    ]),
  ];
  return [
    ...table([
      ['Recording', metadata.name],
      ['Behaviour', spec.behaviorName],
      ['Steps', figure(summary.steps)],
      ['Finished episodes', figure(summary.finishedEpisodes)],
      ['Total reward', figure(summary.totalReward)],
      ...(metadata.numberEpisodes > 0 ? [['Mean reward', figure(metadata.meanReward)]] : []),
    ]),
    '',
    'Observations',
    ...table(sensors, 2),
    '',
    summary.hasMasks ? 'Actions, with masks' : 'Actions',
    ...table(actions, 2),
    '',
    'Files',
    ...table(summary.files.map(describeFile), 2),
  ];
}

/**
 * @param {string} path a recording, or a folder of them
 * @param {import('./command.js').Flags} flags
 */
export async function inspectDemo(path, flags) {
  const summary = summarize(await loadDemonstration(path, { partial: flags.partial }));
  report(flags, summary, () => describe(summary));
}
