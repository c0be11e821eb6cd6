/** A race track from above, and a room's car on it. Lengths are in metres. */

import { clamp } from "../room/format.js";
import { Samples } from "./series.js";
import { burst, car, disc, faint, ray, slab, stroke } from "./sprites.js";

/** @import {TrackScenery} from "../types.js" */
/** @import {Colours, Pen} from "./sprites.js" */
/** @import {Canvas, Drawing} from "./drawing.js" */

const KERB_RADIUS = 24; // a bend that is tighter has kerbs
const FIELD = 2000; // further than any picture shows
const TREE_GAP = 11;
const CLOSE_UP = 62; // what the shorter side of the picture then spans
const LEAST_CAR = { pixels: 15, share: 0.042 }; // of the picture's longer side

export class Circuit {
  line = new Path2D();
  #kerbs = new Path2D();
  #still = document.createElement("canvas");
  /** @type {Colours | undefined} */ #stillColours;
  #trees = [new Path2D(), new Path2D()]; // their crowns, and the light on them

  /** @param {TrackScenery} scenery */
  constructor({ centre, width }) {
    const [xs, ys] = new Samples(centre).channels;
    const point = (/** @type {number} */ at) => [xs, ys].map((all) => all[(at + all.length) % all.length]);
    const between = (/** @type {number} */ at) => point(at).map((value, axis) => (value + point(at + 1)[axis]) / 2);
    const way = (/** @type {number} */ at) =>
      Math.atan2(point(at + 1)[1] - point(at)[1], point(at + 1)[0] - point(at)[0]);
    this.width = width;
    this.start = [...point(0), way(0)];
    this.line.moveTo(between(-1)[0], between(-1)[1]);
    let kerbed = false;
    xs.forEach((x, at) => {
      const [[fromX, fromY], [toX, toY]] = [between(at - 1), between(at)];
      const bend = Math.abs(Math.sin(way(at) - way(at - 1))) / Math.hypot(toX - fromX, toY - fromY);
      this.line.quadraticCurveTo(x, ys[at], toX, toY);
      if (!kerbed) this.#kerbs.moveTo(fromX, fromY);
      kerbed = bend > 1 / KERB_RADIUS;
      if (kerbed) this.#kerbs.quadraticCurveTo(x, ys[at], toX, toY);
    });
    this.line.closePath();
    const [low, high] = [Math.min, Math.max].map((pick) => [pick(...xs), pick(...ys)]);
    this.middle = [0, 1].map((axis) => (low[axis] + high[axis]) / 2);
    this.size = [0, 1].map((axis) => high[axis] - low[axis] + 1.8 * width);
    this.#plant(xs, ys);
  }

  /**
   * Draw it, and leave the pen in metres. It is turned on its side where it fits better so.
   * @param {Canvas} canvas
   * @param {number[] | null} [centre] of a close-up
   * @returns {number} the size of a pixel
   */
  draw({ pen, width, height, colours }, centre = null) {
    const [upright, turned] = [0, 1].map((at) => Math.min(width / this.size[at], height / this.size[1 - at]));
    const turn = turned > 1.15 * upright;
    const scale = centre ? Math.min(width, height) / CLOSE_UP : turn ? turned : upright;
    const [x, y] = centre ?? this.middle;
    pen.translate(width / 2, height / 2);
    pen.rotate(turn ? Math.PI / 2 : 0);
    pen.scale(scale, scale);
    pen.translate(-x, -y);
    if (centre) this.#paint(pen, colours);
    else this.#copy(pen, colours);
    pen.lineCap = "round";
    return 1 / scale;
  }

