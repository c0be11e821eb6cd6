/** Drawing feature maps and pictures, and pointing at their pixels. */

import { div, el } from "../dom.js";
import { clamp } from "../room/format.js";

/** @import {Palette} from "../room/palette.js" */
/** @import {Plane} from "../types.js" */
/** @typedef {{height: number, width: number}} Size */
/** @typedef {{row: number, column: number}} Pixel */

const LEAST_LIGHT = 0.15; // of a pixel that did not matter
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {Plane} plane */
function numbersOf({ data, scale }) {
  return Array.from(atob(data), (byte) => ((((byte.charCodeAt(0) + 128) % 256) - 128) / 127) * scale);
}

/** A canvas of a few large pixels, with a frame that can be put around some of them. */
export class Sheet {
  #canvas = el("canvas", { "aria-hidden": "true" });
  #frame = el("i", { hidden: true });
  element = div("inside-sheet", this.#canvas, this.#frame);

  /** @param {Plane} plane @param {Palette} palette @param {number} scale what gets the full colour */
  showMap(plane, palette, scale) {
    const strengths = numbersOf(plane).map((value) => value / (scale || 1));
    this.#put(plane, (at) => palette.pixel(Math.sign(strengths[at]) * Math.abs(strengths[at]) ** 0.7));
  }

  /** @param {Plane[]} channels @param {Plane} [light] where it is low, the picture is dimmed */
  showPicture(channels, light) {
    const [{ height, width }, values, lights] = [channels[0], channels.map(numbersOf), light && numbersOf(light)];
    this.#put(channels[0], (at) => {
      let share = 1;
      if (light && lights) {
        const row = Math.floor((Math.floor(at / width) * light.height) / height);
        const column = Math.floor(((at % width) * light.width) / width);
        share = LEAST_LIGHT + (1 - LEAST_LIGHT) * (lights[row * light.width + column] / (light.scale || 1)) ** 1.5;
      }
      const [red, green, blue] = [0, 1, 2].map((colour) =>
        Math.round(255 * share * values[colour % values.length][at]),
      );
      return ((255 << 24) | (blue << 16) | (green << 8) | red) >>> 0;
    });
  }

  /** @param {Pixel | null} from @param {Size} [size] of the frame @param {Size} [whole] in the same pixels */
  frame(from, size = { height: 1, width: 1 }, whole = this.#canvas) {
    this.#frame.hidden = from === null;
    if (from === null) return;
    const [down, across] = [100 / whole.height, 100 / whole.width];
    Object.assign(this.#frame.style, {
      top: `${from.row * down}%`,
      left: `${from.column * across}%`,
      height: `${size.height * down}%`,
      width: `${size.width * across}%`,
    });
  }

  /**
   * Let a mouse, a finger and the arrow keys pick a pixel, and a click or Enter press it.
   * @param {string} label
   * @param {() => Size} size
   * @param {{point?: (pixel: Pixel) => void, press?: (pixel: Pixel) => void}} on
   * @param {Pixel} at where the keys start
   */
  listen(label, size, { point, press }, at) {
    const { element } = this;
    Object.assign(element, { tabIndex: 0, role: "application", ariaLabel: label });
    element.dataset.repeats = "";
    const go = (/** @type {number} */ row, /** @type {number} */ column) => {
      at = {
        row: clamp(Math.floor(row), 0, size().height - 1),
        column: clamp(Math.floor(column), 0, size().width - 1),
      };
      this.frame(at, undefined, size());
      point?.(at);
    };
    const follow = (/** @type {MouseEvent} */ { clientX, clientY }) => {
      const { top, left, height, width } = element.getBoundingClientRect();
      go(((clientY - top) / height) * size().height, ((clientX - left) / width) * size().width);
    };
    element.addEventListener("pointermove", follow);
    element.addEventListener("click", (event) => {
      follow(event);
      press?.(at);
    });
    element.addEventListener("keydown", (event) => {
      const presses = press && (event.key === "Enter" || event.key === " ");
      const [down, across] = ARROWS[event.key] ?? [0, 0];
      if (!presses && !down && !across) return;
      event.preventDefault();
      go(at.row + down, at.column + across);
      if (presses) press(at);
    });
  }

  /** @param {Size} size @param {(at: number) => number} colour */
  #put({ height, width }, colour) {
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let at = 0; at < pixels.length; at++) pixels[at] = colour(at);
    Object.assign(this.#canvas, { height, width }).getContext("2d")?.putImageData(image, 0, 0);
  }
}

/** @param {string} caption @param {Element} content */
export function figure(caption, content) {
  return el("figure", null, content, el("figcaption", null, caption));
}
