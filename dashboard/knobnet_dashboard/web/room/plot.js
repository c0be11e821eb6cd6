/** A sharp canvas, and the axes that the page's charts share. */

import { directed } from "../direction.js";

/** @import {Palette} from "./palette.js" */
/** @typedef {{low: number, high: number, ticks: number[], label(value: number): string, name?: string}} Axis */

const LEAST_EM = 16; // pixels; labels are three quarters of it

/**
 * Clear a canvas and match it to its size on the screen, so that drawing is in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {Pick<Palette, "font">} palette
 */
export function freshCanvas(canvas, palette) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const em = Math.max(LEAST_EM, parseFloat(getComputedStyle(canvas).fontSize));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = `${0.75 * em}px ${palette.font}`;
  pen.lineJoin = "round";
  pen.textBaseline = "middle";
  return { pen, width, height, em };
}

/** @param {number} low @param {number} high Round numbers between them: about `count`. */
export function roundTicks(low, high, count = 4) {
  const rough = (high - low) / count;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= rough * 0.99) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, at) => (first + at) * step);
}

export class Plot {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Palette} palette
   * @param {Axis} across
   * @param {Axis} up
   * @param {boolean} [square]
   */
  constructor(canvas, palette, across, up, square = false) {
    const { pen, width, height, em } = freshCanvas(canvas, palette);
    this.pen = pen;
    this.em = em;
    this.palette = palette;
    this.across = across;
    this.up = up;
    const gutter =
      Math.max(...up.ticks.map((tick) => pen.measureText(up.label(tick)).width), 0) + (up.name ? 1.6 : 0.5) * em;
    this.top = 0.5 * em;
    this.height = Math.max(1, height - this.top - (across.name ? 2.2 : 1.3) * em);
    const room = Math.max(1, width - gutter - 0.8 * em);
    this.width = square ? Math.min(room, this.height * 1.25) : room;
    this.left = gutter + (room - this.width) / 2;
    this.#label(gutter);
  }

  /** @param {number} value */
  x(value) {
    return this.left + (this.width * (value - this.across.low)) / (this.across.high - this.across.low);
  }

  /** @param {number} value */
  y(value) {
    return this.top + (this.height * (this.up.high - value)) / (this.up.high - this.up.low);
  }

  /** @param {number} x A position on the canvas. @returns {number} what it stands for */
  valueAcross(x) {
    return this.across.low + ((x - this.left) / this.width) * (this.across.high - this.across.low);
  }

  /** @param {number} y */
  valueUp(y) {
    return this.up.high - ((y - this.top) / this.height) * (this.up.high - this.up.low);
  }

  rule() {
    const level = (/** @type {number} */ y) => [this.across.low, this.across.high].map((x) => [x, y]);
    for (const tick of this.up.ticks) this.line(level(tick), this.palette.line, 0.06);
  }

  /** @param {number[][]} points @param {string} colour @param {number} weight in em @param {boolean} [dashed] */
  line(points, colour, weight, dashed = false) {
    const { pen, em } = this;
    pen.save();
    pen.beginPath();
    pen.rect(this.left, this.top - 2, this.width, this.height + 4);
    pen.clip();
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(this.x(x), this.y(y));
    pen.setLineDash(dashed ? [0.4 * em, 0.3 * em] : []);
    [pen.strokeStyle, pen.lineWidth] = [colour, weight * em];
    pen.stroke();
    pen.restore();
  }

  /** @param {number} x @param {number} y @param {number} radius in em @param {string | null} inside @param {string} edge */
  dot(x, y, radius, inside, edge) {
    const { pen, em } = this;
    pen.beginPath();
    pen.arc(this.x(x), this.y(y), radius * em, 0, 2 * Math.PI);
    pen.fillStyle = inside ?? "transparent";
    pen.fill();
    [pen.strokeStyle, pen.lineWidth] = [edge, Math.max(1, (radius * em) / 4)];
    pen.stroke();
  }

  /** @param {number} gutter */
  #label(gutter) {
    const { pen, em, across, up } = this;
    const bottom = this.top + this.height;
    pen.fillStyle = this.palette.muted;
    pen.textAlign = "right";
    for (const tick of up.ticks) pen.fillText(up.label(tick), this.left - 0.4 * em, this.y(tick));
    pen.textAlign = "center";
    for (const tick of across.ticks) pen.fillText(across.label(tick), this.x(tick), bottom + 0.8 * em);
    pen.fillText(directed(across.name ?? ""), this.left + this.width / 2, bottom + 1.7 * em, this.width);
    pen.save();
    pen.translate(this.left - gutter + 0.5 * em, this.top + this.height / 2);
    pen.rotate(-Math.PI / 2);
    pen.fillText(directed(up.name ?? ""), 0, 0, this.height);
    pen.restore();
  }
}
