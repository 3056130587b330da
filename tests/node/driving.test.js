import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { test } from 'node:test';
import { loadPolicy } from 'rlwasm';
import { evaluate } from 'rlwasm/env';
import { controlsOf } from '../../demo/driving/actions.js';
import { Command } from '../../demo/driving/route.js';
import { Simulator } from '../../demo/driving/simulator.js';
import { advise, choose } from '../../demo/driving/training/teacher.js';
import createEnvironment from '../../demo/envs/driving.js';

const BUNDLE = new URL('../../demo/policies/driving.rlw', import.meta.url);

const teach = (simulator) => controlsOf(choose(advise(simulator)));

function outcomeOf(seed, driver) {
  const simulator = new Simulator(seed);
  while (!simulator.outcome) simulator.step(driver(simulator));
  return simulator.outcome;
}

test('a seed decides the town, the route and the image', () => {
  const [first, again, other] = [7, 7, 8].map((seed) => createEnvironment().reset(seed));
  assert.deepEqual(first, again);
  assert.notDeepEqual(first.observation.image, other.observation.image);
  assert.notEqual(first.observation.distance, other.observation.distance);
});

test('the teacher arrives, and each kind of bad driving is judged', () => {
  for (let seed = 0; seed < 10; seed++) assert.equal(outcomeOf(seed, teach), 'arrived');
  const neverStops = (simulator) =>
    simulator.route.command === Command.STOP ? [0, 0, teach(simulator)[2]] : teach(simulator);
  const drivers = {
    'timed out': () => [0, 0, 0],
    'left the road': () => [1, 0, 1],
    'left the route': () => [1, 0, -1],
    'missed the goal': neverStops,
  };
  for (const [outcome, driver] of Object.entries(drivers))
    assert.equal(outcomeOf(0, driver), outcome);
});

test('the bundle is under 2 MB, and finishes at least 90% of unseen routes', async () => {
  assert.ok(statSync(BUNDLE).size < 2e6);
  const policy = await loadPolicy(BUNDLE);
  const { episodes } = await evaluate(policy, createEnvironment, { episodes: 10 });
  const arrived = episodes.filter((episode) => episode.return === 1).length;
  assert.ok(arrived >= 9, `${arrived} of 10 arrived`);
});

test('the policy cannot drive without its camera', async () => {
  const policy = await loadPolicy(BUNDLE);
  const environment = createEnvironment();
  let step = environment.reset(0);
  while (!step.info.outcome) {
    step.observation.image.data.fill(128);
    step = environment.step(policy.act(step.observation));
  }
  assert.notEqual(step.info.outcome, 'arrived');
});

for (const [name, sine] of Object.entries({ LEFT: 1, STRAIGHT: 0, RIGHT: -1 })) {
  test(`asked for ${name}, the policy goes that way`, async () => {
    const policy = await loadPolicy(BUNDLE);
    const environment = createEnvironment();
    let step = environment.reset(3);
    const { car, route } = environment.simulator;
    const junction = route.request(Command[name]);
    let entry;
    while (route.progress < junction.end + 5) {
      if (route.progress < junction.start) entry = { ...car };
      step = environment.step(policy.act(step.observation));
      assert.equal(step.info.outcome, undefined);
    }
    assert.ok(Math.abs(entry.dx * car.dy - entry.dy * car.dx - sine) < 0.4);
  });
}
