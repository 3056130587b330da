import { messageOf, RlwasmError } from '../errors.js';
import { MAX_FILE_BYTES } from '../source.js';

const MAX_MEMBERS = 65536;

/**
 * A page with no bundler cannot resolve a package's name, but finds it installed beside ours.
 * @returns {Promise<typeof import('fflate')>}
 */
function loadFflate() {
  const beside = () =>
    import.meta.url.replace(/[^/]*\/js\/import\/zip\.js.*/, 'fflate/esm/browser.js');
  return import('fflate').catch(
    () => import(/* @vite-ignore */ /* webpackIgnore: true */ beside()),
  );
}

/**
 * @param {Uint8Array} bytes
 * @param {(name: string) => boolean} [wanted]
 * @returns {Promise<Record<string, Uint8Array>>}
 */
export async function unzip(bytes, wanted = () => true) {
  const { unzipSync } = await loadFflate();
  let members = 0;
  let total = 0;
  /** @param {import('fflate').UnzipFileInfo} member */
  const filter = ({ name, size, originalSize }) => {
    const isWanted = wanted(name);
    total += isWanted ? Math.max(size, originalSize) : 0;
    if (++members > MAX_MEMBERS || total > MAX_FILE_BYTES) {
      throw new RlwasmError(
        'TOO_LARGE',
        `The zip is past the limit of ${MAX_MEMBERS} members or ${MAX_FILE_BYTES} bytes unzipped.`,
      );
    }
    return isWanted;
  };
  try {
    return unzipSync(bytes, { filter });
  } catch (cause) {
    if (cause instanceof RlwasmError) throw cause;
    throw new RlwasmError(
      'BAD_FILE',
      `The zip is cut off or damaged (${messageOf(cause)}). Download or copy it again.`,
      { cause },
    );
  }
}
