/** The cars' name tags. Each stays on its side of its car for as long as it covers no car and no tag of a better one. */

import { slab, stroke } from "./sprites.js";

/** @import {Canvas} from "./drawing.js" */

const MOST_TAGS = 12;
const INK = "#1b1348";
const WAYS = [-2, 2, -1, -3, 1, 3, 0, 4].map((eighth) => [Math.cos, Math.sin].map((of) => of((eighth * Math.PI) / 4)));
const PLACES = [0.5, 2].flatMap((gap) => WAYS.map(([across, down]) => ({ across, down, gap })));

/** @param {number[]} one @param {number[]} other Both x, y, width and height. */
function meet(one, other) {
  return [0, 1].every((axis) => one[axis] < other[axis] + other[axis + 2] && other[axis] < one[axis] + one[axis + 2]);
}

/**
 * A car for whose tag there is no room has none.
 * @param {Canvas} canvas
 * @param {{room: string, at: DOMPoint, text: string, colour: string}[]} tags of all cars, the best first
 * @param {number} radius of a car
 * @param {Map<string, number>} sides by room: where its tag was last
 */
export function drawTags({ pen, width, height, em, colours }, tags, radius, sides) {
  const tall = 1.15 * em;
  const taken = tags.map(({ at }) => [at.x - radius, at.y - radius, 2 * radius, 2 * radius]);
  [pen.font, pen.textAlign] = [`800 ${0.75 * em}px ${colours.font}`, "center"];
  const placed = tags.slice(0, MOST_TAGS).flatMap((tag) => {
    const wide = pen.measureText(tag.text).width + 0.9 * em;
    const boxAt = (/** @type {number} */ side) => {
      const { across, down, gap } = PLACES[side];
      const out = radius + gap * em;
      const [x, y] = [across * out + (Math.round(across) * wide) / 2, down * out + (Math.round(down) * tall) / 2];
      return [tag.at.x + x - wide / 2, tag.at.y + y - tall / 2, wide, tall];
    };
    const side = [sides.get(tag.room) ?? 0, ...PLACES.keys()].find((each) => {
      const box = boxAt(each);
      const inside = box[0] > 0 && box[1] > 0 && box[0] + wide < width && box[1] + tall < height;
      return inside && !taken.some((other) => meet(box, other));
    });
    if (side === undefined) return [];
    sides.set(tag.room, side);
    taken.push(boxAt(side));
    return [{ ...tag, ...PLACES[side], box: boxAt(side) }];
  });
  for (const { at, colour, across, down, gap } of placed) {
    const [from, to] = [radius, radius + (gap + 0.3) * em].map((out) => `${at.x + across * out} ${at.y + down * out}`);
    stroke(pen, new Path2D(`M${from}L${to}`), colour, 0.09 * em);
  }
  for (const { text, colour, box } of placed) {
    slab(pen, colour, box, tall / 2);
    pen.fillStyle = INK;
    pen.fillText(text, box[0] + box[2] / 2, box[1] + 0.54 * tall);
  }
}
