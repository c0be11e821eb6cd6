/** One tensor as coloured cells, to zoom into, pan, and pick from. Zoomed far enough, the cells show their numbers. */

import { el } from "../../dom.js";
import { dragValue, followPointer } from "../board/drag.js";
import { clamp, formatValue } from "../format.js";
import { describeParam, paramAt, paramLabel, positionOf, sizeOf } from "../params.js";
import { freshCanvas } from "../plot.js";
import { shown } from "../scope.js";
import { flagCursors, outlineCell, writeCells } from "./cell-marks.js";
import { Mosaic } from "./mosaic.js";

/** @import {TensorInfo} from "../../types.js" */
/** @import {RoomContext} from "../context.js" */
/** @import {Cursor} from "./cursors.js" */
/** @import {Weights} from "./weights.js" */

const LARGEST_CELL_EM = 5;

export class HeatMap {
  zoom = 1;
  /** The point in the middle of the view, as shares of the mosaic's width and height. */ centre = { x: 0.5, y: 0.5 };
  /** In pixels: a cell's side, and where the mosaic's corner is. */ #view = { cell: 1, left: 0, top: 0, most: 1 };
  #cells = el("canvas");
  /** @type {Mosaic | undefined} */ #mosaic;
  /** @type {unknown[]} What `#cells` was coloured from. */ #coloured = [];
  /** @type {Weights | undefined} */ #weights;
  #space = "";
  #marks = "";
  #followed = -1;

