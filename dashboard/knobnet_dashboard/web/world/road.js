/** The article's car on its road, seen from a camera that travels with it. Lengths are in metres. */

import { burst, car, disc, faint, ray, slab, stroke } from "./sprites.js";

/** @import {RoadScenery} from "../types.js" */
/** @import {Drawing, Take} from "./drawing.js" */

const VIEW = { behind: 14, ahead: 28, verge: 1.5 };
const TRACE_SPEED = 12; // a path is drawn over time, as if driven at this speed, so that two can be compared
const CRASH_SECONDS = 0.9;
const DASH = 8;
const TREE_GAP = 11;

/** @param {RoadScenery} scenery @returns {Drawing} */
export function drawing({ half_width: half, car_length: length, car_width: width, reaches, closeness }) {
  const edges = [length / 2, length / 2, width / 2, width / 2];
  const directions = [0, Math.PI, -Math.PI / 2, Math.PI / 2];
  return ({ pen, width: across, height, colours }, { take, ghost, time }) => {
    const scale = Math.min(across / (VIEW.behind + VIEW.ahead), height / (2 * (half + VIEW.verge)));
    const [wide, pixel] = [across / scale, 1 / scale];
    const left = (-wide * VIEW.behind) / (VIEW.behind + VIEW.ahead);
    const [x, y, heading, ahead, lane, behind] = take.path.at(time);
    slab(pen, colours.ground, [0, 0, across, height]);
    pen.translate(-left * scale, height / 2);
    pen.scale(scale, scale);
    for (let tree = Math.floor((x + left) / TREE_GAP); tree * TREE_GAP < x + left + wide + TREE_GAP; tree++)
      disc(pen, colours.trees, tree * TREE_GAP - x, (tree % 2 ? 1 : -1) * (half + 2.4 + Math.sin(7 * tree) / 2), 1.5);
    slab(pen, colours.asphalt, [left, -half - 0.3, wide, 2 * half + 0.6]);
    for (const side of [-half, half]) {
      slab(pen, colours.paint, [left, side - 0.09, wide, 0.18]);
      for (let dash = Math.floor((x + left) / DASH) * DASH; dash < x + left + wide; dash += DASH)
        faint(pen, 0.55, () => slab(pen, colours.paint, [dash - x, side / 3 - 0.08, 3, 0.16]));
    }

    const trace = (/** @type {Take} */ { path }) => {
      const [from, to] = [Math.max(0, time + left / TRACE_SPEED), time + (left + wide) / TRACE_SPEED];
      return path.line((pose, at) => [(at - time) * TRACE_SPEED, pose[1]], from, Math.min(to, path.seconds), 50);
    };
    if (ghost) {
      faint(pen, 0.6, () => stroke(pen, trace(ghost), colours.paint, 2 * pixel, [5 * pixel, 5 * pixel]));
      faint(pen, 0.3, () => car(pen, [0, ...ghost.path.at(time).slice(1)], length, colours.paint));
    }
    stroke(pen, trace(take), colours.path, 2.5 * pixel);
    // They come from afar, and vanish there.
    const traffic = (/** @type {number} */ at, /** @type {number} */ side, /** @type {number} */ far) =>
      faint(pen, Math.min(1, Math.max(0, (far - Math.abs(at)) / 4)), () =>
        car(pen, [at, side, 0], length, colours.traffic),
      );
    traffic(ahead, lane, VIEW.ahead + 4);
    traffic(behind, y, VIEW.behind + 8);
    const sensed = take.values.at(time);
    directions.forEach((angle, at) => {
      const from = [Math.cos(angle) * edges[at], y + Math.sin(angle) * edges[at], angle];
      ray(pen, from, closeness ? 1 - sensed[at] : sensed[at], reaches[at], colours.ray, pixel);
    });
    const brake = sensed[sensed.length - 4];
    car(pen, [0, y, heading], length, colours.car, brake > 0.1);
    if (take.crashes.some((at) => time >= at && time < at + CRASH_SECONDS)) burst(pen, [0, y], 0.5 * length);
  };
}
