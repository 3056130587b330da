import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { ROBOTS } from '../../demo/robots/catalog.js';
import { loadPolicy } from '../../js/index.js';
import { assertClose } from '../helpers/data.js';
import { needsDemo, openEnv, policyUrl } from '../helpers/robots.js';
import { startDemo } from './demo-page.js';

const part = (page, name) => page.locator(`[data-part="${name}"]`);
const reading = async (page, name) =>
  Number((await part(page, name).textContent()).replaceAll(',', ''));
const ready = (page, name) => page.locator(`[data-robot="${name}"] [aria-busy="false"]`).waitFor();

const frames = (page, count = 2) =>
  page.evaluate(async (count) => {
    for (let i = 0; i < count; i++) await new Promise(requestAnimationFrame);
  }, count);

const passes = (page, name, least) =>
  page.waitForFunction(
    ([name, least]) => Number(document.querySelector(`[data-part="${name}"]`).value) > least,
    [name, least],
  );

// A headless page is never really hidden.
const setHidden = (page, value) =>
  page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, value);

/** Presses Step, and gives what the bars then show. */
async function step(page, count) {
  await part(page, 'step').evaluate((button, count) => {
    for (let i = 0; i < count; i++) button.click();
  }, count);
  await frames(page);
  const bars = page.getByRole('meter');
  return bars.evaluateAll((meters) => meters.map((meter) => Number(meter.ariaValueNow)));
}

/** The same steps without the page. */
async function replay(t, name, seed, count) {
  const [env, policy] = [await openEnv(t, name), await loadPolicy(policyUrl(name))];
  let { observation } = env.reset(seed);
  let action;
  for (let i = 0; i < count; i++) ({ observation } = env.step((action = policy.act(observation))));
  return action;
}

/** Runs in the page: keeps count of what the garbage collector does not free. */
function watchResources() {
  const memories = [];
  let buffers = 0;
  const remember = (result) => {
    const exported = Object.values((result.instance ?? result).exports);
    memories.push(...exported.filter((value) => value instanceof WebAssembly.Memory));
    return result;
  };
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct: (Instance, args) => remember(new Instance(...args)),
  });
  for (const name of ['instantiate', 'instantiateStreaming']) {
    const original = WebAssembly[name];
    WebAssembly[name] = (...args) => original(...args).then(remember);
  }
  for (const [name, change] of Object.entries({ createBuffer: 1, deleteBuffer: -1 })) {
    const original = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...args) {
      buffers += change;
      return original.apply(this, args);
    };
  }
  globalThis.resources = () => ({ buffers, wasm: memories.map(({ buffer }) => buffer.byteLength) });
}