  /** @param {RoomContext} context @param {TensorInfo} tensor @param {() => void} repaint */
  constructor(context, tensor, repaint) {
    this.context = context;
    this.tensor = tensor;
    this.repaint = repaint;
    const label = `Heat map of layer ${tensor.layer + 1}'s ${tensor.kind === "bias" ? "biases" : "weights"}`;
    this.canvas = el("canvas", { role: "img", "aria-label": label });
    this.canvas.addEventListener("pointerdown", (event) => event.button === 0 && this.#pressed(event));
    this.canvas.addEventListener("pointermove", (event) => this.#explain(this.#positionAt(event)));
    const roll = (/** @type {WheelEvent} */ event) => {
      if (this.zoomBy(event.deltaY < 0 ? 1.25 : 0.8, event.offsetX, event.offsetY)) event.preventDefault();
    };
    this.canvas.addEventListener("wheel", roll, { passive: false });
  }

  /**
   * Zoom, keeping what is at (x, y) there; without them, towards the cursor if it is in this tensor.
   * @param {number} factor @param {number} [x] @param {number} [y]
   * @returns {boolean} whether there was any further to go
   */
  zoomBy(factor, x, y) {
    const before = this.zoom;
    this.zoom = clamp(before * factor, 1, this.#view.most);
    this.#marks = "";
    if (x === undefined || y === undefined) this.#followed = -1;
    else
      this.#pan(
        (this.canvas.clientWidth / 2 - x) * (1 - before / this.zoom),
        (this.canvas.clientHeight / 2 - y) * (1 - before / this.zoom),
      );
    this.repaint();
    return this.zoom !== before;
  }

  /** @param {Weights} weights @param {Map<number, Cursor>} cursors @param {string} room the size of the card */
  paint(weights, cursors, room) {
    const { layout, palette } = shown(this.context);
    const here = [...cursors].filter(([position]) => this.#holds(position));
    const marks = JSON.stringify([here, this.context.highlighted, this.zoom, this.centre, room]);
    if (marks === this.#marks && weights === this.#coloured[0] && palette === this.#coloured[1]) return;
    this.#marks = marks;
    const { pen, width, height, em } = freshCanvas(this.canvas, palette);
    if (width === 0 || height === 0) return;
    if (!this.#mosaic || this.#space !== `${width} ${height}`)
      this.#mosaic = new Mosaic(layout, this.tensor, width / height);
    [this.#space, this.#weights] = [`${width} ${height}`, weights];
    const mosaic = this.#mosaic;
    if ([weights, palette, mosaic].some((source, at) => source !== this.#coloured[at])) this.#colour(mosaic, weights);
    const { cell, left, top } = this.#aim(mosaic, width, height, em);
    pen.imageSmoothingEnabled = cell < 1;
    pen.drawImage(this.#cells, left, top, mosaic.width * cell, mosaic.height * cell);
    const sheet = { pen, width, height, em, cell, left, top, mosaic, palette };
    const { offset, grid } = this.tensor;
    writeCells(sheet, (index) => cursors.get(offset + index)?.value ?? weights.values[offset + index], grid[2]);
    const lit = this.context.highlighted.map((param) => positionOf(layout, param));
    for (const position of lit) if (this.#holds(position)) outlineCell(sheet, position - offset, palette.glow);
    const flagged = here.map(([position, cursor]) => ({ ...cursor, index: position - offset }));
    flagCursors(sheet, flagged);
    this.canvas.dataset.zoom = String(this.zoom);
    this.canvas.style.touchAction = this.zoom > 1 ? "none" : "";
  }

  /** @param {number} position */
  #holds(position) {
    return position >= this.tensor.offset && position < this.tensor.offset + sizeOf(this.tensor.shape);
  }

  /** @param {Mosaic} mosaic @param {Weights} weights */
  #colour(mosaic, weights) {
    const { palette } = shown(this.context);
    const [{ offset }, { values }, { indices }] = [this.tensor, weights, mosaic];
    // A few outliers must not wash out all the rest, so full colour comes at a few times the typical size.
    let [most, squares] = [0, 0];
    for (let at = offset; at < offset + mosaic.size; at++) {
      most = Math.max(most, Math.abs(values[at]));
      squares += values[at] ** 2;
    }
    const full =
      (mosaic.size > 1000
        ? Math.min(most, 4 * Math.sqrt(squares / mosaic.size))
        : Math.max(most, this.tensor.grid[1] / 3)) * 1.15 || 1;
    const image = new ImageData(mosaic.width, mosaic.height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let at = 0; at < indices.length; at++)
      if (indices[at] >= 0) pixels[at] = palette.pixel(values[offset + indices[at]] / full);
    [this.#cells.width, this.#cells.height] = [mosaic.width, mosaic.height];
    this.#cells.getContext("2d")?.putImageData(image, 0, 0);
    this.#coloured = [weights, palette, mosaic];
  }

  /** Keep the mosaic in view, and bring a cursor that has moved into view. @param {Mosaic} mosaic @param {number} width @param {number} height @param {number} em */
  #aim(mosaic, width, height, em) {
    const fitting = Math.min((width - 4) / mosaic.width, (height - 4) / mosaic.height, LARGEST_CELL_EM * em);
    const cell = fitting * this.zoom;
    const [reachX, reachY] = [width / (mosaic.width * cell), height / (mosaic.height * cell)].map((seen) =>
      Math.min(0.5, seen / 2),
    );
    const picked = positionOf(shown(this.context).layout, this.context.selected);
    if (picked !== this.#followed && this.#holds(picked)) {
      const { x, y } = mosaic.cellOf(picked - this.tensor.offset);
      const at = { x: (x + 0.5) / mosaic.width, y: (y + 0.5) / mosaic.height };
      if (Math.abs(at.x - this.centre.x) > reachX || Math.abs(at.y - this.centre.y) > reachY) this.centre = at;
    }
    this.#followed = picked;
    this.centre = { x: clamp(this.centre.x, reachX, 1 - reachX), y: clamp(this.centre.y, reachY, 1 - reachY) };
    const [left, top] = [
      width / 2 - this.centre.x * mosaic.width * cell,
      height / 2 - this.centre.y * mosaic.height * cell,
    ];
    this.#view = { cell, left, top, most: (LARGEST_CELL_EM * em) / fitting };
    return this.#view;
  }

  /** @param {number} dx @param {number} dy in pixels */
  #pan(dx, dy) {
    if (!this.#mosaic) return;
    this.centre.x -= dx / (this.#mosaic.width * this.#view.cell);
    this.centre.y -= dy / (this.#mosaic.height * this.#view.cell);
  }

  /** @param {PointerEvent} event @returns {number} −1 between the cells */
  #positionAt({ offsetX, offsetY }) {
    const { cell, left, top } = this.#view;
    const index = this.#mosaic?.indexAt((offsetX - left) / cell, (offsetY - top) / cell) ?? -1;
    return index < 0 ? -1 : this.tensor.offset + index;
  }

  /** @param {number} position */
  #explain(position) {
    if (position < 0 || !this.#weights) return this.canvas.removeAttribute("title");
    const { layout } = shown(this.context);
    const [param, { exact, values }] = [paramAt(layout, position), this.#weights];
    this.canvas.title = `${paramLabel(param)} ${exact ? "=" : "≈"} ${formatValue(values[position], this.tensor.grid[2])} (${describeParam(layout, param)})`;
  }

  /** A click picks a cell. A drag turns the picked cell if it starts there, and otherwise pans. @param {PointerEvent} event */
  #pressed(event) {
    const { context, tensor } = this;
    const { layout } = shown(context);
    const position = this.#positionAt(event);
    if (position >= 0 && context.canTune && position === positionOf(layout, context.selected)) {
      context.select(paramAt(layout, position));
      return dragValue(context, event, tensor.grid);
    }
    let last = [0, 0];
    const moved = (/** @type {number} */ dx, /** @type {number} */ dy) => {
      this.#pan(dx - last[0], dy - last[1]);
      last = [dx, dy];
      this.repaint();
    };
    followPointer(event, moved, (tapped) => tapped && position >= 0 && context.select(paramAt(layout, position)));
  }
}
