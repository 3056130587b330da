export type ViewAction = {
    /**
     * How many; by default, as many as `low` or `names` imply.
     */
    continuous?: number;
    /**
     * How many; by default, one for each of `branches`.
     */
    discrete?: number;
    low?: ArrayLike<number>;
    high?: ArrayLike<number>;
    /**
     * How many choices each discrete action has.
     */
    branches?: ArrayLike<number>;
    /**
     * The continuous actions, then the discrete ones.
     */
    names?: readonly string[];
    /**
     * The names of each branch's choices.
     */
    choices?: readonly (readonly string[])[];
};
export type ViewSpec = {
    action: ViewAction;
};
export type MixedAction = {
    continuous?: ArrayLike<number>;
    discrete?: ArrayLike<number>;
};
declare const Base: {
    new (): HTMLElement;
    prototype: HTMLElement;
};
/** Shows a policy's actions as bars, with their recent history. */
export declare class ActionsElement extends Base {
    #private;
    static observedAttributes: string[];
    constructor();
    /** What to show: `policy.spec`, or an object with such an `action`. Setting it clears the view. */
    get spec(): ViewSpec | undefined;
    set spec(spec: ViewSpec | undefined);
    attributeChangedCallback(): void;
    /** Forgets the last action and the history. */
    clear(): void;
    /**
     * Records one step. Many pushes in a row cost one redraw.
     * @param {number | ArrayLike<number> | MixedAction} action As `policy.act` gives it.
     * @param {{ probabilities?: ArrayLike<number>, logits?: ArrayLike<number> }} [options]
     *   One number for each choice, branch after branch.
     */
    push(action: number | ArrayLike<number> | MixedAction, { probabilities, logits }?: {
        probabilities?: ArrayLike<number>;
        logits?: ArrayLike<number>;
    }): void;
}
export {};
