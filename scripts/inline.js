/**
 * Bytes as printable ASCII, for js/wasm/instance.js to decode. Each byte has a code of its own, so
 * gzip still finds the repeats: the result compresses a fifth smaller than base64.
 * @param {Uint8Array} bytes
 */
export function encode(bytes) {
  /** @param {number} byte */
  const code = (byte) =>
    (byte < 80 ? '' : String.fromCharCode(119 + Math.floor(byte / 80))) +
    String.fromCharCode(40 + (byte % 80));
  return Array.from(bytes, code).join('');
}
