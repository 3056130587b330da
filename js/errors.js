/**
 * @typedef {typeof STATUS_CODES[number] | 'BAD_SOURCE' | 'ABORTED' | 'DISPOSED' | 'HOST'
 *   | 'ENVIRONMENT'} ErrorCode
 */

/** The names of C's `rlw_status`, from 1. */
export const STATUS_CODES = /** @type {const} */ ([
  'BAD_ARGUMENT',
  'BAD_FILE',
  'UNSUPPORTED',
  'NEWER_FORMAT',
  'TOO_LARGE',
  'OUT_OF_MEMORY',
  'BAD_GRAPH',
  'BAD_OBSERVATION',
  'NO_ACTION',
  'NEEDS_NORMALIZER',
  'MISSING_FILE',
  'MISMATCH',
  'NUMERIC',
]);

/** The one error that rlwasm throws. `code` is stable; the message names the cause and the cure. */
export class RlwasmError extends Error {
  /**
   * @param {ErrorCode} code
   * @param {string} message
   * @param {ErrorOptions} [options]
   */
  constructor(code, message, options) {
    super(message, options);
    this.name = 'RlwasmError';
    this.code = code;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Refuses a misspelt option, which would otherwise change nothing, silently.
 * @param {unknown} options
 * @param {string[]} known
 */
export function checkOptions(options, known) {
  const unknown =
    options && typeof options === 'object'
      ? Object.keys(options).find((name) => !known.includes(name))
      : String(options);
  if (unknown !== undefined) {
    const message = `There is no option "${unknown}". The options are { ${known.join(', ')} }.`;
    throw new RlwasmError('BAD_ARGUMENT', message);
  }
}
