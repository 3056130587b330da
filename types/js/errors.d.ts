/**
 * @typedef {typeof STATUS_CODES[number] | 'BAD_SOURCE' | 'ABORTED' | 'DISPOSED' | 'HOST'
 *   | 'ENVIRONMENT'} ErrorCode
 */
export type ErrorCode = typeof STATUS_CODES[number] | 'BAD_SOURCE' | 'ABORTED' | 'DISPOSED' | 'HOST' | 'ENVIRONMENT';
/** The names of C's `rlw_status`, from 1. */
export declare const STATUS_CODES: readonly ['BAD_ARGUMENT', 'BAD_FILE', 'UNSUPPORTED', 'NEWER_FORMAT', 'TOO_LARGE', 'OUT_OF_MEMORY', 'BAD_GRAPH', 'BAD_OBSERVATION', 'NO_ACTION', 'NEEDS_NORMALIZER', 'MISSING_FILE', 'MISMATCH', 'NUMERIC'];
/** The one error that rlwasm throws. `code` is stable; the message names the cause and the cure. */
export declare class RlwasmError extends Error {
    code: ErrorCode;
    /**
     * @param {ErrorCode} code
     * @param {string} message
     * @param {ErrorOptions} [options]
     */
    constructor(code: ErrorCode, message: string, options?: ErrorOptions);
}
/** @param {unknown} error */
export declare const messageOf: (error: unknown) => string;
/**
 * Refuses a misspelt option, which would otherwise change nothing, silently.
 * @param {unknown} options
 * @param {string[]} known
 */
export declare function checkOptions(options: unknown, known: string[]): void;