  /** The whole track is painted once, and copied for each frame. @param {Pen} pen @param {Colours} colours */
  #copy(pen, colours) {
    const [still, metres, { width, height }] = [this.#still, pen.getTransform(), pen.canvas];
    if (width === 0 || height === 0) return;
    if (still.width !== width || still.height !== height || this.#stillColours !== colours) {
      [still.width, still.height, this.#stillColours] = [width, height, colours];
      const own = /** @type {Pen} */ (still.getContext("2d"));
      own.setTransform(metres);
      this.#paint(own, colours);
    }
    pen.resetTransform();
    pen.drawImage(still, 0, 0);
    pen.setTransform(metres);
  }

  /** @param {Pen} pen @param {Colours} colours */
  #paint(pen, colours) {
    slab(pen, colours.ground, [-FIELD, -FIELD, 2 * FIELD, 2 * FIELD]);
    pen.fillStyle = colours.trees;
    pen.fill(this.#trees[0]);
    pen.fillStyle = "#ffffff14";
    pen.fill(this.#trees[1]);
    stroke(pen, this.line, colours.trees, this.width + 4.5);
    stroke(pen, this.#kerbs, colours.paint, this.width + 2.6);
    stroke(pen, this.#kerbs, colours.kerb, this.width + 2.6, [1.7, 1.7]);
    stroke(pen, this.line, colours.paint, this.width + 0.7);
    stroke(pen, this.line, colours.asphalt, this.width);
    faint(pen, 0.2, () => stroke(pen, this.line, colours.paint, 0.25, [3, 5]));
    this.#startLine(pen, colours);
  }

  /** @param {Pen} pen @param {Colours} colours */
  #startLine(pen, colours) {
    const side = this.width / 10;
    pen.save();
    pen.translate(this.start[0], this.start[1]);
    pen.rotate(this.start[2]);
    for (let square = 0; square < 20; square++) {
      const [row, column] = [square % 2, square >> 1];
      slab(pen, (row + column) % 2 ? colours.paint : "#14161c", [(row - 1) * side, (column - 5) * side, side, side]);
    }
    pen.restore();
  }

  /** Woods, in the same places every time. @param {Float32Array} xs @param {Float32Array} ys */
  #plant(xs, ys) {
    const reach = Math.ceil((0.8 * Math.max(...this.size)) / TREE_GAP);
    const chance = (/** @type {number} */ seed) => Math.abs(Math.sin(seed) * 43758.5) % 1;
    for (let row = -reach; row <= reach; row++) {
      for (let column = -reach; column <= reach; column++) {
        const seed = 12.99 * column + 78.23 * row;
        const x = this.middle[0] + (column + chance(seed)) * TREE_GAP;
        const y = this.middle[1] + (row + chance(seed + 1)) * TREE_GAP;
        const wooded = Math.sin(x / 19) + Math.cos(y / 15 + x / 41) + chance(seed + 2) > 1.05;
        if (!wooded || xs.some((other, at) => Math.hypot(other - x, ys[at] - y) < this.width + 3)) continue;
        const radius = 2.2 + 2 * chance(seed + 3);
        this.#trees.forEach((trees, lit) => {
          const [size, aside] = lit ? [0.6 * radius, 0.2 * radius] : [radius, 0];
          trees.moveTo(x - aside + size, y - aside);
          trees.arc(x - aside, y - aside, size, 0, 2 * Math.PI);
        });
      }
    }
  }

  /** Where a car is whose path has no heading, and the way that it is going. @param {Samples} path @param {number} time */
  poseOf(path, time) {
    const now = clamp(time, 0, path.seconds);
    const [x, y] = path.at(now);
    for (const span of [0.25, 1, 4]) {
      const [[fromX, fromY], [toX, toY]] = [path.at(now - span), path.at(now + span)];
      if (Math.hypot(toX - fromX, toY - fromY) > 2.5) return [x, y, Math.atan2(toY - fromY, toX - fromX)];
    }
    return [x, y, this.start[2]];
  }
}

/** @param {TrackScenery} scenery @returns {Drawing} */
export function drawing(scenery) {
  const circuit = new Circuit(scenery);
  /** @type {WeakMap<Samples, Path2D>} */ const lines = new WeakMap();
  const lineOf = (/** @type {Samples} */ path) => {
    const line = lines.get(path) ?? path.line((pose) => pose);
    lines.set(path, line);
    return line;
  };
  return (canvas, { take, ghost, flock, time, closeUp }) => {
    const { pen, colours } = canvas;
    const pose = take.path.at(time);
    const pixel = circuit.draw(canvas, closeUp ? pose : null);
    const least = Math.max(LEAST_CAR.pixels, LEAST_CAR.share * Math.max(canvas.width, canvas.height));
    const length = Math.max(scenery.car_length, least * pixel);
    const thick = Math.max(2 * pixel, 0.45);
    if (ghost) {
      faint(pen, 0.55, () => stroke(pen, lineOf(ghost.path), colours.paint, 0.7 * thick, [thick, 2.2 * thick]));
      faint(pen, 0.35, () => car(pen, ghost.path.at(time), length, colours.paint));
    }
    const shades = flock.map((_, rank) => `hsl(${150 - (150 * rank) / flock.length} 85% 66%)`);
    for (const [rank, { path, crashed }] of flock.entries()) {
      const [x, y] = path.at(path.seconds);
      faint(pen, 0.3, () => stroke(pen, lineOf(path), shades[rank], 0.5 * thick));
      if (crashed) disc(pen, shades[rank], x, y, thick);
    }
    stroke(pen, lineOf(take.path), colours.path, thick);
    for (let rank = flock.length - 1; rank >= 0; rank--) {
      const { path } = flock[rank];
      faint(pen, time > path.seconds ? 0.4 : 1, () =>
        car(pen, circuit.poseOf(path, time), 0.85 * length, shades[rank]),
      );
    }
    const values = take.values.at(time);
    scenery.rays.forEach((angle, at) => {
      ray(pen, [pose[0], pose[1], pose[2] + angle], clamp(1 - values[at], 0, 1), scenery.reach, colours.ray, pixel);
    });
    car(pen, pose, length, colours.car, values[values.length - 1] < -0.02);
    for (const at of take.crashes) burst(pen, take.path.at(at), (time >= at ? 0.6 : 0.42) * length);
  };
}
