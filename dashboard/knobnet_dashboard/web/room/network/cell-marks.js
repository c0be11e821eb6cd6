/** What is drawn over a heat map's colours: lines and numbers once the cells are large enough, and the cursors. */

import { clamp, formatNumber, formatValue } from "../format.js";

/** @import {Palette} from "../palette.js" */
/** @import {Cursor} from "./cursors.js" */
/** @import {Mosaic} from "./mosaic.js" */
/**
 * A mosaic on a canvas. In pixels, `cell` is a cell's side, and `left` and `top` are the mosaic's corner.
 * @typedef {{pen: CanvasRenderingContext2D, width: number, height: number, em: number, cell: number, left: number,
 *   top: number, mosaic: Mosaic, palette: Palette}} Sheet
 */

const RULED_CELL_EM = 0.9;
const NUMBERED_CELL_EM = 2.1;

/** @param {Sheet} sheet @param {(index: number) => number} valueAt @param {number} step of the tensor's grid */
export function writeCells({ pen, width, height, em, cell, left, top, mosaic, palette }, valueAt, step) {
  if (cell < RULED_CELL_EM * em) return;
  const inView = (/** @type {number} */ corner, /** @type {number} */ extent) =>
    Array.from({ length: Math.ceil(extent / cell) + 1 }, (_, at) => at + Math.floor(-corner / cell));
  const [columns, rows] = [inView(left, width), inView(top, height)];
  for (const x of columns) pen.clearRect(left + x * cell - 0.5, 0, 1, height);
  for (const y of rows) pen.clearRect(0, top + y * cell - 0.5, width, 1);
  if (cell < NUMBERED_CELL_EM * em) return;
  pen.textAlign = "center";
  pen.fillStyle = palette.text;
  for (const y of rows) {
    for (const x of columns) {
      const index = mosaic.indexAt(x, y);
      if (index >= 0)
        pen.fillText(
          cell > 3 * em ? formatValue(valueAt(index), step) : formatNumber(valueAt(index)),
          left + (x + 0.5) * cell,
          top + (y + 0.5) * cell,
          cell - 2,
        );
    }
  }
}

/** @param {Sheet} sheet @param {number} index @param {string} colour @returns {DOMRect} the outline */
export function outlineCell({ pen, em, cell, left, top, mosaic }, index, colour) {
  const { x, y } = mosaic.cellOf(index);
  const side = Math.max(cell, 0.5 * em);
  const box = new DOMRect(left + (x + 0.5) * cell - side / 2, top + (y + 0.5) * cell - side / 2, side, side);
  [pen.strokeStyle, pen.lineWidth] = [colour, 0.16 * em];
  pen.strokeRect(box.x, box.y, side, side);
  return box;
}

/**
 * Each cursor has its outline. A name that would cover another is left out, but never one's own.
 * @param {Sheet} sheet
 * @param {(Cursor & {index: number})[]} cursors
 */
export function flagCursors(sheet, cursors) {
  const { pen, em, width, height } = sheet;
  cursors.sort((a, b) => Number(a.own) - Number(b.own));
  const outlined = cursors.map((cursor) => ({ ...cursor, box: outlineCell(sheet, cursor.index, cursor.colour) }));
  /** @type {DOMRect[]} */ const flags = [];
  pen.textAlign = "center";
  for (const { box, text, colour } of outlined.reverse()) {
    const [wide, tall] = [pen.measureText(text).width + 0.6 * em, 1.05 * em];
    const flag = new DOMRect(
      clamp(box.x + (box.width - wide) / 2, Math.min(0, box.right), Math.max(width, box.left) - wide),
      box.bottom + tall > height ? box.top - tall : box.bottom,
      wide,
      tall,
    );
    if (flags.some((other) => other.left < flag.right && flag.left < other.right && Math.abs(other.y - flag.y) < tall))
      continue;
    flags.push(flag);
    pen.fillStyle = colour;
    pen.fillRect(flag.x, flag.y, wide, tall);
    pen.fillStyle = "white";
    pen.fillText(text, flag.x + wide / 2, flag.y + tall / 2);
  }
}
