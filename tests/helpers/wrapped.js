// An encoder, a policy and an environment that replays what they were given in PyTorch.
import { readFileSync } from 'node:fs';

import { loadPolicy } from 'rlwasm';
import { createBuilder } from 'rlwasm/build';

import { fixture } from './data.js';

export const readExpected = (name) =>
  JSON.parse(readFileSync(fixture(`building/${name}.expected.json`), 'utf8'));

/** The options of a layer from a PyTorch state dict. */
export const torchLayer = (state, prefix) => ({
  weights: state[`${prefix}weight`],
  bias: state[`${prefix}bias`],
  layout: 'out-in',
});

export async function build(describe) {
  const net = await createBuilder();
  describe(net);
  return loadPolicy(net.finish());
}

/** An environment that gives the observations in turn, and keeps the actions. */
export function replay(observationSpace, observations, actionSpace = { n: 2 }) {
  let at = 0;
  return {
    observationSpace,
    actionSpace,
    actions: [],
    reset: (seed) => ({ observation: observations[(at = 0)], info: { seed } }),
    step(action) {
      this.actions.push(action);
      const observation = observations[++at % observations.length];
      return {
        observation,
        reward: at,
        terminated: at === observations.length,
        truncated: false,
        info: {},
      };
    },
    clone: () => replay(observationSpace, observations, actionSpace),
  };
}

export async function loadWrapped() {
  const { steps, ...weights } = readExpected('wrapped');
  const encoder = await build((net) => {
    const x = net.conv(net.input('image', [5, 5, 3]), {
      ...torchLayer(weights.encoder, '0.'),
      size: 3,
      stride: 2,
      activation: 'relu',
    });
    net.output(
      'mean_logvar',
      net.dense(net.flatten(net.transpose(x, [2, 0, 1])), torchLayer(weights.encoder, '3.')),
    );
  });
  const policy = await build((net) =>
    net.action({
      continuous: net.dense(net.input('obs', 5), torchLayer(weights.policy, '')),
      logStd: 0,
    }),
  );
  const env = replay(
    { joints: { low: [-3, 10], high: [1, 20] }, camera: { shape: [5, 5, 3], low: 0, high: 255 } },
    steps.map(({ joints, camera }) => ({ joints, camera })),
    { low: [-0.5, 0], high: [0.25, 8] },
  );
  return { encoder, policy, env, steps };
}
