// The formats in which `run` writes actions.
import { bytesOf, npyHeader } from './npy-write.js';
import { printable } from './output.js';

/** @import { Actions } from '../env/evaluation/actions.js' */
/** @typedef {import('../spec.js').ActionSpec} ActionSpec */

/**
 * @typedef {object} ActionWriter
 * @property {(rows: number) => string | Uint8Array} head what comes before that many rows
 * @property {(actions: Actions, count: number) => string | Uint8Array} body
 */

const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * A short text that reads back as the same float32. Rounding by arithmetic is several times as
 * fast as toPrecision.
 * @param {number} value
 */
export function float32Text(value) {
  if (Number.isInteger(value) && Math.abs(value) < 1e9) return String(value);
  const places = 6 - Math.floor(Math.log10(Math.abs(value)));
  for (let power = places; power >= 0 && power < Math.min(places + 3, 23); power++) {
    const rounded = Math.round(value * POWERS_OF_TEN[power]) / POWERS_OF_TEN[power];
    if (Math.fround(rounded) === value) return String(rounded);
  }
  return String(Number(value.toPrecision(9)));
}

/**
 * @param {ActionSpec} spec
 * @param {[string, string, string]} around text before, between and after the two kinds of action
 * @returns {ActionWriter['body']}
 */
function textBody({ continuous, discrete }, [before, between, after]) {
  return (actions, count) => {
    let text = '';
    for (let row = 0; row < count; row++) {
      text += before;
      for (let i = 0; i < continuous; i++) {
        text += (i ? ',' : '') + float32Text(actions.continuous[row * continuous + i]);
      }
      if (continuous && discrete) text += between;
      for (let i = 0; i < discrete; i++)
        text += (i ? ',' : '') + actions.discrete[row * discrete + i];
      text += after;
    }
    return text;
  };
}

/** @param {ActionSpec} spec */
async function csvHeader({ continuous, discrete, names }) {
  const count = continuous + discrete;
  if (!names) return Array.from({ length: count }, (_, i) => `action_${i}`).join(',');
  // The names are the policy file's, and a spreadsheet must not run one as a formula.
  const { default: Papa } = await import('papaparse');
  return Papa.unparse([names.map(printable)], { escapeFormulae: /^\s*[=+\-@]/ });
}

/** @type {Record<string, (spec: ActionSpec, header: boolean) => Promise<ActionWriter>>} */
export const ACTION_WRITERS = {
  async csv(spec, header) {
    const head = header ? `${await csvHeader(spec)}\n` : '';
    return { head: () => head, body: textBody(spec, ['', ',', '\n']) };
  },

  async jsonl(spec) {
    const isHybrid = spec.continuous && spec.discrete;
    return {
      head: () => '',
      body: textBody(
        spec,
        isHybrid ? ['{"continuous":[', '],"discrete":[', ']}\n'] : ['[', '', ']\n'],
      ),
    };
  },

  async npy({ continuous, discrete }) {
    const width = continuous + discrete;
    return {
      head: (rows) => npyHeader(continuous ? '<f4' : '<i4', [rows, width]),
      body(actions, count) {
        if (!continuous || !discrete) {
          return bytesOf(
            actions[continuous ? 'continuous' : 'discrete'].subarray(0, count * width),
          );
        }
        const joined = new Float32Array(count * width).map((_, at) => {
          const [row, i] = [Math.floor(at / width), at % width];
          return i < continuous
            ? actions.continuous[row * continuous + i]
            : actions.discrete[row * discrete + i - continuous];
        });
        return bytesOf(joined);
      },
    };
  },
};
