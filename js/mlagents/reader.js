// Drives the C reader: feeds it windows of a file, and copies its blocks of steps out.
import { RlwasmError, messageOf } from '../errors.js';
import { refuseWrapper } from '../import/kinds.js';
import { throwIfAborted } from '../source.js';
import { readRange } from './files.js';
import { STAGE, readBlock, readCursor, readFileFacts, readSpec } from './structs.js';

/** @typedef {import('./files.js').RangeFile} RangeFile */
/** @typedef {import('./load.js').StepColumns} StepColumns */
/** @typedef {Awaited<ReturnType<Reader['scan']>>} Scan */

const WINDOW_BYTES = 1 << 19;
const SIGNATURE_BYTES = 256;

/** Wasm memory that only grows, by doubling. */
class Scratch {
  pointer = 0;
  capacity = 0;

  /**
   * @param {import('./structs.js').Bench} bench
   * @param {number} size
   */
  reserve(bench, size) {
    if (size > this.capacity) {
      this.capacity = Math.max(size, 2 * this.capacity);
      this.pointer = bench.alloc(this.capacity);
    }
    return this.pointer;
  }
}

export class Reader {
  #bench;
  #signal;
  #window = new Scratch();
  #pixels = new Scratch();
  /** @type {{ file?: RangeFile, start: number, end: number }} what the window holds */
  #held = { start: 0, end: 0 };

  /**
   * @param {import('./structs.js').Bench} bench
   * @param {AbortSignal} [signal]
   */
  constructor(bench, signal) {
    this.#bench = bench;
    this.#signal = signal;
  }

  /**
   * Counts a file's steps and finds its spec.
   * @param {RangeFile} file
   * @param {boolean} partial
   */
  async scan(file, partial) {
    const bench = this.#bench;
    const start = new Uint8Array(Math.min(file.size, SIGNATURE_BYTES));
    await readRange(file, 0, start);
    refuseWrapper(start);
    const slot = bench.words([0]);
    bench.call('demo_open', file.size, Number(partial), slot);
    const [demo] = bench.readWords(slot, 1);
    while (readCursor(bench, demo).stage === STAGE.scanning) await this.#feed(file, demo);
    return { file, demo, ...readSpec(bench, demo), steps: readFileFacts(bench, demo).steps };
  }

  /**
   * Decodes a scanned file into `columns`, from row `start`, and gives what is then known of it.
   * @param {Scan} scan
   * @param {StepColumns} columns
   * @param {number} start
   * @param {(offset: number) => void} onOffset
   */
  async read(scan, columns, start, onOffset) {
    const bench = this.#bench;
    const { file, demo, spec, pngs } = scan;
    const png = pngs.some(({ count }) => count > 0) ? await import('fast-png') : undefined;
    const total = columns.rewards.length;
    const maskSize = spec.discreteBranches.reduce((sum, size) => sum + size, 0);
    while (readCursor(bench, demo).stage === STAGE.reading) {
      onOffset(await this.#feed(file, demo));
      const block = readBlock(bench, demo, pngs.length);
      if (png) this.#decodeImages(scan, block, png.decode);
      /** @type {(column: Float32Array | Int32Array | Uint8Array, pointer: number) => void} */
      const copy = (column, pointer) => {
        const rowBytes = column.byteLength / total;
        const rows = new Uint8Array(bench.buffer, pointer, block.steps * rowBytes);
        new Uint8Array(column.buffer, (start + block.firstStep) * rowBytes, rows.length).set(rows);
      };
      columns.observations.forEach((column, i) => copy(column, block.observations[i]));
      for (const [name, pointer] of Object.entries(block.columns)) {
        copy(columns[/** @type {keyof typeof block.columns} */ (name)], pointer);
      }
      if (block.masks)
        copy((columns.actionMasks ??= new Uint8Array(total * maskSize)), block.masks);
    }
    const facts = readFileFacts(bench, demo);
    // The next file's block reuses this one's memory.
    bench.exports.demo_close(demo);
    return facts;
  }

  /**
   * @param {RangeFile} file
   * @param {number} demo
   * @returns {Promise<number>} the offset from which it fed
   */
  async #feed(file, demo) {
    throwIfAborted(this.#signal);
    const bench = this.#bench;
    const { offset, wanted } = readCursor(bench, demo);
    if (this.#held.file !== file || offset < this.#held.start || offset + wanted > this.#held.end) {
      const size = Math.min(Math.max(wanted, WINDOW_BYTES), file.size - offset);
      const pointer = this.#window.reserve(bench, size);
      await readRange(file, offset, new Uint8Array(bench.buffer, pointer, size));
      this.#held = { file, start: offset, end: offset + size };
    }
    const { start, end } = this.#held;
    bench.call('demo_feed', demo, this.#window.pointer + offset - start, end - offset);
    return offset;
  }

  /**
   * @param {Scan} scan
   * @param {ReturnType<typeof readBlock>} block
   * @param {typeof import('fast-png').decode} decode
   */
  #decodeImages({ demo, pngs }, block, decode) {
    const bench = this.#bench;
    pngs.forEach(({ count, bytes }, sensor) => {
      if (count === 0) return;
      const pixels = this.#pixels.reserve(bench, count * bytes);
      for (let row = 0; row < block.steps; row++) {
        for (let i = 0; i < count; i++) {
          const [data, size] = bench.readWords(block.pngs[sensor] + (row * count + i) * 8, 2);
          try {
            const image = decode(new Uint8Array(bench.buffer, data, size), { checkCrc: true });
            new Uint8Array(bench.buffer, pixels + i * bytes, bytes).set(image.data);
          } catch (cause) {
            throw new RlwasmError(
              'BAD_FILE',
              `The PNG of observation ${sensor} in step ${block.firstStep + row} does not decode ` +
                `(${messageOf(cause)}). The recording is damaged: copy or record it again.`,
              { cause },
            );
          }
        }
        bench.exports.demo_put_pixels(demo, sensor, row, pixels);
      }
    });
  }
}
