import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import createCartPole from 'rlwasm/envs/cartpole';
import createPendulum from 'rlwasm/envs/pendulum';
import { assertClose, fixture } from '../helpers/data.js';

const recorded = JSON.parse(readFileSync(fixture('envs/gymnasium.json'), 'utf8'));

for (const [name, create] of Object.entries({
  cartpole: createCartPole,
  pendulum: createPendulum,
})) {
  for (const episode of recorded[name]) {
    test(`${name} follows Gymnasium from seed ${episode.seed}`, () => {
      const env = create();
      assertClose(env.reset(episode.seed).observation, episode.observations[0], 'start', 1e-6);
      episode.actions.forEach((action, t) => {
        const step = env.step(action);
        const last = t === episode.actions.length - 1;
        assertClose(step.observation, episode.observations[t + 1], `step ${t}`, 1e-5);
        assertClose([step.reward], [episode.rewards[t]], `reward ${t}`, 1e-5);
        assert.equal(step.terminated, last && episode.terminated);
        assert.equal(step.truncated, last && episode.truncated);
      });
      assertClose(env.reset().observation, episode.nextStart, 'reset without a seed', 1e-6);
    });
  }
}

test('the example environments refuse bad actions and seeds', () => {
  assert.throws(() => createCartPole().step(2), /0 or 1, not 2/);
  assert.throws(() => createPendulum().step([NaN]), /one torque/);
  assert.throws(() => createPendulum().reset(-1), /whole number/);
});
