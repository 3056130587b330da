/**
 * @template Columns
 * @param {number} rows
 * @param {number} rowBytes
 * @param {string} cure
 * @param {() => Columns} allocate
 */
export declare function allocateRows<Columns>(rows: number, rowBytes: number, cure: string, allocate: () => Columns): Columns;
/** @param {number[]} numbers */
export declare const sum: (numbers: number[]) => number;
/**
 * Copies rows `first` to `first + count` of each column side by side into `into`.
 * @param {{ values: Float32Array | Int32Array, size: number }[]} columns
 * @param {number} first
 * @param {number} count
 * @param {Float32Array} into
 */
export declare function joinRows(columns: {
    values: Float32Array | Int32Array;
    size: number;
}[], first: number, count: number, into: Float32Array): Float32Array<ArrayBufferLike>;
