// rlwasm through its public API, with every input copy and check that a user's call has.
import { loadPolicy } from '../../js/index.js';

export const MODES = { exact: {}, fast: { math: 'fast' }, int16: { precision: 'int16' } };

// Each gives the step function for one way of calling.
const STYLES = {
  'output array': (actor, out, { observations }) => (i) => actor.act(observations(i), out),
  'new array': (actor, out, { observations }) => (i) => actor.act(observations(i)),
  'named input': (actor, out, { observations }) => (i) => actor.act({ obs: observations(i) }, out),
  'uint8 pixels': (actor, out, { pixels }) => (i) => actor.act({ obs: pixels(i) }, out),
  'direct buffer': (actor, out, { observations }) => (i) => {
    actor.input().set(observations(i));
    return actor.step(out);
  },
}; // prettier-ignore

export async function prepareRlwasm(mode, workload) {
  const { graph, onnx, agents, style = 'output array', sample = false, options } = workload;
  const policy = await loadPolicy(onnx, { ...MODES[mode], ...options });
  const alone = agents === 1 && !sample && style !== 'direct buffer';
  const actor = alone ? policy : policy.agents(agents, { sample });
  const out = new Float32Array(agents * graph.action.shape[0]);
  return { step: STYLES[style](actor, out, workload), dispose: () => policy.dispose() };
}
