/** The cart and its pole, above their path: how far the pole leans, from the start to the end. Lengths are in metres. */

import { burst, disc, faint, slab, stroke } from "./sprites.js";

/** @import {BalanceScenery} from "../types.js" */
/** @import {Samples} from "./series.js" */
/** @import {Canvas, Drawing, Shot} from "./drawing.js" */

const CART = { width: 0.56, height: 0.22, wheel: 0.07 };
const LEAST_SPAN = 2.6;
const CHART_SHARE = 0.32; // of the height

/** @param {BalanceScenery} scenery @returns {Drawing} */
export function drawing(scenery) {
  return (canvas, shot) => {
    const { pen, width, height, colours } = canvas;
    const floor = height * (1 - CHART_SHARE);
    slab(pen, colours.sky, [0, 0, width, floor]);
    slab(pen, colours.asphalt, [0, floor, width, height - floor]);
    pen.lineCap = "round";
    drawChart(canvas, floor, scenery, shot);
    drawCarts(canvas, floor, scenery, shot);
  };
}

/** @param {Canvas} canvas @param {number} top @param {BalanceScenery} scenery @param {Shot} shot */
function drawChart({ pen, width, height, em, colours }, top, { steepest, longest }, { take, ghost, flock, time }) {
  const [left, across, half] = [0.8 * em, width - 1.6 * em, (height - top) / 2 - 0.55 * em];
  const point = (/** @type {number[]} */ [, angle], /** @type {number} */ at) => [
    left + (across * at) / longest,
    (top + height) / 2 - (half * angle) / steepest,
  ];
  const level = (/** @type {number} */ angle) => new Path2D(`M${point([0, angle], 0).join(" ")}h${across}`);
  for (const limit of [-steepest, steepest]) stroke(pen, level(limit), colours.kerb, 1.5, [4, 5]);
  faint(pen, 0.25, () => stroke(pen, level(0), colours.paint, 1));
  [pen.fillStyle, pen.textAlign] = [colours.paint, "right"];
  faint(pen, 0.85, () => pen.fillText("The pole's lean, over time", left + across, top + 1.15 * em));
  for (const { path } of flock)
    faint(pen, 0.3, () => stroke(pen, path.line(point, 0, path.seconds, 80), colours.ray, 1));
  if (ghost) faint(pen, 0.6, () => stroke(pen, ghost.path.line(point), colours.paint, 1.5, [2, 4]));
  stroke(pen, take.path.line(point), colours.path, 2.2);
  for (const at of take.crashes) burst(pen, point(take.path.at(at), at), 0.45 * em);
  const now = Math.min(time, take.path.seconds);
  const [x, y] = point(take.path.at(now), now);
  disc(pen, colours.paint, x, y, 0.25 * em);
}

/** @param {Canvas} canvas @param {number} floor @param {BalanceScenery} scenery @param {Shot} shot */
function drawCarts({ pen, width, colours }, floor, { furthest, steepest, pole }, { take, ghost, flock, time }) {
  const hinge = CART.height + CART.wheel;
  const tallest = floor / (pole + hinge + 0.15);
  const scale = Math.min(tallest, width / LEAST_SPAN);
  // Where the rail is wider than the picture, its end comes into view as the cart nears it.
  const unseen = Math.max(0, furthest + CART.width - width / scale / 2);
  const [x, angle] = take.path.at(time);
  pen.translate(width / 2 - (scale * unseen * x) / furthest, floor);
  pen.scale(scale, scale);
  for (let mark = -2; mark <= 2; mark += 0.5) {
    const tall = mark === 0 ? 0.14 : 0.06;
    slab(pen, colours.muted, [mark - 0.01, -tall, 0.02, tall]);
  }
  for (const side of [-1, 1])
    slab(pen, colours.kerb, [side * (furthest + CART.width / 2 + 0.04) - 0.04, -0.36, 0.08, 0.36], 0.02);

  const cart = (/** @type {Samples} */ path, /** @type {string} */ body, /** @type {string} */ rod) => {
    const [at, lean] = path.at(time);
    const [tipX, tipY] = [at + pole * Math.sin(lean), -hinge - pole * Math.cos(lean)];
    slab(pen, body, [at - CART.width / 2, -hinge, CART.width, CART.height], 0.06);
    for (const side of [-1, 1]) disc(pen, colours.text, at + 0.17 * side, -CART.wheel, CART.wheel);
    stroke(pen, new Path2D(`M${at} ${-hinge}L${tipX} ${tipY}`), rod, 0.06);
    disc(pen, colours.text, at, -hinge, 0.04);
    return [tipX, tipY];
  };
  pen.beginPath();
  pen.moveTo(x, -hinge);
  pen.arc(x, -hinge, 1.06 * pole, -Math.PI / 2 - steepest, -Math.PI / 2 + steepest);
  pen.fillStyle = Math.abs(angle) > steepest ? colours.kerb : colours.car;
  faint(pen, 0.13, () => pen.fill());
  for (const { path } of flock)
    if (time <= path.seconds) faint(pen, 0.2, () => cart(path, colours.muted, colours.muted));
  if (ghost) faint(pen, 0.2, () => cart(ghost.path, colours.muted, colours.muted));
  const tip = cart(take.path, colours.car, colours.pole);
  const push = (take.values.held(time).at(-1) ?? 0) > 0 ? 1 : -1;
  const [back, level] = [x - push * (CART.width / 2 + 0.05), -hinge + CART.height / 2];
  const arrow = `M${back - push * 0.26} ${level}H${back}m${-push * 0.08} -0.07L${back} ${level}l${-push * 0.08} 0.07`;
  stroke(pen, new Path2D(arrow), colours.text, 0.03);
  if (take.crashes.some((at) => time >= at)) burst(pen, Math.abs(x) > furthest ? [x, -hinge] : tip, 0.16);
}
