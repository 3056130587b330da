// The car's camera, rendered in software so that training, scoring and the page see the same bytes.
import { PAVEMENT_WIDTH } from './town.js';

/** @import { Colour, House, Point, Town, Tree } from './town.js' */
/** @import { Pose } from './simulator.js' */

export const WIDTH = 64;
export const HEIGHT = 40;
/** In pixels: a view 100 degrees wide. */
export const FOCAL_LENGTH = 27;
/** @type {Colour} */
export const PAVEMENT = [188, 186, 180];
/** @type {Colour} */
export const PAINT = [244, 208, 88];

const HORIZON_ROW = 12;
const MAST_HEIGHT = 4;
const MAST_SETBACK = 1.5;
const NEAR = 0.5;
const FAR = 90;
const PAINT_WIDTH = 0.3;
const TRUNK_HEIGHT = 1.6;
/** @type {Colour} */
const HAZE = [206, 224, 238];
/** @type {Colour} */
const SKY = [110, 168, 232];
/** @type {Colour} */
const BARK = [96, 72, 52];

/** @param {number} value */
const saturate = (value) => (value < 0 ? 0 : value > 1 ? 1 : value);

export class Camera {
  /** RGBA, shaped as an ImageData. Each render overwrites it. */
  image = {
    width: WIDTH,
    height: HEIGHT,
    data: new Uint8ClampedArray(WIDTH * HEIGHT * 4).fill(255),
  };
  #depths = new Float32Array(WIDTH * HEIGHT);
  /** @type {Pose} */
  #eye = { x: 0, y: 0, dx: 1, dy: 0 };

  /** @param {Town} town @param {Pose} car */
  render(town, { x, y, dx, dy }) {
    this.#eye = { x: x - dx * MAST_SETBACK, y: y - dy * MAST_SETBACK, dx, dy };
    this.#depths.fill(Infinity);
    this.#drawSky();
    this.#drawGround(town);
    for (const house of town.houses) if (this.#sees(house.centre)) this.#drawHouse(house);
    for (const tree of town.trees) if (this.#sees(tree.centre)) this.#drawTree(tree);
    return this.image;
  }

  /** Metres ahead of the eye. @param {Point} point */
  #depth({ x, y }) {
    return (x - this.#eye.x) * this.#eye.dx + (y - this.#eye.y) * this.#eye.dy;
  }

  /** Metres to the right of the eye. @param {Point} point */
  #side({ x, y }) {
    return (x - this.#eye.x) * this.#eye.dy - (y - this.#eye.y) * this.#eye.dx;
  }

  /** @param {Point} point */
  #sees(point) {
    const depth = this.#depth(point);
    const halfView = (depth * WIDTH) / 2 / FOCAL_LENGTH;
    return depth > NEAR && depth < FAR && Math.abs(this.#side(point)) < halfView + 12;
  }

  #drawSky() {
    for (let pixel = 0; pixel < HORIZON_ROW * WIDTH; pixel++) {
      const lowness = Math.floor(pixel / WIDTH) / HORIZON_ROW;
      for (let c = 0; c < 3; c++) {
        this.image.data[4 * pixel + c] = SKY[c] + (HAZE[c] - SKY[c]) * lowness;
      }
    }
  }

  /** @param {Town} town */
  #drawGround(town) {
    const { x, y, dx, dy } = this.#eye;
    const { grass, asphalt } = town;
    const { data } = this.image;
    const ground = { kerb: 0, centreLine: 0 };
    for (let row = HORIZON_ROW; row < HEIGHT; row++) {
      const footprint = MAST_HEIGHT / (row + 0.5 - HORIZON_ROW);
      const depth = footprint * FOCAL_LENGTH;
      const haze = saturate(depth / FAR) * 0.6;
      // Edges fade over a pixel's footprint, which keeps their position finer than a pixel.
      const sharpness = 1 / (1.5 * footprint);
      for (let column = 0; column < WIDTH; column++) {
        const side = (column + 0.5 - WIDTH / 2) * footprint;
        town.survey(x + dx * depth + dy * side, y + dy * depth - dx * side, ground);
        const paved = saturate(0.5 + (PAVEMENT_WIDTH - ground.kerb) * sharpness);
        const road = saturate(0.5 - ground.kerb * sharpness);
        const paint =
          saturate(0.5 + (PAINT_WIDTH / 2 - ground.centreLine) * sharpness) -
          saturate(0.5 - (PAINT_WIDTH / 2 + ground.centreLine) * sharpness);
        for (let c = 0; c < 3; c++) {
          const value =
            grass[c] * (1 - paved) +
            PAVEMENT[c] * (paved - road) +
            asphalt[c] * (road - paint) +
            PAINT[c] * paint;
          data[4 * (row * WIDTH + column) + c] = value + (HAZE[c] - value) * haze;
        }
      }
    }
  }

  /** @param {House} house */
  #drawHouse({ corners, height, colour }) {
    for (let wall = 0; wall < corners.length; wall++) {
      const [from, to] = [corners[wall], corners[(wall + 1) % corners.length]];
      const [fromDepth, toDepth] = [this.#depth(from), this.#depth(to)];
      if (fromDepth < NEAR || toDepth < NEAR) continue;
      const left = WIDTH / 2 + (FOCAL_LENGTH * this.#side(from)) / fromDepth;
      const right = WIDTH / 2 + (FOCAL_LENGTH * this.#side(to)) / toDepth;
      // A wall that faces away has its ends swapped, and so no columns.
      const end = Math.min(WIDTH, Math.round(right));
      for (let column = Math.max(0, Math.round(left)); column < end; column++) {
        const t = (column + 0.5 - left) / (right - left);
        const depth = 1 / ((1 - t) / fromDepth + t / toDepth);
        this.#drawStrip(column, depth, 0, height, colour, wall % 2 ? 0.78 : 1);
      }
    }
  }

  /** @param {Tree} tree */
  #drawTree({ centre, radius, colour }) {
    const depth = this.#depth(centre);
    const scale = FOCAL_LENGTH / depth;
    const middle = WIDTH / 2 + this.#side(centre) * scale;
    const crown = TRUNK_HEIGHT + radius;
    const end = Math.min(WIDTH, Math.round(middle + radius * scale));
    for (let column = Math.max(0, Math.round(middle - radius * scale)); column < end; column++) {
      const across = (column + 0.5 - middle) / scale;
      const half = Math.sqrt(Math.max(0, radius * radius - across * across));
      this.#drawStrip(column, depth, crown - half, crown + half, colour, 1 - across / 16);
      if (Math.abs(across) < 0.35) this.#drawStrip(column, depth, 0, crown - half, BARK, 1);
    }
  }

  /**
   * Paints what stands between two heights in one column, unless something nearer hides it.
   * @param {number} column @param {number} depth @param {number} low @param {number} high
   * @param {Colour} colour @param {number} light
   */
  #drawStrip(column, depth, low, high, colour, light) {
    const scale = FOCAL_LENGTH / depth;
    const top = Math.max(0, Math.round(HORIZON_ROW + (MAST_HEIGHT - high) * scale));
    const bottom = Math.min(HEIGHT, Math.round(HORIZON_ROW + (MAST_HEIGHT - low) * scale));
    const haze = saturate(depth / FAR) * 0.8;
    for (let row = top; row < bottom; row++) {
      const pixel = row * WIDTH + column;
      if (depth >= this.#depths[pixel]) continue;
      this.#depths[pixel] = depth;
      for (let c = 0; c < 3; c++) {
        this.image.data[4 * pixel + c] = colour[c] * light * (1 - haze) + HAZE[c] * haze;
      }
    }
  }
}
