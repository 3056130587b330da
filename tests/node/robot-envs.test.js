import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { ROBOTS } from '../../demo/robots/catalog.js';
import { seededUniform } from '../../js/envs/random.js';
import { assertClose, fixture, needsShared, shared } from '../helpers/data.js';
import { needsDemo, openEnv } from '../helpers/robots.js';

const RUNS = JSON.parse(readFileSync(fixture('robots/runs.json'), 'utf8'));
// The runs come from an older MuJoCo, in which Ant and Humanoid move very slightly differently.
const ENGINE_DRIFT = 1e-3;
// NumPy draws normal numbers by another method.
const NORMAL_VELOCITIES = ['ant', 'halfcheetah'];
const BENCHMARK_FILES = { halfcheetah: 'half_cheetah', humanoid: 'humanoid_oldmass' };
const CONSTANTS = [
  'body_mass',
  'dof_armature',
  'dof_damping',
  'jnt_stiffness',
  'jnt_range',
  'actuator_gear',
  'actuator_ctrlrange',
];

for (const { name, observationSize, actionSize } of ROBOTS) {
  describe(name, needsDemo, () => {
    test('has the listed spaces, and a name for every number', async (t) => {
      const env = await openEnv(t, name);
      assert.deepEqual(env.observationSpace.shape, [observationSize]);
      assert.deepEqual(env.actionSpace.shape, [actionSize]);
      assert.equal(new Set(env.observationNames()).size, observationSize);
      assert.equal(new Set(env.names('actuator')).size, actionSize);
    });

    test('gives the start, rewards, endings and observations that Gymnasium gave', async (t) => {
      const env = await openEnv(t, name);
      const { qpos, qvel, steps, lastObservation } = RUNS[name];
      env.reset(1);
      assertClose(env.data.qpos, qpos, 'starting positions', 1e-12);
      if (!NORMAL_VELOCITIES.includes(name)) assertClose(env.data.qvel, qvel, 'velocities', 1e-12);
      env.data.qvel.set(qvel);
      env.mujoco.mj_forward(env.model, env.data);
      let result;
      for (const [i, [action, reward, ...endings]] of steps.entries()) {
        result = env.step(action);
        assertClose([result.reward], [reward], `reward ${i}`, ENGINE_DRIFT);
        assert.deepEqual([result.terminated, result.truncated], endings, `step ${i}`);
      }
      assertClose(result.observation, lastObservation, 'last observation', ENGINE_DRIFT);
    });

    test("moves as the benchmark's model does", needsShared, async (t) => {
      const env = await openEnv(t, name);
      const { mujoco } = env;
      const xml = readFileSync(shared(`mjcf/${BENCHMARK_FILES[name] ?? name}.xml`), 'utf8');
      const model = mujoco.MjModel.from_xml_string(xml);
      const data = new mujoco.MjData(model);
      t.after(() => [data, model].forEach((part) => part.delete()));
      for (const field of CONSTANTS) assertClose(env.model[field], model[field], field, 1e-12);

      // Contact is chaotic, so both start each step from one state. The run goes on past the fall.
      const uniform = seededUniform(1);
      env.reset(1);
      for (let step = 0; step < 300; step++) {
        for (const field of ['qpos', 'qvel', 'qacc_warmstart']) data[field].set(env.data[field]);
        const action = env.actionSpace.high.map((high) => uniform(-high, high));
        data.ctrl.set(action);
        env.step(action);
        const frames = Math.round(env.dt / model.opt.timestep);
        for (let frame = 0; frame < frames; frame++) mujoco.mj_step(model, data);
        assertClose(env.data.qpos, data.qpos, `positions at step ${step}`, 1e-6);
        assertClose(env.data.qvel, data.qvel, `velocities at step ${step}`, 1e-6);
      }
    });

    test('starts from a state that depends on the seed alone', async (t) => {
      const env = await openEnv(t, name);
      const first = env.reset(7).observation;
      env.step(env.actionSpace.high);
      assert.notDeepEqual(env.reset().observation, first);
      assert.notDeepEqual(env.reset(8).observation, first);
      assert.deepEqual(env.reset(7).observation, first);
    });
  });
}

test('a bad action is refused by name', needsDemo, async (t) => {
  const env = await openEnv(t, 'hopper');
  assert.throws(() => env.step([0, 0]), /takes 3 actions, not 2/);
  assert.throws(() => env.step([0, NaN, 0]), /Action 1 is NaN/);
});
