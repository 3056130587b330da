// Takes an observation in any accepted form to one typed array for each input.
import { RlwasmError } from './errors.js';
import { copyNumbers, countNumbers, isFloats, isList, writeNumbers } from './numbers.js';
import { inLayout, isPicture, isPixels, readPixels } from './pixels.js';

/** @typedef {import('./numbers.js').Numbers | import('./pixels.js').Picture | import('./pixels.js').Picture[]} InputValue */
/** @typedef {InputValue | Record<string, InputValue | undefined>} Observation */
/**
 * @typedef {object} Port
 * @property {import('./spec.js').InputSpec} input
 * @property {number} index
 * @property {Float32Array | Float64Array} view
 * @property {boolean} isRequired
 * @property {boolean} isScalarFeature
 * @property {number} fed the number of the call that last gave it
 * @property {boolean} isChanged whether it holds pixels, or an optional input's own values
 */

/** @param {string} message */
const refusal = (message) => new RlwasmError('BAD_OBSERVATION', message);
/** @param {Port[]} ports */
const namesOf = (ports) => ports.map(({ input }) => `"${input.name}"`).join(', ');
/**
 * @param {unknown} observation
 * @returns {observation is Record<string, unknown>}
 */
const isNamed = (observation) =>
  typeof observation === 'object' &&
  !!observation &&
  !isList(observation) &&
  !isPicture(observation);

export class Feeder {
  #calls = 0;
  // Callers pass the same names in the same order each time, so that order is remembered.
  /** @type {string[]} */
  #lastNames = [];
  /** @type {(Port | undefined)[]} */
  #lastPorts = [];
  #byName;
  #required;
  #changed = 0;
  #joined = new Float64Array();

  /**
   * The owner sets each port's `view`.
   * @param {import('./spec.js').Spec} spec
   * @param {boolean} needsState whether recurrent state is the caller's to give
   * @param {(port: Port, pixels?: ReturnType<typeof readPixels>) => void} usePixels
   */
  constructor(spec, needsState, usePixels) {
    this.spec = spec;
    this.usePixels = usePixels;
    /** @type {Port[]} */
    this.ports = spec.inputs.map((input, index) => ({
      input,
      index,
      view: new Float32Array(),
      isRequired: input.role === 'observation' || (needsState && input.role === 'state'),
      isScalarFeature: input.kind === 'feature' && input.size === 1 && input.role === 'observation',
      fed: 0,
      isChanged: false,
    }));
    this.observations = this.ports.filter(({ input }) => input.role === 'observation');
    this.#required = this.ports.filter((port) => port.isRequired);
    this.#byName = new Map(this.ports.map((port) => [port.input.name, port]));
  }

  /** Whether every input but the observations is as it is when left out. */
  get isPlain() {
    return this.#changed === 0;
  }

  /**
   * Whether the last call gave this input.
   * @param {Port} port
   */
  wasFed(port) {
    return port.fed === this.#calls;
  }

  /**
   * How many agents an observation is for. What fits no number counts as one, and `feed` explains.
   * @param {unknown} observation
   */
  countRows(observation) {
    const { joinedName = '', observationSize } = this.spec;
    let value = observation;
    let port = this.observations.length === 1 ? this.observations[0] : undefined;
    if (isNamed(observation)) {
      port = joinedName in observation ? this.#byName.get(joinedName) : this.#required[0];
      value = observation[port?.input.name ?? joinedName];
    }
    if (port && isPixels(port.input, value)) return Array.isArray(value) ? value.length : 1;
    const rows = countNumbers(value) / (port?.input.size ?? observationSize);
    return Number.isInteger(rows) && rows > 0 ? rows : 1;
  }

  /**
   * @param {unknown} observation
   * @param {number} rows
   */
  feed(observation, rows) {
    const call = ++this.#calls;
    let given = 0;
    if (isNamed(observation)) {
      let place = 0;
      for (const name in observation) {
        const value = observation[name];
        if (this.#lastNames[place] !== name) this.#lookUp(name, place);
        const port = this.#lastPorts[place++];
        if (!port) {
          given += this.#writeJoined(value, rows);
        } else if (port.isScalarFeature && rows === 1 && typeof value === 'number') {
          port.view[0] = Math.fround(value);
          port.fed = call;
          given++;
        } else if (value !== undefined) {
          this.#write(port, value, rows);
          given += +port.isRequired;
        }
      }
    } else {
      given = this.#writeJoined(observation, rows);
    }
    if (given !== this.#required.length) this.#refuseMissing();
    if (this.#changed > 0) this.#restoreOmitted();
  }

  /**
   * @param {string} name
   * @param {number} place
   */
  #lookUp(name, place) {
    const port = this.#byName.get(name);
    if (!port && name !== this.spec.joinedName) {
      throw refusal(`There is no input "${name}". The inputs are ${namesOf(this.ports)}.`);
    }
    this.#lastNames[place] = name;
    this.#lastPorts[place] = port;
  }

  #refuseMissing() {
    const missing = this.#required.filter((port) => !this.wasFed(port));
    throw refusal(
      missing.length > 0
        ? `Missing input ${namesOf(missing)}. Pass an object with an array for each name.`
        : `Give either "${this.spec.joinedName}" or its parts, not both.`,
    );
  }

  #restoreOmitted() {
    for (const port of this.ports) {
      if (port.isChanged && !this.wasFed(port)) {
        port.view.fill(port.input.fill);
        this.#setChanged(port, false);
      }
    }
  }

