import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { loadPolicy } from 'rlwasm';
import { ACTIONS, controlsOf } from '../../demo/driving/actions.js';
import createEnvironment from '../../demo/envs/driving.js';
import { needsDemo, policyUrl } from '../helpers/robots.js';
import { startDemo } from './demo-page.js';

const reading = (page, name) => page.locator(`dt:text-is("${name}") + dd`);
const button = (page, name) => page.getByRole('button', { name });
const cameraBytes = (page) =>
  page
    .locator('.driving-camera')
    .evaluate((canvas) => [...canvas.getContext('2d').getImageData(0, 0, 64, 40).data]);
const frames = (page, count) =>
  page.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);

describe('the driving view', needsDemo, () => {
  let demo;
  before(async () => (demo = await startDemo()));
  after(() => demo.close());

  test('shows the very image and action that Node.js gets at the same step', async (t) => {
    const page = await demo.open(t, '#driving');
    await reading(page, 'speed')
      .filter({ hasText: /^[5-9]\./ })
      .waitFor();
    await button(page, 'Pause').click();
    await frames(page, 2);
    const image = Buffer.from(await cameraBytes(page));
    await frames(page, 10);
    assert.deepEqual(Buffer.from(await cameraBytes(page)), image, 'it is paused');
    assert.equal(await reading(page, 'town').textContent(), '0');

    const policy = await loadPolicy(policyUrl('driving'));
    const environment = createEnvironment();
    let step = environment.reset(0);
    let action, logits;
    while (!image.equals(Buffer.from(step.observation.image.data))) {
      assert.equal(step.info.outcome, undefined, 'no step of the route has that image');
      action = policy.act(step.observation);
      logits = policy.run(step.observation).output;
      step = environment.step(action);
    }
    const bars = await page
      .getByRole('meter')
      .evaluateAll((meters) => meters.map((meter) => Number(meter.ariaValueNow)));
    const chosen = ACTIONS[action.discrete[0]];
    assert.deepEqual(bars.slice(0, 3), controlsOf(chosen));
    assert.equal(await page.locator('.picked').textContent(), chosen.name);
    const total = logits.reduce((sum, logit) => sum + Math.exp(logit), 0);
    logits.forEach((logit, i) => assert.ok(Math.abs(bars[3 + i] - Math.exp(logit) / total) < 1e-6));
  });

  test('takes a turn given by key, and then arrives', async (t) => {
    const page = await demo.open(t, '#driving');
    await page.getByText('not CARLA').waitFor();
    await page.keyboard.press('ArrowRight');
    await page.getByRole('button', { name: 'Right', pressed: true }).waitFor();
    await button(page, '4× speed').click();
    await reading(page, 'command').filter({ hasText: 'turn right' }).waitFor();
    await page.getByRole('button', { name: 'Right', pressed: false }).waitFor();
    await reading(page, 'town').filter({ hasText: '1' }).waitFor();
    assert.equal(await reading(page, 'arrived').textContent(), '1 of 1');
  });

  test('changes town on request, and gives the arrow keys back when left', async (t) => {
    const page = await demo.open(t, '#driving');
    await button(page, 'Pause').click();
    const first = await cameraBytes(page);
    await button(page, 'New town').press('Enter');
    await reading(page, 'town').filter({ hasText: '1' }).waitFor();
    assert.notDeepEqual(await cameraBytes(page), first);

    await page.getByRole('link', { name: 'Bring your own' }).click();
    await page.locator('.yours').waitFor();
    const unhandled = await page.evaluate(() =>
      dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowUp', cancelable: true })),
    );
    assert.ok(unhandled);
  });
});
