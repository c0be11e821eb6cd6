/** Where the neurons, the wires and their values go. */

import { clamp } from "../format.js";

/** @typedef {{x: number, y: number}} Point */
/**
 * Where its value is written, and whether another is just above.
 * @typedef {Point & {path: string, capped: boolean, along: (t: number) => Point}} Wire
 */

const VALUE_SIZE = { width: 3.5, height: 1.65 }; // em
const MOST_VALUES = 16; // written between two columns
const SPOTS = Array.from({ length: 21 }, (_, at) => 0.1 + 0.04 * at); // along a wire
const PIECES = 32; // straight ones, which stand in for a wire when a distance is measured

/**
 * @param {number[]} counts neurons in each column, the inputs first
 * @param {{width: number, height: number, em: number, left: number, right: number, top: number}} space in pixels
 * @param {number} largest the side that a neuron may have
 * @param {number} apart how far a weight's value must be from a bias beside it, between their middles
 */
export function arrange(counts, { width, height, em, left, right, top }, largest, apart) {
  const tallest = Math.max(...counts);
  const row = (height - top) / tallest;
  const across = width - left - right;
  const roomy = row >= 4.2 * em;
  const side = clamp(Math.min(row * (roomy ? 0.5 : 0.78), (across / counts.length) * 0.42), 4, largest);
  const pitch = (across - side) / (counts.length - 1);
  const columns = counts.map((count, column) => {
    const gap = Math.min((height - top) / count, Math.max(row, side * 1.5) * 1.25, Math.max(side * 3.2, 8 * em));
    const middle = (top + height) / 2 - (roomy ? 0.5 * em : 0);
    return Array.from({ length: count }, (_, unit) => ({
      x: left + side / 2 + column * pitch,
      y: middle + (unit - (count - 1) / 2) * gap,
    }));
  });
  const spelled = roomy && pitch > 4.5 * em;
  const biasAt = (/** @type {Point} */ { x, y }) =>
    spelled ? { x, y: y + side / 2 + 0.75 * em } : { x: x + side / 2, y: y + side * 0.36 };
  const biases = columns.slice(1).map((column) => column.map(biasAt));
  const labels = spelled ? biases.flat() : [];
  const layers = biases.map((spots, layer) => ({
    biases: spots,
    ...connect(columns[layer], columns[layer + 1], labels, apart, side, em),
  }));
  return { side, columns, layers, roomy: spelled };
}

/** @param {Wire} wire @param {Point} point */
export function distanceTo({ along }, { x, y }) {
  let least = Infinity;
  for (let piece = 0; piece < PIECES; piece++) {
    const [from, to] = [along(piece / PIECES), along((piece + 1) / PIECES)];
    const [right, down] = [to.x - from.x, to.y - from.y];
    const share = clamp(((x - from.x) * right + (y - from.y) * down) / (right ** 2 + down ** 2), 0, 1);
    least = Math.min(least, Math.hypot(from.x + share * right - x, from.y + share * down - y));
  }
  return least;
}

/**
 * One layer's wires in the order of its weights, and whether all their values can be written without overlapping.
 * A value goes where its wire runs furthest from the other wires, so that it is plain whose it is.
 * @param {Point[]} sources
 * @param {Point[]} targets
 * @param {Point[]} biases where these are written; a value keeps clear of them if it can
 * @param {number} apart
 * @param {number} side
 * @param {number} em
 */
function connect(sources, targets, biases, apart, side, em) {
  const [start, end] = [sources[0].x + side / 2, targets[0].x - side / 2];
  const middle = (start + end) / 2;
  const ends = targets.flatMap((to) => sources.map((from) => [from.y, to.y]));
  const along = (/** @type {number[]} */ [from, to], /** @type {number} */ t) => ({
    x: start + (end - start) * (1.5 * t * (1 - t) + t ** 3),
    y: from + (to - from) * t * t * (3 - 2 * t),
  });
  const [wide, tall] = [VALUE_SIZE.width * em, VALUE_SIZE.height * em];
  /** @type {Point[]} */ const taken = [];
  const free = (/** @type {Point} */ { x, y }) =>
    Math.min(x - start, end - x) > wide * 0.45 &&
    taken.every((other) => Math.abs(other.x - x) > wide || Math.abs(other.y - y) > tall);
  const clear = (/** @type {Point} */ { x, y }) =>
    biases.every((bias) => Math.abs(bias.x - x) > apart || Math.abs(bias.y - y) > tall);
  const merit = (/** @type {number[]} */ wire, /** @type {number} */ t) => {
    const gaps = ends.filter((other) => other !== wire).map((other) => Math.abs(along(other, t).y - along(wire, t).y));
    const crossing = sources.length > 1 && targets.length > 1 && wire[0] !== wire[1];
    return Math.min(...gaps, 1.5 * tall) - em * Math.abs(t - (crossing ? 0.22 : 0.5));
  };
  for (const wire of ends.length <= MOST_VALUES ? ends : []) {
    const spots = SPOTS.slice()
      .sort((a, b) => merit(wire, b) - merit(wire, a))
      .map((t) => along(wire, t))
      .filter(free);
    const spot = spots.find(clear) ?? spots[0];
    if (spot) taken.push(spot);
  }
  const written = taken.length === ends.length;
  const capped = (/** @type {Point} */ { x, y }) =>
    taken.some((other) => Math.abs(other.x - x) < wide && other.y < y && y - other.y < 1.8 * tall);
  const wires = ends.map(([from, to], at) => ({
    ...(written ? taken[at] : along([from, to], sources.length > targets.length ? 0.3 : 0.7)),
    capped: written && capped(taken[at]),
    along: (/** @type {number} */ t) => along([from, to], t),
    path: `M${start} ${from}C${middle} ${from} ${middle} ${to} ${end} ${to}`,
  }));
  return { wires, written, crowded: written && !taken.every(clear) };
}
