/** What the worlds' drawings share: their colours, a car, a sensor's ray and a crash. */

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {ReturnType<typeof coloursOf>} Colours */

const NAMES = /** @type {const} */ ([
  "ground",
  "trees",
  "asphalt",
  "paint",
  "kerb",
  "car",
  "path",
  "ray",
  "traffic",
  "sky",
  "pole",
]);
const SPIKES = 9;

/** @param {Element} element within which world.css or race.css sets them */
export function coloursOf(element) {
  const style = getComputedStyle(element);
  const read = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const own = Object.fromEntries(NAMES.map((name) => [name, read(`world-${name}`)]));
  const page = { text: read("text"), muted: read("muted"), line: read("line"), card: read("card"), bad: read("bad") };
  return { .../** @type {Record<(typeof NAMES)[number], string>} */ (own), ...page, font: style.fontFamily };
}

/** @param {Pen} pen @param {Path2D} line @param {string} colour @param {number} width @param {number[]} [dashes] */
export function stroke(pen, line, colour, width, dashes = []) {
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  pen.setLineDash(dashes);
  pen.stroke(line);
  pen.setLineDash([]);
}

/** @param {Pen} pen @param {number} alpha @param {() => void} draw */
export function faint(pen, alpha, draw) {
  const before = pen.globalAlpha;
  pen.globalAlpha *= alpha;
  draw();
  pen.globalAlpha = before;
}

/** @param {Pen} pen @param {string} colour @param {number[]} box x, y, width and height @param {number | number[]} [radius] */
export function slab(pen, colour, [x, y, width, height], radius = 0) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

/** @param {Pen} pen @param {string} colour @param {number} x @param {number} y @param {number} radius */
export function disc(pen, colour, x, y, radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/**
 * A car from above.
 * @param {Pen} pen
 * @param {number[]} pose x, y and heading
 * @param {number} length
 * @param {string} colour
 * @param {boolean} [braking]
 */
export function car(pen, [x, y, heading], length, colour, braking = false) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(heading);
  pen.scale(length / 20, length / 20);
  if (braking) faint(pen, 0.45, () => slab(pen, "#ff2d3d", [-14, -5.5, 7, 11], 3.5));
  slab(pen, "#0004", [-10.4, -4.9, 21, 9.8], 4);
  for (const axle of [-7.5, 3.5]) slab(pen, "#14161c", [axle, -5.2, 4, 10.4], 1);
  slab(pen, colour, [-10, -4.3, 20, 8.6], [2.5, 4, 4, 2.5]);
  slab(pen, "#141a2bd0", [-6.2, -3.3, 10.6, 6.6], [1.5, 2.8, 2.8, 1.5]);
  slab(pen, colour, [-4.2, -3, 5.6, 6], 1);
  for (const side of [-3.4, 1.4]) {
    slab(pen, "#fffbe0", [8.2, side + (side < 0 ? 0.4 : 0), 1.3, 1.6], 0.6);
    slab(pen, braking ? "#ff2d3d" : "#0005", [-10, side, 1.1, 2], 0.5);
  }
  pen.restore();
}

/**
 * The nearer what it has found, the brighter.
 * @param {Pen} pen
 * @param {number[]} from x, y and direction
 * @param {number} share of its reach
 * @param {number} reach
 * @param {string} colour
 * @param {number} pixel the size of one
 */
export function ray(pen, [x, y, angle], share, reach, colour, pixel) {
  const [endX, endY] = [x + Math.cos(angle) * share * reach, y + Math.sin(angle) * share * reach];
  const line = new Path2D(`M${x} ${y}L${endX} ${endY}`);
  faint(pen, 1 - 0.55 * share, () => stroke(pen, line, colour, 1.6 * pixel));
  if (share < 0.99) disc(pen, colour, endX, endY, 2.8 * pixel);
}

/** @param {Pen} pen @param {number[]} place @param {number} radius */
export function burst(pen, [x, y], radius) {
  for (const [colour, size] of Object.entries({ "#ff4d3d": radius, "#ffd23f": 0.55 * radius })) {
    pen.fillStyle = colour;
    pen.beginPath();
    for (let corner = 0; corner < 2 * SPIKES; corner++) {
      const [angle, out] = [(corner * Math.PI) / SPIKES, size * (corner % 2 ? 0.5 : corner % 4 ? 0.82 : 1)];
      pen.lineTo(x + out * Math.cos(angle), y + out * Math.sin(angle));
    }
    pen.fill();
  }
}
