export type Recipe = import('./recipe-files.js').Recipe;
/** @param {Recipe} recipe */
export declare function importCarla(recipe: Recipe): Promise<Uint8Array<ArrayBuffer>>;
