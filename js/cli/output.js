// Everything that a command prints. Names and messages come from users' files, so control
// characters are spelled out: no file can move the cursor or retitle the terminal.

const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** @param {string} text */
export const printable = (text) =>
  text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** @param {string} text */
const printableLines = (text) => text.split('\n').map(printable).join('\n');

/** @param {string[]} lines */
export function print(lines) {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

/**
 * Typed arrays become lists, and infinities and NaN become null.
 * @param {unknown} data
 */
export function printJson(data) {
  const json = JSON.stringify(
    data,
    (_, value) => (ArrayBuffer.isView(value) ? Array.from(/** @type {any} */ (value)) : value),
    2,
  );
  process.stdout.write(`${printableLines(json)}\n`);
}

/**
 * Prints a command's result, as JSON or for people.
 * @param {import('./command.js').Flags} flags
 * @param {unknown} data
 * @param {() => string[]} lines
 */
export function report(flags, data, lines) {
  if (flags.json) printJson(data);
  else print(lines());
}

/** @param {string} text */
export function printError(text) {
  process.stderr.write(`rlwasm: ${printableLines(text)}\n`);
}

/** @param {string} text */
export const warn = (text) => printError(`warning: ${text}`);

/**
 * Lines of aligned columns.
 * @param {unknown[][]} rows
 */
export function table(rows, indent = 0) {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell ?? ''))));
  /** @type {number[]} */
  const widths = [];
  for (const row of cells) {
    // Capped, or one long name would pad every row.
    row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, Math.min(cell.length, 60))));
  }
  return cells.map((row) =>
    (' '.repeat(indent) + row.map((cell, i) => cell.padEnd(widths[i])).join('  ')).trimEnd(),
  );
}

/**
 * A number for people: four significant digits, but every digit before the point.
 * @param {number} value
 */
export const figure = (value) =>
  Math.abs(value) >= 1000 && Math.abs(value) < 1e15
    ? Math.round(value).toLocaleString('en-US')
    : String(Number(value.toPrecision(4)));

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
