/**
 * @param {Uint8Array} bytes
 * @param {(name: string) => boolean} [wanted]
 * @returns {Promise<Record<string, Uint8Array>>}
 */
export declare function unzip(bytes: Uint8Array, wanted?: (name: string) => boolean): Promise<Record<string, Uint8Array>>;
