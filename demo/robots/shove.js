import { Vector2, Vector3 } from 'three';

/** @import { RobotEnv } from './env.js' */
/** @import { Stage } from './stage.js' */

const GRAB_PIXELS = 36;
const PIXELS_FOR_FULL_FORCE = 200;
const NUDGE_SECONDS = 0.25;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Lets the pointer and the arrow keys push the leader. A drag that misses it orbits instead. */
export class Shove {
  #stage;
  #canvas;
  #tether;
  /** @type {{ handle: number, pointer: Vector2 } | undefined} */
  #grip;
  /** @type {{ handle: number, pull: Vector2, seconds: number } | undefined} */
  #nudge;
  /** @type {{ body: number, direction: Vector3 } | undefined} */
  #push;

  /** @param {Stage} stage @param {HTMLCanvasElement} canvas @param {SVGElement} tether A line over the canvas. */
  constructor(stage, canvas, tether) {
    this.#stage = stage;
    this.#canvas = canvas;
    this.#tether = tether;
    // Captured, so that the orbit controls find themselves disabled when their turn comes.
    canvas.addEventListener('pointerdown', (event) => this.#grab(event), { capture: true });
    canvas.addEventListener('pointermove', ({ offsetX, offsetY }) => {
      const pointer = new Vector2(offsetX, offsetY);
      this.#grip?.pointer.copy(pointer);
      canvas.style.cursor = this.#grip ? 'grabbing' : this.#handleNear(pointer) < 0 ? '' : 'grab';
    });
    canvas.addEventListener('lostpointercapture', () => this.release());
    canvas.addEventListener('keydown', (event) => {
      if (!Object.hasOwn(ARROWS, event.key) || event.altKey || event.metaKey) return;
      event.preventDefault();
      const pull = new Vector2(...ARROWS[event.key]).multiplyScalar(PIXELS_FOR_FULL_FORCE);
      this.#nudge = { handle: 0, pull, seconds: NUDGE_SECONDS };
    });
  }

  release() {
    this.#grip = this.#nudge = this.#push = undefined;
    this.#stage.orbit.enabled = true;
  }

  /** Follows the robot and the pointer; call it once a frame. */
  aim() {
    const active = this.#grip ?? this.#nudge;
    this.#tether.style.display = active ? '' : 'none';
    this.#push = undefined;
    if (!active) return;
    const { body, at } = this.#handles()[active.handle];
    const pull = 'pull' in active ? active.pull : active.pointer.clone().sub(at);
    const direction = new Vector3(pull.x, -pull.y, 0)
      .divideScalar(PIXELS_FOR_FULL_FORCE)
      .clampLength(0, 1)
      .applyQuaternion(this.#stage.camera.quaternion);
    this.#push = { body, direction };
    this.#tether.setAttribute('d', `M${at.x} ${at.y}l${pull.x} ${pull.y}`);
  }

  /** Sets the force for the next step. @param {RobotEnv} env @param {number} newtons */
  apply({ data, dt }, newtons) {
    const forces = data.xfrc_applied.fill(0);
    if (!this.#push) return;
    const { body, direction } = this.#push;
    direction
      .clone()
      .multiplyScalar(newtons)
      .toArray(forces, 6 * body);
    if (this.#nudge && (this.#nudge.seconds -= dt) <= 0) this.#nudge = this.#push = undefined;
  }

  /** @param {PointerEvent} event */
  #grab({ offsetX, offsetY, pointerId, button }) {
    const pointer = new Vector2(offsetX, offsetY);
    const handle = this.#handleNear(pointer);
    if (handle < 0 || button !== 0) return;
    this.#grip = { handle, pointer };
    this.#stage.orbit.enabled = false;
    this.#canvas.setPointerCapture(pointerId);
  }

  /** @param {Vector2} pointer @returns {number} -1 if none is within reach. */
  #handleNear(pointer) {
    const distances = this.#handles().map(({ at }) => at.distanceTo(pointer));
    return distances.indexOf(Math.min(GRAB_PIXELS, ...distances));
  }

  /** The leader's shapes, in pixels of the canvas. */
  #handles() {
    const { clientWidth, clientHeight } = this.#canvas;
    return (this.#stage.figures?.handles() ?? []).map(({ body, point }) => {
      const { x, y } = point.project(this.#stage.camera);
      return { body, at: new Vector2(((1 + x) * clientWidth) / 2, ((1 - y) * clientHeight) / 2) };
    });
  }
}
