// Observations as a table of text, one to a row.
import { observationInputs } from '../../env/evaluation/observation-space.js';
import { counted } from '../output.js';
import { badFile, excerpt, flatBatch, textBlocks } from './batch.js';
import { layoutOf, parseRows } from './csv-layout.js';
import { looksLikeValue, spelledNumber } from './csv-numbers.js';

/** @import { Batch, ReadOptions } from './batch.js' */
/** @import { Layout } from './csv-layout.js' */

const MAX_HEADING_LINES = 100;
const GROUPED = /^\s*[+-]?[1-9]\d{0,2},\d{3}\s*$/;
const SUMMARY = /^((grand |sub)?totals?|sum|mean|average):?\s*$/i;
// A spreadsheet's errors, such as #DIV/0! and #N/A, are no comments.
const COMMENT = /^\s*#(?![A-Z]+[/!?])/;

/** @param {string} line */
const isBlank = (line) => /^[\s,;|"]*$/.test(line);

/** Turns the cells of rows into numbers, and holds the file to the way that it began. */
class RowReader {
  /** @type {{ mark: string, line: number } | undefined} the first decimal mark */
  #decimal;
  /** @type {number | undefined} */
  #nextCount;
  /** @type {string | undefined} the first number with a comma, while each could be grouped */
  doubtful;
  #isFeature;
  #layout;

  /**
   * @param {Layout} layout
   * @param {ReadOptions['spec']} spec
   */
  constructor(layout, spec) {
    this.#layout = layout;
    this.#isFeature = observationInputs(spec).flatMap(({ size, kind }) =>
      new Array(size).fill(kind === 'feature'),
    );
  }

  /**
   * @param {string[]} cells
   * @param {number} line
   * @param {Float64Array} numbers
   * @param {number} at
   * @param {boolean} plain whether no cell can hold a comma
   * @returns {boolean} false for an empty row or a comment
   */
  read(cells, line, numbers, at, plain) {
    const { columns, cellCount, counter } = this.#layout;
    const lead = cells[0].trimStart();
    if (lead === '' ? cells.every(isBlank) : lead[0] === '#' && COMMENT.test(lead)) return false;
    if (cells.length !== cellCount) this.#checkCount(cells, line);
    if (columns[0] > 0 && SUMMARY.test(lead)) {
      throw badFile(`Line ${line} is ${excerpt(lead)}, not an observation. Remove it.`);
    }
    if (counter !== undefined) this.#checkCounter(cells[counter], line);
    for (let i = 0; i < columns.length; i++) {
      const cell = cells[columns[i]];
      const value = plain ? Number(cell) : NaN;
      // Number() also reads blanks as 0, and has no decimal comma.
      const isSure = value ? this.#decimal !== undefined : value === 0 && cell.includes('0');
      const number = isSure ? value : this.#readCell(cell, line, i);
      // As when a feature is given as a plain number: 0.1 must meet the boundary 0.1.
      numbers[at + i] = this.#isFeature[i] ? Math.fround(number) : number;
    }
    return true;
  }

  /** Whether a text can only hold numbers that Number() reads as meant. */
  isPlain(/** @type {string} */ text) {
    const commas = this.#layout.delimiter === ',' ? text.includes('"') : text.includes(',');
    return !commas && this.#decimal?.mark !== ',';
  }

  /**
   * @param {string} cell
   * @param {number} line
   * @param {number} index among the policy's values
   */
  #readCell(cell, line, index) {
    const mark = cell.includes(',') ? ',' : cell.includes('.') ? '.' : undefined;
    const quick = mark === undefined ? NaN : Number(mark === ',' ? cell.replace(',', '.') : cell);
    const value = Number.isNaN(quick) ? spelledNumber(cell) : quick;
    /** @param {string} problem */
    const refusal = (problem) =>
      badFile(`Line ${line}, column ${this.#layout.columns[index] + 1}: ${problem}.`);
    if (value === undefined) {
      const cure = looksLikeValue(cell.trim())
        ? '. Write it plainly, without grouping or units'
        : '';
      throw refusal(`${excerpt(cell)} is not a number${cure}`);
    }
    if (Number.isNaN(value) && !this.#isFeature[index]) {
      throw refusal(`the value is missing (${excerpt(cell)}). Fill it in, or remove the row`);
    }
    if (mark === ',' && (!this.#decimal || this.doubtful)) {
      this.doubtful = GROUPED.test(cell) ? (this.doubtful ?? cell) : undefined;
    }
    if (mark) this.#decimal ??= { mark, line };
    if (mark && mark !== this.#decimal?.mark) {
      throw refusal(
        `${excerpt(cell)} has "${mark}" where line ${this.#decimal?.line} has ` +
          `"${this.#decimal?.mark}". Keep to one decimal mark, and do not group thousands`,
      );
    }
    return value;
  }

  /**
   * @param {string[]} cells
   * @param {number} line
   */
  #checkCount(cells, line) {
    const { columns, cellCount } = this.#layout;
    const fits = columns.every((column) => column < cells.length);
    if (fits && cells.slice(cellCount).every(isBlank)) return;
    throw badFile(
      `Line ${line} has ${counted(cells.length, 'value')}, but the first row has ${cellCount}.`,
    );
  }

  /**
   * @param {string} cell
   * @param {number} line
   */
  #checkCounter(cell, line) {
    const count = Number(cell);
    if (count !== (this.#nextCount ?? count)) {
      throw badFile(
        `Line ${line}: there is one column too many, and the first does not count the rows. ` +
          'Choose among them with --columns.',
      );
    }
    this.#nextCount = count + 1;
  }
}

