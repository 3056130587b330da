export type Recipe = import('./recipe-files.js').Recipe;
/** @param {Recipe} recipe */
export declare function importFeatures(recipe: Recipe): Promise<Uint8Array<ArrayBuffer>>;
