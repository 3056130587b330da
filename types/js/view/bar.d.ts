/**
 * Strings among the children stay text.
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export declare function make(className: string, ...children: (Node | string)[]): HTMLDivElement & {
    className: string;
};
export declare class Bar {
    #private;
    element: HTMLDivElement & {
        className: string;
    };
    /**
     * @param {string} name
     * @param {{ low?: number, high?: number, history: number, format?: (value: number) => string }} options
     *   A bar with its own `format` does not print its bounds.
     */
    constructor(name: string, { low, high, history, format }: {
        low?: number;
        high?: number;
        history: number;
        format?: (value: number) => string;
    });
    /** @param {string} name */
    rename(name: string): void;
    /** @param {number} value */
    push(value: number): void;
    draw(): void;
}
