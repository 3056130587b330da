/** @param {unknown} value */
export declare const isObject: (value: unknown) => boolean;
/** @param {unknown} value */
export declare const isSize: (value: unknown) => boolean;
/** @type {(value: any, test: (item: any) => boolean, length?: number) => boolean} */
export declare const isListOf: (value: any, test: (item: any) => boolean, length?: number) => boolean;
/** @param {unknown} value */
export declare const isText: (value: unknown) => boolean;
/** One object of a recipe. */
export declare class Fields {
    /** @type {Record<string, any>} */
    object: Record<string, any>;
    label: string;
    /**
     * @param {any} object
     * @param {string} label what to call it in messages, such as `the recipe`
     * @param {readonly string[]} [known] all keys that it may have
     */
    constructor(object: any, label: string, known?: readonly string[]);
    /**
     * @param {string} key
     * @param {string} expected describes the values that pass
     * @param {(value: any) => boolean} [test]
     * @returns {any}
     */
    optional(key: string, expected: string, test?: (value: any) => boolean): any;
    /** @type {Fields['optional']} */
    required(key: string, expected: string, test: ((value: any) => boolean) | undefined): any;
    /** @type {(key: string) => boolean | undefined} */
    flag(key: string): boolean | undefined;
    /** @type {(key: string) => number | undefined} */
    number(key: string): number | undefined;
    /** @type {(key: string) => number | undefined} */
    size(key: string): number | undefined;
    /** @type {(key: string) => string | undefined} */
    text(key: string): string | undefined;
    /**
     * What `choices` has for the key's word, in any letter case.
     * @template T
     * @param {string} key
     * @param {Record<string, T>} choices
     * @param {T} [fallback] without one, the key is required
     * @returns {T}
     */
    choice<T>(key: string, choices: Record<string, T>, fallback?: T): T;
}
