export declare class Branch {
    #private;
    size: number;
    element: HTMLDivElement & {
        className: string;
    };
    /**
     * @param {string} name
     * @param {number} size How many choices it has, or 0 if that is not known.
     * @param {readonly string[] | undefined} choiceNames
     * @param {number} history
     */
    constructor(name: string, size: number, choiceNames: readonly string[] | undefined, history: number);
    /** @param {number} choice @param {number[] | undefined} probabilities */
    push(choice: number, probabilities: number[] | undefined): void;
    draw(): void;
}
