export type Bytes = Uint8Array | Uint8ClampedArray;
export type Picture = {
    data: Bytes;
    width: number;
    height: number;
};
/**
 * @param {unknown} value
 * @returns {value is Picture}
 */
export declare const isPicture: (value: unknown) => value is Picture;
/**
 * Whether a value for an image input is pixels, and not the input's own numbers. A Uint8Array of
 * the input's size is the latter where the trainer's observations were bytes too.
 * @param {import('./spec.js').InputSpec} input
 * @param {unknown} value
 * @param {number} [rows] unless known, any whole number
 * @returns {boolean}
 */
export declare function isPixels(input: import('./spec.js').InputSpec, value: unknown, rows?: number): boolean;
/**
 * Checks the pixels of `rows` agents, and gives their bytes in one piece or one for each.
 * @param {import('./spec.js').InputSpec} input
 * @param {unknown} value
 * @param {number} rows
 */
export declare function readPixels({ name, image }: import('./spec.js').InputSpec, value: unknown, rows: number): {
    pieces: Bytes[];
    channels: number;
};
/**
 * Nested arrays show their axes, so an image with its channels on the other side is turned, as
 * Stable-Baselines3's `predict` does, and one of another shape is refused.
 * @param {import('./spec.js').InputSpec} input
 * @param {unknown} value
 * @returns {unknown}
 */
export declare function inLayout(input: import('./spec.js').InputSpec, value: unknown): unknown;
