// Finds the recordings that a source names. Local files and Blobs are read a range at a time.
import { RlwasmError, messageOf } from '../errors.js';
import { listFolder, locate, readSource } from '../source.js';

/** @typedef {import('../source.js').Source} Source */
/** @typedef {Source | Iterable<Source>} DemoSource a file, a folder, or a list of them */
/** @typedef {Parameters<typeof readSource>[1] & {}} ReadOptions */

/**
 * @typedef {object} RangeFile
 * @property {string} name
 * @property {number} size
 * @property {(offset: number, into: Uint8Array) => Promise<void>} read fills all of `into`
 */

/** @param {URL} url */
const baseName = (url) => decodeURIComponent(url.pathname.replace(/.*\//, ''));

/**
 * @param {URL} url
 * @returns {Promise<RangeFile | undefined>} nothing for what `readSource` should read or report
 */
async function openLocal(url) {
  const fs = globalThis.process?.getBuiltinModule?.('node:fs');
  const stats = await fs?.promises.stat(url).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  const read = process.getBuiltinModule('node:util').promisify(fs.read);
  return {
    name: baseName(url),
    size: stats.size,
    // Opened anew each time, so that no failure elsewhere can leave it open.
    async read(offset, into) {
      const descriptor = fs.openSync(url, 'r');
      try {
        const { bytesRead } = await read(descriptor, into, 0, into.length, offset);
        if (bytesRead < into.length) throw new Error('it shrank while it was being read');
      } finally {
        fs.closeSync(descriptor);
      }
    },
  };
}

/**
 * @param {Source} source
 * @param {ReadOptions} options
 * @returns {Promise<RangeFile>}
 */
async function openFile(source, options) {
  if (source instanceof Blob) {
    return {
      name: /** @type {File} */ (source).name ?? '',
      size: source.size,
      async read(offset, into) {
        into.set(new Uint8Array(await source.slice(offset, offset + into.length).arrayBuffer()));
      },
    };
  }
  const url = locate(source);
  const local = url?.protocol === 'file:' && (await openLocal(url));
  if (local) return local;
  const { name, bytes } = await readSource(source, { signal: options.signal });
  return {
    name,
    size: bytes.length,
    read: async (offset, into) => into.set(bytes.subarray(offset, offset + into.length)),
  };
}

/**
 * @param {RangeFile} file
 * @param {number} offset
 * @param {Uint8Array} into
 */
export const readRange = (file, offset, into) =>
  file.read(offset, into).catch((cause) => {
    throw new RlwasmError('BAD_SOURCE', `Cannot read the file: ${messageOf(cause)}.`, { cause });
  });

/** @param {Source} source */
async function expandFolder(source) {
  const entries = await listFolder(source);
  if (!entries) return [source];
  // Names that start with "._" are the shadows that macOS leaves on other file systems.
  const recordings = entries.filter((url) => /^(?!\._).*\.demo$/is.test(baseName(url)));
  if (recordings.length > 0) return recordings;
  throw new RlwasmError(
    'MISSING_FILE',
    `The folder ${source} has no .demo file. Name the folder that directly holds the recordings.`,
  );
}

/**
 * @param {DemoSource} source
 * @param {ReadOptions} options
 */
export async function openRecordings(source, options) {
  const isList =
    typeof source === 'object' && Symbol.iterator in Object(source) && !ArrayBuffer.isView(source);
  const sources = /** @type {Source[]} */ (isList ? [.../** @type {any} */ (source)] : [source]);
  if (sources.length === 0) {
    throw new RlwasmError('BAD_ARGUMENT', 'The list of recordings is empty. Give at least one.');
  }
  const files = (await Promise.all(sources.map(expandFolder))).flat();
  return Promise.all(files.map((file) => openFile(file, options)));
}
