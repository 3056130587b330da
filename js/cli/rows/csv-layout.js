// Works out how a table is written from its first lines, helped by knowing how wide a row must be.
import Papa from 'papaparse';
import { observationInputs } from '../../env/evaluation/observation-space.js';
import { UsageError } from '../command.js';
import { counted } from '../output.js';
import { badFile, excerpt } from './batch.js';
import { looksLikeValue } from './csv-numbers.js';

/** @import { ReadOptions } from './batch.js' */

/**
 * @typedef {object} Layout
 * @property {string} delimiter a space stands for any run of blanks
 * @property {number[]} columns where each of the policy's values stands
 * @property {number} cellCount cells in a row; any further ones must be empty
 * @property {number} [counter] a column without a header that must count the rows
 */

// The comma is last, since beside any of the others it may be a decimal mark.
const DELIMITERS = [';', '\t', '|', ' ', ','];
const MAX_HEADER_DISTANCE = 4;
const INDEX_NAME = /^(|#|i|id|idx|index|n|no\.?|row|step|t|time|timestep|frame|unnamed: 0)$/;

/**
 * @param {string} text
 * @param {string} delimiter
 * @returns {string[][]}
 */
export function parseRows(text, delimiter) {
  const tidy = delimiter === ' ' ? text.replace(/[ \t]+/g, ' ').replace(/^ | $/gm, '') : text;
  return /** @type {string[][]} */ (Papa.parse(tidy, { delimiter, newline: '\n' }).data);
}

/** @type {(line: string, delimiter: string) => string[]} */
const cellsOf = (line, delimiter) => (parseRows(line, delimiter)[0] ?? []).map((c) => c.trim());

/** @type {(from: number, count: number) => number[]} */
const range = (from, count) => Array.from({ length: count }, (_, i) => from + i);

/**
 * Makes `Obs[3]`, `obs_3` and `obs.3` one name.
 * @param {string} name
 */
const canonical = (name) =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .replace(/(\p{L})(\d)/gu, '$1 $2')
    .trim();

/** @param {string} name */
const lacks = (name) =>
  `the header above it has no column ${excerpt(name)}. List its columns with --columns`;

/**
 * The columns that --columns lists, by name or number, singly or as FIRST:LAST.
 * @param {string} list
 * @param {string[]} names
 * @returns {number[] | string} or the problem
 */
function listedColumns(list, names) {
  const known = names.map(canonical);
  /** @param {string} name */
  const find = (name) =>
    /^\s*\d+\s*$/.test(name) ? Number(name) - 1 : known.indexOf(canonical(name));
  const columns = [];
  for (const item of list.split(',')) {
    const [first, last = first] = find(item) >= 0 ? [item] : item.split(/:|(?<=^\d+)-/);
    const missing = [first, last].find((name) => find(name) < 0);
    if (missing !== undefined) return lacks(missing);
    columns.push(range(find(first), Math.min(find(last) - find(first) + 1, 2 ** 20)));
  }
  return columns.flat();
}

/**
 * The columns named after the policy's inputs, in whatever order they stand.
 * @param {ReadOptions['spec']} spec
 * @param {string[]} names
 * @returns {number[] | string | undefined} or the problem, or nothing if no name is an input's
 */
function namedColumns(spec, names) {
  const places = new Map(names.map((name, column) => [canonical(name), column]));
  const has = (/** @type {string} */ name) => places.has(canonical(name));
  const mask = spec.inputs.find(({ name, role }) => role === 'mask' && has(`${name} 1`));
  if (mask)
    return `the mask "${mask.name}" is only read from JSON Lines. Or leave it out with --columns`;
  const inputs = observationInputs(spec);
  const wanted = [];
  for (const { name, size } of inputs) {
    const stems = inputs.length === 1 ? [name, 'obs', 'observation'] : [name];
    const stem = stems.find((one) => has(`${one} 0`) || has(`${one} 1`)) ?? name;
    const first = Number(!has(`${stem} 0`) && has(`${stem} ${size}`));
    if (size === 1 && has(name)) wanted.push([name]);
    else if (!has(`${stem} ${first + size}`))
      wanted.push(range(first, size).map((i) => `${stem}[${i}]`));
    else
      return `the header above it has ${stem}[${first + size}], but "${name}" takes ${size} values`;
  }
  const columns = wanted.flat().map((name) => places.get(canonical(name)) ?? -1);
  if (!columns.includes(-1)) return new Set(columns).size === columns.length ? columns : undefined;
  return columns.some((at) => at >= 0) ? lacks(wanted.flat()[columns.indexOf(-1)]) : undefined;
}

/**
 * The columns from left to right, without empty margins and without an index.
 * @param {string[]} cells
 * @param {string[]} names
 * @param {number} width
 * @returns {Pick<Layout, 'columns' | 'counter'> | string} or the problem
 */
function columnsInOrder(cells, names, width) {
  let [first, end] = [0, cells.length];
  const isBlank = (/** @type {number} */ at) => cells[at] === '' && !names[at];
  while (end - first > width && isBlank(end - 1)) end--;
  while (end - first > width && isBlank(first)) first++;
  const count = end - first;
  const name = names[first]?.toLowerCase();
  if (
    count === width + 1 &&
    (name === undefined ? /^[01]$/.test(cells[first]) : INDEX_NAME.test(name))
  ) {
    return { columns: range(first + 1, width), counter: name === undefined ? first : undefined };
  }
  if (count === width && /^(|index|unnamed: 0)$/.test(name ?? '?') && width > 1) {
    return `it has an index and ${count - 1} values, but the policy takes ${width}`;
  }
  if (count === width) return { columns: range(first, width) };
  const cure = count > width ? '. Choose among them with --columns' : '';
  return `it has ${counted(count, 'value')}, but the policy takes ${width}${cure}`;
}

/**
 * @param {string[]} cells of the first row
 * @param {string[]} names of the header, if there is one
 * @param {ReadOptions} options
 */
function chooseColumns(cells, names, { spec, columns: list }) {
  const width = spec.observationSize;
  const columns = list === undefined ? namedColumns(spec, names) : listedColumns(list, names);
  if (columns === undefined) return columnsInOrder(cells, names, width);
  if (typeof columns === 'string') return columns;
  if (columns.length !== width) {
    throw new UsageError(
      `--columns lists ${columns.length}, but the policy takes ${width} values.`,
    );
  }
  const beyond = columns.find((column) => column >= cells.length);
  return beyond === undefined ? { columns, counter: undefined } : `it has no column ${beyond + 1}`;
}

/**
 * The names over a row's cells. A title is no header, and neither is a row of units under one.
 * @param {string[]} above the lines before the first row
 * @param {string} delimiter
 * @param {string[]} cells
 * @param {ReadOptions} options
 */
function headerOf(above, delimiter, cells, options) {
  const filled = cells.findLastIndex((cell) => cell !== '') + 1;
  const candidates = above
    .slice(-MAX_HEADER_DISTANCE)
    .map((line) => cellsOf(line.replace(/^\s*#\s*(?=[^,;\t|])/, ''), delimiter))
    // R leaves out the name of its index column.
    .map((names) =>
      names.length === cells.length - 1 && filled === cells.length ? ['', ...names] : names,
    )
    .filter(
      (names) => names.length >= filled && names.filter(Boolean).length > (filled > 2 ? 1 : 0),
    )
    .reverse();
  const { spec, columns: list } = options;
  const isNamed = (/** @type {string[]} */ names) =>
    list === undefined ? namedColumns(spec, names) : Array.isArray(listedColumns(list, names));
  return candidates.find(isNamed) ?? candidates[0] ?? [];
}

/**
 * @param {string} line
 * @param {number} number of the line
 * @param {string[]} above the lines before it that were not blank
 * @param {ReadOptions} options
 * @returns {Layout | undefined} nothing if the line is a title or a header
 */
export function layoutOf(line, number, above, options) {
  const width = options.spec.observationSize;
  let closest = { share: 0, problem: '' };
  for (const delimiter of DELIMITERS) {
    const cells = cellsOf(line, delimiter);
    if (cells.length === 1 && delimiter !== DELIMITERS[0]) continue;
    const filled = cells.filter(Boolean);
    // In "1, 2, 3" the comma separates, not the space.
    if (delimiter === ' ' && filled.some((cell) => /^,|,$/.test(cell))) continue;
    // pandas numbers the columns that have no names, and leaves the index's name empty.
    if (
      above.length === 0 &&
      cells.length > 1 &&
      cells.every((cell, i) => cell === (i ? `${i - 1}` : ''))
    ) {
      return undefined;
    }
    const chosen = chooseColumns(cells, headerOf(above, delimiter, cells, options), options);
    if (typeof chosen !== 'string') {
      const picked = chosen.columns.map((column) => cells[column]).filter(Boolean);
      // Where only some are numbers, it is a damaged row, which must not pass for a header.
      // Words with a number among them, though, are a title.
      const enough = delimiter === ' ' ? Math.max(1, picked.length / 2) : 1;
      if (picked.filter(looksLikeValue).length >= enough) {
        return { delimiter, cellCount: cells.length, ...chosen };
      }
      continue;
    }
    const values = filled.filter(looksLikeValue).length;
    const share = values / filled.length;
    const isData = share === 1 || (share >= 0.5 && values >= Math.min(width, 3));
    if (isData && share >= closest.share) closest = { share, problem: chosen };
  }
  if (closest.problem) throw badFile(`Line ${number}: ${closest.problem}.`);
  return undefined;
}
