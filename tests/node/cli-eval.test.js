import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { loadPolicy } from 'rlwasm';
import { Pendulum } from 'rlwasm/envs/pendulum';
import { readNpz } from '../../js/cli/npy.js';
import { CARTPOLE, rlwasm, scratchFolder, start } from '../helpers/cli.js';
import { assertClose, fixture, needsShared, shared } from '../helpers/data.js';

const path = scratchFolder();
const RECURRENT = fixture('cli/recurrent.onnx');
const evaluate = async (...args) => JSON.parse((await rlwasm('eval', ...args, '--json')).stdout);
const numbersOf = (result) => result.episodes.map(({ episode }) => episode);
const troubled = (trouble, ...flags) => [
  ...['eval', CARTPOLE, '--env', fixture('envs/troubled.js'), '--episodes', 5, '--seed', 10],
  ...['--env-options', JSON.stringify({ trouble, seed: 12 }), '--json', ...flags],
];

test('the shipped policy scores 500', async () => {
  const { code, stdout, stderr } = await rlwasm(
    'eval',
    CARTPOLE,
    '--env',
    'CartPole-v1',
    '-n',
    100,
  );
  assert.deepEqual([code, stderr], [0, '']);
  assert.match(stdout, /Mean return +500 over 100 episodes/);
});

test('any number of workers, and any split, give the same result', async () => {
  const run = (...flags) => evaluate(RECURRENT, '--env', 'pendulum', ...flags);
  const whole = await run('-n', 11, '--workers', 0);
  assert.ok(whole.stdReturn > 0);
  assert.deepEqual(await run('-n', 11), whole);
  assert.deepEqual(await run('-n', 11, '--workers', 3, '--envs', 2), whole);
  assert.deepEqual((await run('-n', 4, '--first-episode', 7)).episodes, whole.episodes.slice(7));
});

test('a recording replays, and is the same for any number of workers', async () => {
  const record = (name, ...flags) =>
    evaluate(
      RECURRENT,
      '--env',
      'pendulum',
      '-n',
      3,
      '--max-steps',
      7,
      '--record',
      path(name),
      ...flags,
    );
  await record('one.npz');
  await record('two.npz', '--workers', 2);
  assert.deepEqual(readFileSync(path('one.npz')), readFileSync(path('two.npz')));

  const saved = await readNpz(readFileSync(path('one.npz')));
  assert.deepEqual([saved.observations.shape, saved.observations.dtype], [[21, 3], 'float32']);
  assert.deepEqual([saved.actions.shape, saved.dones.dtype], [[21, 1], 'bool']);
  const [policy, env] = [await loadPolicy(RECURRENT), new Pendulum()];
  for (let at = 0, step; at < 21; at++) {
    if (at % 7 === 0) {
      policy.reset();
      step = env.reset(at / 7);
    }
    assert.deepEqual(saved.observations.data.slice(3 * at, 3 * at + 3), step.observation);
    const action = policy.act(step.observation);
    step = env.step(action);
    const row = ['actions', 'rewards', 'dones', 'terminated', 'episode_starts', 'episodes'];
    assert.deepEqual(
      row.map((name) => saved[name].data[at]),
      [action[0], step.reward, Number(at % 7 === 6), 0, Number(at % 7 === 0), Math.floor(at / 7)],
    );
  }
});

for (const workers of [0, 2]) {
  test(`a failure is named and the other episodes are kept, with ${workers} workers`, async () => {
    const { code, stdout, stderr } = await rlwasm(...troubled('throw', '--workers', workers));
    assert.equal(code, 1);
    assert.match(stderr, /Episode 2 \(seed 12\) failed after 3 steps: The cart derailed/);
    assert.match(stderr, /Starting seed 10/);
    assert.deepEqual(numbersOf(JSON.parse(stdout)), [0, 1, 3, 4]);
  });
}

test('an environment that ends its thread loses no finished episode', async () => {
  const { code, stdout } = await rlwasm(...troubled('exit', '--envs', 1));
  assert.equal(code, 1);
  assert.deepEqual(numbersOf(JSON.parse(stdout)), [0, 1]);
});

for (const [trouble, workers] of [
  ['wait', 0],
  ['wait', 1],
  ['block', 1],
]) {
  test(`Ctrl-C keeps finished episodes: ${trouble}, with ${workers} workers`, async () => {
    const file = path(`${trouble}${workers}.npz`);
    const run = start(...troubled(trouble, '--envs', 1, '--workers', workers, '--record', file));
    await run.printedMatch('stderr', /Stuck/);
    run.child.kill('SIGINT');
    const { code, stdout } = await run.done;
    const result = JSON.parse(stdout);
    assert.deepEqual([code, result.interrupted, numbersOf(result)], [130, true, [0, 1]]);
    assert.deepEqual((await readNpz(readFileSync(file))).actions.shape, [1000]);
  });
}

test('a policy for another task is refused before anything is written', async () => {
  const file = path('unfit.npz');
  const { error } = await evaluate(CARTPOLE, '--env', 'pendulum', '--record', file);
  assert.equal(error.code, 'MISMATCH');
  assert.match(error.message, /takes 4 values, but the environment has 3/);
  assert.ok(!existsSync(file));
});

test('all that an environment prints goes to standard error, and its timers end', async () => {
  const chatty = `setInterval(() => {}, 1000);
    export default { reset: () => [0, 0, 0, 0], step: () => [[0, 0, 0, 0], 1, !console.log('step')] };`;
  for (const workers of [0, 2]) {
    const flags = ['--env', path('chatty.mjs', chatty), '-n', 3000, '--workers', workers, '--json'];
    const { stdout, stderr } = await rlwasm('eval', CARTPOLE, ...flags);
    assert.equal(JSON.parse(stdout).steps, 3000);
    assert.equal(stderr, 'step\n'.repeat(3000));
  }
});

test('a module that cannot be imported is named', async () => {
  const { error } = await evaluate(CARTPOLE, '--env', path('typo.mjs', 'export default ('));
  assert.match(error.message, /Cannot import the environment .*typo.mjs/);
});

test("the zoo's checkpoints score as they do in Gymnasium", needsShared, async () => {
  for (const name of ['ppo', 'dqn', 'qrdqn']) {
    const result = await evaluate(shared(`sb3/${name}_CartPole-v1.zip`), '--env', 'cartpole');
    assert.equal(result.meanReturn, 500, name);
  }
  const statistics = ['--normalizer', shared('sb3/a2c_Pendulum-v1.vecnormalize.pkl')];
  for (const [name, flags, returns] of [
    ['a2c', statistics, [-123, 0, -116]],
    ['sac', [], [-130, -6, -124]],
  ]) {
    const result = await evaluate(
      shared(`sb3/${name}_Pendulum-v1.zip`),
      '--env',
      'pendulum',
      ...flags,
    );
    assert.ok(result.meanReturn > -250, name);
    const first = result.episodes.slice(0, 3).map((episode) => Math.round(episode.return));
    assertClose(first, returns, name);
  }
});
