// Everything that a command prints. Names and messages come from users' files, so control
// characters are spelled out: no file can move the cursor or retitle the terminal.

const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const writeOut = process.stdout.write.bind(process.stdout);

/** From now on, what other code prints goes to standard error, and cannot mix with the report. */
export function reserveStandardOutput() {
  process.stdout.write = (/** @type {any} */ text, /** @type {any[]} */ ...rest) => {
    process.stderr.write(text, ...rest);
    return true;
  };
}

/** Ends the process once all is written, even if a user's environment left a timer running. */
export function exitWhenWritten() {
  process.stderr.write('', () => writeOut('', (error) => error || process.exit()));
}

/** @param {string} text */
export const printable = (text) =>
  text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** @param {string} text */
const printableLines = (text) => text.split('\n').map(printable).join('\n');

/** @param {string[]} lines */
export function print(lines) {
  writeOut(lines.map((line) => `${printable(line)}\n`).join(''));
}

/**
 * Typed arrays become lists, and infinities and NaN become null.
 * @param {unknown} data
 */
export function printJson(data, indent = 2) {
  const json = JSON.stringify(
    data,
    (_, value) => (ArrayBuffer.isView(value) ? Array.from(/** @type {any} */ (value)) : value),
    indent,
  );
  writeOut(`${printableLines(json)}\n`);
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