/**
 * @param {Layout} layout
 * @param {string} line the first row
 * @param {number} number of that line
 * @param {boolean} hasHeading
 * @param {ReadOptions} options
 */
function warnOfGuesses({ columns, counter, delimiter }, line, number, hasHeading, { warn }) {
  if (counter !== undefined)
    warn(`Column ${counter + 1} is taken to number the rows, and left out.`);
  const [cells] = parseRows(line, delimiter);
  if (!hasHeading && columns.length > 1 && columns.every((at, i) => cells[at] === String(i))) {
    warn(
      `Line ${number} is read as an observation. If it is a header, pass --skip-lines ${number}.`,
    );
  }
}

/**
 * Passes over titles and the header, and gives the rest with the layout that they show.
 * @param {AsyncIterable<Uint8Array>} chunks
 * @param {ReadOptions} options
 */
async function* bodyBlocks(chunks, options) {
  /** @type {Layout | undefined} */
  let layout;
  /** @type {string[]} */
  const above = [];
  for await (const block of textBlocks(chunks, options.skipLines)) {
    if (layout) {
      yield { ...block, layout };
      continue;
    }
    const lines = block.text.split('\n');
    for (const [i, line] of lines.entries()) {
      const firstLine = block.firstLine + i;
      if (isBlank(line)) continue;
      if (!COMMENT.test(line)) layout = layoutOf(line, firstLine, above, options);
      if (layout) {
        warnOfGuesses(layout, line, firstLine, above.length > 0, options);
        yield { text: lines.slice(i).join('\n'), firstLine, lineCount: lines.length - i, layout };
        break;
      }
      if (above.push(line) > MAX_HEADING_LINES) break;
    }
    if (above.length > MAX_HEADING_LINES) break;
  }
  if (layout || above.length === 0) return;
  throw badFile(
    `Found no row of ${options.spec.observationSize} numbers. It starts with ${excerpt(above[0])}.`,
  );
}

/**
 * @param {AsyncIterable<Uint8Array>} chunks
 * @param {ReadOptions} options
 * @returns {AsyncGenerator<Batch>}
 */
export async function* csvBatches(chunks, options) {
  const { spec, capacity } = options;
  const width = spec.observationSize;
  const numbers = new Float64Array(capacity * width);
  const lines = new Float64Array(capacity);
  const placeOf = (/** @type {number} */ row) => `Line ${lines[row]}`;
  /** @type {RowReader | undefined} */
  let reader;

  for await (const { text, firstLine, lineCount, layout } of bodyBlocks(chunks, options)) {
    reader ??= new RowReader(layout, spec);
    const rows = parseRows(text, layout.delimiter);
    const open = rows.length < lineCount ? rows.findIndex((row) => row.join().includes('\n')) : -1;
    if (open >= 0) {
      throw badFile(
        `Line ${firstLine + open} opens a quote and does not close it. Keep each row on one line.`,
      );
    }
    const plain = reader.isPlain(text);
    let count = 0;
    for (let i = 0; i < rows.length; i++) {
      if (!reader.read(rows[i], firstLine + i, numbers, count * width, plain)) continue;
      lines[count++] = firstLine + i;
      if (count < capacity) continue;
      yield flatBatch(numbers, width, count, placeOf);
      count = 0;
    }
    if (count > 0) yield flatBatch(numbers, width, count, placeOf);
  }
  if (reader?.doubtful) {
    options.warn(
      `The comma in ${excerpt(reader.doubtful)} was read as a decimal mark. If it groups ` +
        'thousands, save the file without grouping.',
    );
  }
}