describe('the robots of the built demo', needsDemo, () => {
  let demo;
  before(async () => (demo = await startDemo()));
  after(() => demo?.close());

  /** A visitor who asks for reduced motion finds the robots paused. */
  async function openPaused(t, name, options) {
    const page = await demo.open(t, `?robot=${name}&crowd=1`, {
      reducedMotion: 'reduce',
      ...options,
    });
    await ready(page, name);
    return page;
  }

  test('the first screen shows progress, runs unasked, and stops while hidden', async (t) => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const prepare = (page) =>
      page.route('**/mujoco*.wasm', (route) => held.then(() => route.continue()));
    const page = await demo.open(t, '', { prepare });
    await page.getByRole('progressbar', { name: 'Loading the physics engine' }).waitFor();
    release();
    await ready(page, 'humanoid');
    await passes(page, 'distance', 0.1);
    assert.ok((await reading(page, 'policyTime')) > 0);

    await setHidden(page, true);
    const steps = await reading(page, 'steps');
    await frames(page, 10);
    assert.equal(await reading(page, 'steps'), steps);
    await setHidden(page, false);
    await passes(page, 'steps', steps);
  });

  test("each robot's bars equal its policy's actions", async (t) => {
    const page = await openPaused(t, 'reacher');
    for (const { name, title } of ROBOTS) {
      await page.getByRole('button', { name: title }).click();
      await ready(page, name);
      assertClose(await step(page, 12), await replay(t, name, 0, 12), name, 1e-3);
      assert.equal(await reading(page, 'steps'), 12);
    }
    assert.equal(await page.getByRole('meter', { name: 'elbow' }).count(), 1);
  });

  test('seed, crowd and sampling do what they say', async (t) => {
    const page = await openPaused(t, 'halfcheetah');
    await part(page, 'seed').fill('5');
    await part(page, 'seed').press('Enter');
    const mean = await step(page, 10);
    assertClose(mean, await replay(t, 'halfcheetah', 5, 10), 'seed 5', 1e-3);

    await part(page, 'size').fill('20');
    assert.deepEqual(await step(page, 10), mean);
    assert.match(await part(page, 'batch').textContent(), /20 robots in one call/);

    await part(page, 'mode').selectOption('sampled');
    const sampled = await step(page, 10);
    assert.notDeepEqual(sampled, mean);
    await part(page, 'reset').click();
    assert.deepEqual(await step(page, 10), sampled);
  });

  test('dragging the robot shoves it, and dragging the floor does not', async (t) => {
    const page = await openPaused(t, 'ant');
    const { x, y, width, height } = await part(page, 'canvas').boundingBox();
    async function drag(fromX, fromY) {
      await part(page, 'reset').click();
      await frames(page);
      await page.mouse.move(fromX, fromY);
      await page.mouse.down();
      await page.mouse.move(fromX + 200, fromY);
      await frames(page);
      await step(page, 10);
      await page.mouse.up();
      return { distance: await reading(page, 'distance'), bars: await step(page, 0) };
    }
    const shoved = await drag(x + width / 2, y + height / 2 - 15);
    const alone = await drag(x + 20, y + height * 0.8);
    assertClose(alone.bars, await replay(t, 'ant', 0, 10), 'orbiting', 1e-3);
    assert.ok(shoved.distance > alone.distance, `${shoved.distance} m against ${alone.distance} m`);
  });

  test('the keyboard picks a robot, plays, and shoves it out of its range', async (t) => {
    const page = await openPaused(t, 'walker2d');
    await page.getByRole('button', { name: 'Walker2d' }).focus();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await ready(page, 'hopper');
    await step(page, 100);
    assert.match(await part(page, 'caption').textContent(), /all in range/);

    for (let i = 0; i < 20 && !(await part(page, 'fell').isVisible()); i++) {
      await part(page, 'canvas').press('ArrowLeft');
      await frames(page);
      await step(page, 30);
    }
    assert.ok(await part(page, 'fell').isVisible());
    await step(page, 80);
    assert.match(await part(page, 'caption').textContent(), /out of range: (torso|hip|knee|ankle)/);

    await part(page, 'reset').press('Enter');
    await part(page, 'canvas').press('Space');
    await passes(page, 'distance', 0.1);
  });

  test('a policy that fails to load says so, and the others still work', async (t) => {
    const prepare = (page) => page.route('**/ant*.rlw', (route) => route.fulfill({ status: 404 }));
    const page = await openPaused(t, 'reacher', { prepare, expected: /404/ });
    await page.getByRole('button', { name: 'Ant' }).click();
    assert.match(await page.getByRole('alert').textContent(), /404/);
    await page.getByRole('button', { name: 'Hopper' }).click();
    await ready(page, 'hopper');
    assert.equal((await step(page, 1)).length, 3);
    assert.equal(await page.getByRole('alert').count(), 0);
  });

  test('switching robots 54 times does not grow memory', async (t) => {
    const prepare = (page) => page.addInitScript(watchResources);
    const page = await openPaused(t, 'reacher', { prepare });
    const devtools = await page.context().newCDPSession(page);
    async function tour(rounds) {
      const names = Array(rounds)
        .fill(ROBOTS.map(({ name }) => name))
        .flat();
      await setHidden(page, false);
      await page.evaluate(async (names) => {
        for (const name of names) {
          await document.querySelector(`.picker [value="${name}"]`).onclick();
          document.querySelector('[data-part="step"]').click();
          await new Promise(requestAnimationFrame);
        }
      }, names);
      await frames(page);
      // Every frame replaces the figures' text nodes, which would be counted until collected.
      await setHidden(page, true);
      await devtools.send('HeapProfiler.collectGarbage');
      const { usedSize } = await devtools.send('Runtime.getHeapUsage');
      const { nodes, jsEventListeners } = await devtools.send('Memory.getDOMCounters');
      return { usedSize, nodes, jsEventListeners, ...(await page.evaluate('resources()')) };
    }
    const { usedSize: heapBefore, ...before } = await tour(2);
    const { usedSize: heapAfter, ...later } = await tour(9);
    assert.ok(before.wasm.length >= 2 && before.buffers > 0, JSON.stringify(before));
    assert.deepEqual(later, before);
    // The optimizing compiler's code counts as heap too.
    assert.ok(heapAfter - heapBefore < 1.5e6, `the heap grew by ${heapAfter - heapBefore} bytes`);
  });
});
