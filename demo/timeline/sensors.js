// Draws each sensor of a recording at one step: images as images, anything else as bars.
import { create } from '../dom.js';

/** @typedef {import('rlwasm/mlagents').Sensor} Sensor */
/** @typedef {{ parts: Element[], draw(values: Float32Array): void }} Drawing */

const MAX_SENSORS = 16;
const MAX_PICTURES = 12;
const MAX_BARS = 512;
const MAX_SIDE = 4096;

/** Channels in threes are colour frames; any other count is drawn a channel at a time. @param {Sensor} sensor @returns {Drawing} */
function pictures({ shape, channelsFirst }) {
  const [channels, height, width] = channelsFirst ? shape : [shape[2], shape[0], shape[1]];
  const [channelStride, pixelStride] = channelsFirst ? [height * width, 1] : [1, channels];
  const colours = channels % 3 === 0 ? 3 : 1;
  const canvases = Array.from({ length: Math.min(channels / colours, MAX_PICTURES) }, () =>
    create('canvas', { width, height }),
  );
  const image = new ImageData(width, height);
  image.data.fill(255);
  return {
    parts: canvases,
    draw: (values) =>
      canvases.forEach((canvas, picture) => {
        for (let colour = 0; colour < 3; colour++) {
          const first = (picture * colours + (colour % colours)) * channelStride;
          for (let pixel = 0; pixel < height * width; pixel++) {
            image.data[4 * pixel + colour] = 255 * values[first + pixel * pixelStride];
          }
        }
        canvas.getContext('2d')?.putImageData(image, 0, 0);
      }),
  };
}

/** Each bar is scaled by the most that its value reaches. @param {Sensor} sensor @param {Float32Array} all @returns {Drawing} */
function bars({ size }, all) {
  const reach = new Float32Array(Math.min(size, MAX_BARS));
  for (let row = 0; row < all.length; row += size) {
    for (let i = 0; i < reach.length; i++) reach[i] = Math.max(reach[i], Math.abs(all[row + i]));
  }
  const items = Array.from(reach, () => create('i'));
  return {
    parts: [create('div', { className: 'timeline-bars' }, ...items)],
    draw: (values) =>
      items.forEach((bar, i) => {
        bar.style.transform = `scaleY(${values[i] / reach[i] || 0})`;
        bar.className = values[i] < 0 ? 'below' : '';
      }),
  };
}

/** @param {import('rlwasm/mlagents').Demonstration} demonstration */
export function sensorViews({ spec, observations }) {
  const sensors = [...spec.observations.entries()].filter(([, { size }]) => size > 0);
  return sensors.slice(0, MAX_SENSORS).map(([index, sensor]) => {
    const { shape, size } = sensor;
    const isImage = shape.length === 3 && Math.max(...shape) <= MAX_SIDE;
    const { parts, draw } = isImage ? pictures(sensor) : bars(sensor, observations[index]);
    const name = sensor.name || `Sensor ${index}`;
    const element = create(
      'figure',
      { className: 'timeline-sensor' },
      create(
        'figcaption',
        {},
        name,
        create('span', { className: 'muted' }, ` [${shape.join(', ')}]`),
      ),
      create('div', { role: 'img', ariaLabel: `${name} at this step` }, ...parts),
    );
    /** @param {number} step */
    const show = (step) => draw(observations[index].subarray(step * size, (step + 1) * size));
    return { element, show };
  });
}
