import { readSource } from '../source.js';
export type Source = import('../source.js').Source;
export type DemoSource = Source | Iterable<Source>;
export type ReadOptions = Parameters<typeof readSource>[1] & {};
export type RangeFile = {
    name: string;
    size: number;
    /**
     * fills all of `into`
     */
    read: (offset: number, into: Uint8Array) => Promise<void>;
};
/**
 * @param {RangeFile} file
 * @param {number} offset
 * @param {Uint8Array} into
 */
export declare const readRange: (file: RangeFile, offset: number, into: Uint8Array) => Promise<void>;
/**
 * @param {DemoSource} source
 * @param {ReadOptions} options
 */
export declare function openRecordings(source: DemoSource, options: ReadOptions): Promise<RangeFile[]>;
