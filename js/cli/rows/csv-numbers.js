// Numbers as spreadsheets and scripts spell them.

const DECIMAL = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/;
const MISSING = /^(|[+-]?nan|na|n\/a|#n\/a|null|none)$/;
const WORDS = new Map([
  ['true', 1],
  ['false', 0],
  ['inf', Infinity],
  ['infinity', Infinity],
  ['-inf', -Infinity],
  ['-infinity', -Infinity],
]);

/**
 * @param {string} cell
 * @returns {number | undefined} NaN for a missing value, and nothing for text
 */
export function spelledNumber(cell) {
  const text = cell.trim().toLowerCase().replaceAll('\u2212', '-');
  if (DECIMAL.test(text)) return Number(text.replace(',', '.'));
  return MISSING.test(text) ? NaN : WORDS.get(text);
}

/**
 * Also true of numbers that will be refused, such as 1,234.5 or 12%, whose row is no header.
 * @param {string} cell
 */
export const looksLikeValue = (cell) =>
  spelledNumber(cell) !== undefined ||
  /^[(+\-\u2212$€£]*\d+([.,' \u00a0\u202f]\d{3})*([.,]\d+)? ?[%)€]?$/.test(cell);