  /**
   * @param {Port} port
   * @param {boolean} isChanged
   */
  #setChanged(port, isChanged) {
    if (port.isChanged && !isChanged && port.input.image) this.usePixels(port);
    this.#changed += +isChanged - +port.isChanged;
    port.isChanged = isChanged;
  }

  /**
   * @param {Port} port
   * @param {unknown} value
   * @param {number} rows
   */
  #write(port, value, rows) {
    const { name, size, kind, role, image } = port.input;
    port.fed = this.#calls;
    if (image && isPixels(port.input, value, rows)) {
      this.#setChanged(port, true);
      this.usePixels(port, readPixels(port.input, value, rows));
      return;
    }
    const isOptional = role === 'mask' || role === 'unused';
    if (port.isChanged !== isOptional) this.#setChanged(port, isOptional);
    if (isFloats(value) && value.length === size * rows) {
      copyNumbers(value, port.view, value.length);
    } else if (kind === 'one-hot' && size > 1 && countNumbers(value) === rows) {
      writeOneHot(port, value, rows);
    } else {
      if (countNumbers(value) !== size * rows) throw wrongSize([port], value, size, rows);
      writeNumbers(
        image ? inLayout(port.input, value) : value,
        port.view,
        0,
        name,
        kind === 'feature',
      );
    }
  }

  /**
   * Splits rows that hold all observations end to end, and returns how many inputs that gave.
   * @param {unknown} value
   * @param {number} rows
   */
  #writeJoined(value, rows) {
    const { observations } = this;
    if (observations.length === 1) {
      this.#write(observations[0], value, rows);
      return 1;
    }
    const { observationSize, joinedName = 'observation' } = this.spec;
    if (countNumbers(value) !== observationSize * rows) {
      throw wrongSize(observations, value, observationSize, rows);
    }
    let flat = /** @type {Float32Array | Float64Array} */ (value);
    if (!isFloats(value)) {
      if (this.#joined.length < observationSize * rows) {
        this.#joined = new Float64Array(observationSize * rows);
      }
      flat = this.#joined;
      const narrows = observations.some(({ input }) => input.kind === 'feature');
      writeNumbers(value, flat, 0, joinedName, narrows);
    }
    let start = 0;
    for (const port of observations) {
      const { view, input } = port;
      if (port.isChanged) this.#setChanged(port, false);
      const { size } = input;
      for (let row = 0; row < rows; row++) {
        const from = row * observationSize + start;
        if (size === 1) view[row] = flat[from];
        else if (size > 64) view.set(flat.subarray(from, from + size), row * size);
        else for (let i = 0; i < size; i++) view[row * size + i] = flat[from + i];
      }
      start += size;
      port.fed = this.#calls;
    }
    return observations.length;
  }
}

/**
 * @param {Port} port
 * @param {unknown} value an index for each row
 * @param {number} rows
 */
function writeOneHot({ view, input: { name, size } }, value, rows) {
  // The indices wait at the front, and rows are filled from the back so that none is overwritten.
  writeNumbers(value, view, 0, name, false);
  for (let row = rows - 1; row >= 0; row--) {
    const index = view[row];
    if (!(Number.isInteger(index) && index >= 0 && index < size)) {
      throw refusal(`Input "${name}" is an index from 0 to ${size - 1}, but got ${index}.`);
    }
    view.fill(0, row * size, (row + 1) * size)[row * size + index] = 1;
  }
}

/**
 * @param {Port[]} ports
 * @param {unknown} value
 * @param {number} size
 * @param {number} rows
 */
function wrongSize(ports, value, size, rows) {
  const subject = ports.length === 1 ? `Input ${namesOf(ports)}` : `Joining ${namesOf(ports)}`;
  const each = rows > 1 ? ` (${size} for each of ${rows} agents)` : '';
  const found =
    isList(value) || typeof value === 'number' ? countNumbers(value) : value && typeof value;
  return refusal(`${subject} takes ${size * rows} values${each}, but got ${found}.`);
}
