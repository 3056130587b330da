import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, test } from 'node:test';
import { fixture } from '../helpers/data.js';
import { startDemo } from './demo-page.js';

const demo = await startDemo();
after(() => demo.close());
const expected = JSON.parse(await readFile(fixture('demo/expected.json'), 'utf8'))['hybrid.demo'];

/** `edit` may change each file's bytes. */
async function openWith(t, names, edit = (bytes) => bytes) {
  const page = await demo.open(t, '#yours');
  const files = names.map(async (name) => ({
    name,
    mimeType: 'application/octet-stream',
    buffer: edit(await readFile(fixture(`demo/${name}`))),
  }));
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles(await Promise.all(files));
  await page.locator('.timeline').waitFor();
  return page;
}

test("the timeline steps by keyboard, showing the image and both sides' actions", async (t) => {
  const page = await openWith(t, ['hybrid.demo', 'hybrid.onnx']);
  await page.getByRole('button', { name: 'Next episode' }).press('Enter');
  await page.getByRole('slider', { name: 'Step' }).press('ArrowRight');
  assert.equal(
    await page.locator('.timeline-position').innerText(),
    'Step 6 of 14, episode 2 of 3',
  );

  const drawn = await page
    .locator('.timeline-sensor canvas')
    .evaluate((canvas) => [...canvas.getContext('2d').getImageData(0, 0, 5, 4).data]);
  const image = expected.observations[0]
    .slice(6 * 60, 7 * 60)
    .map((value) => Math.round(255 * value));
  assert.deepEqual(
    drawn.filter((_, i) => i % 4 < 3),
    image,
  );
  const choice = expected.policy.discrete[6 * 2];
  const branch = await page.locator('.timeline-track', { hasText: 'Branch 0' }).innerText();
  assert.match(branch, new RegExp(`recorded ${choice}, policy ${choice}\\s+agrees on 100.0%`));

  await page.getByRole('button', { name: 'Play' }).press('Space');
  await page.getByText('Step 13 of 14').waitFor();
});

test('a policy that does not fit is named beside the recording, whose names stay text', async (t) => {
  const rename = (bytes) =>
    Buffer.from(bytes.toString('latin1').replace('Walker?team=0', '<img src=bad>'), 'latin1');
  const page = await openWith(t, ['hybrid.demo', 'joined.onnx'], rename);
  assert.match(await page.locator('.timeline [role=alert]').innerText(), /action dimensions/);
  assert.match(await page.locator('.timeline-title').innerText(), /<img src=bad>/);
  assert.equal(await page.locator('.timeline img').count(), 0);
  assert.match(await page.locator('.timeline-now').last().innerText(), /^recorded \d$/);
});
