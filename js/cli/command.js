// What a command declares, and how its arguments and help follow from that.
import { parseArgs } from 'node:util';
import { RlwasmError, messageOf } from '../errors.js';
import { table } from './output.js';

/**
 * @typedef {object} Option
 * @property {string} help
 * @property {string} [value] what the help calls its value; a switch has none
 * @property {string} [short]
 * @property {boolean} [multiple]
 */

/** @typedef {Record<string, any>} Flags the options given, by their long names */

/**
 * @typedef {object} Command
 * @property {string[]} operands names for the help; all are required
 * @property {Record<string, Option>} options
 * @property {string} [details] more help
 * @property {(operands: string[], flags: Flags) => Promise<number | void>} run gives the exit code
 */

export const EXIT = { failed: 1, usage: 2, interrupted: 130 };

/** The command line is wrong, as opposed to a file that it names. */
export class UsageError extends RlwasmError {
  /** @param {string} message */
  constructor(message) {
    super('BAD_ARGUMENT', message);
  }
}

/**
 * @param {Command} command
 * @returns {[string, Option][]}
 */
const optionsOf = (command) =>
  Object.entries({
    ...command.options,
    json: command.options.json ?? { help: 'Print JSON' },
    help: { short: 'h', help: 'Print this help' },
  });

/**
 * @param {Command} command
 * @param {string[]} args
 * @returns {{ operands: string[], flags: Flags }}
 */
export function parseCommand(command, args) {
  const options = Object.fromEntries(
    optionsOf(command).map(([name, { value, ...rest }]) => [
      name,
      { ...rest, type: /** @type {'string' | 'boolean'} */ (value ? 'string' : 'boolean') },
    ]),
  );
  let parsed;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new UsageError(messageOf(error).replace(/ To specify a positional.*/s, ''));
  }
  const { positionals: operands, values: flags } = parsed;
  const wanted = command.operands;
  if (!flags.help && operands.length < wanted.length) {
    throw new UsageError(`Missing ${wanted.slice(operands.length).join(' and ')}.`);
  }
  if (!flags.help && operands.length > wanted.length) {
    throw new UsageError(`Unexpected "${operands[wanted.length]}" after ${wanted.join(' ')}.`);
  }
  return { operands, flags };
}

/**
 * @param {string} name
 * @param {string} summary
 * @param {Command} command
 */
export function helpFor(name, summary, command) {
  const rows = optionsOf(command).map(([option, { short, value = '', help }]) => [
    `${short ? `-${short},` : '   '} --${option} ${value}`,
    help,
  ]);
  return [
    `Usage: rlwasm ${name} ${command.operands.join(' ')} [options]`,
    '',
    `${summary}.`,
    ...(command.details?.split('\n') ?? []),
    '',
    ...table(rows, 2),
  ];
}

/**
 * @param {Flags} flags
 * @param {string} name
 * @returns {number | undefined}
 */
export function numberFlag(flags, name) {
  const text = flags[name];
  if (text === undefined) return undefined;
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new UsageError(`--${name} takes a number, not "${text}".`);
}

/**
 * @param {Flags} flags
 * @param {string} name
 * @param {{ min?: number, max?: number }} [range]
 */
export function wholeFlag(flags, name, { min = 0, max = 2 ** 32 - 1 } = {}) {
  const value = numberFlag(flags, name);
  if (value === undefined || (Number.isInteger(value) && value >= min && value <= max))
    return value;
  throw new UsageError(`--${name} takes a whole number from ${min} to ${max}, not ${value}.`);
}

/**
 * @template {string} Choice
 * @param {Flags} flags
 * @param {string} name
 * @param {readonly Choice[]} choices
 * @returns {Choice | undefined}
 */
export function choiceFlag(flags, name, choices) {
  if (flags[name] === undefined || choices.includes(flags[name])) return flags[name];
  throw new UsageError(`--${name} takes ${choices.join(' or ')}, not "${flags[name]}".`);
}

/**
 * @param {Flags} flags
 * @param {string} name
 */
export function jsonFlag(flags, name) {
  try {
    return flags[name] === undefined ? undefined : JSON.parse(flags[name]);
  } catch (error) {
    throw new UsageError(`--${name} takes JSON, such as '{"name": 3}': ${messageOf(error)}`);
  }
}
