/** Laying a tensor out flat, a cell per parameter. Weights that look at an image are laid out as that image. */

import { imageAxes } from "../cases.js";
import { sizeOf } from "../params.js";

/** @import {RoomLayout, TensorInfo} from "../../types.js" */

const LONGEST_ROW = 256; // cells; a longer single row is folded

export class Mosaic {
  /**
   * @param {RoomLayout} layout
   * @param {TensorInfo} tensor
   * @param {number} aspect the width over the height of the space to fill
   */
  constructor(layout, tensor, aspect) {
    this.size = sizeOf(tensor.shape);
    const image = weightImage(layout, tensor);
    const pointwise = tensor.shape.length === 4 && tensor.shape[2] * tensor.shape[3] === 1; // filters of one pixel
    const [filters, channels] = tensor.shape;
    /** Whether each filter is a column and not a row, which suits a wide card. */
    this.upright = pointwise && filters > channels && channels > 1;
    const shape = this.upright ? [channels, filters] : pointwise ? [filters, channels] : tensor.shape;
    const line = shape.length === 1 || (shape.length === 2 && shape[0] === 1 && this.size > 64);
    const folded = shape.length === 1 ? LONGEST_ROW : Math.ceil(Math.sqrt(this.size * aspect));
    this.tileWidth = image?.width ?? (line ? Math.min(this.size, folded) : shape[shape.length - 1]);
    this.tileHeight = image?.height ?? (line ? Math.ceil(this.size / this.tileWidth) : shape[shape.length - 2]);
    this.interleaved = image?.channelsLast ? image.channels : 1;
    this.tiles = Math.ceil(this.size / (this.tileWidth * this.tileHeight));
    const cell = (/** @type {number} */ across) =>
      Math.min(aspect / (across * (this.tileWidth + 1)), 1 / (Math.ceil(this.tiles / across) * (this.tileHeight + 1)));
    this.across = 1;
    for (let across = 2; across <= this.tiles; across++) if (cell(across) > cell(this.across)) this.across = across;
    this.width = this.across * (this.tileWidth + 1) - 1;
    this.height = Math.ceil(this.tiles / this.across) * (this.tileHeight + 1) - 1;
    /** For each cell, row by row, its parameter's index in the tensor; −1 between the tiles. */
    this.indices = new Int32Array(this.width * this.height).fill(-1);
    for (let index = 0; index < this.size; index++) {
      const { x, y } = this.cellOf(index);
      this.indices[y * this.width + x] = index;
    }
  }

  /** @param {number} index in the tensor */
  cellOf(index) {
    const { tileWidth, tileHeight, interleaved } = this;
    if (this.upright) return { x: Math.floor(index / tileHeight), y: index % tileHeight };
    const area = tileWidth * tileHeight;
    const tile = Math.floor(index / (area * interleaved)) * interleaved + (index % interleaved);
    const inside = Math.floor(index / interleaved) % area;
    return {
      x: (tile % this.across) * (tileWidth + 1) + (inside % tileWidth),
      y: Math.floor(tile / this.across) * (tileHeight + 1) + Math.floor(inside / tileWidth),
    };
  }

  /** @param {number} x @param {number} y */
  indexAt(x, y) {
    return x >= 0 && x < this.width && y >= 0 && y < this.height
      ? this.indices[Math.floor(y) * this.width + Math.floor(x)]
      : -1;
  }
}

/** @param {RoomLayout} layout @param {TensorInfo} tensor The image that each unit's weights form, if they do. */
export function weightImage({ image_shape: image }, { layer, kind, shape }) {
  const sees = image && layer === 0 && kind === "weight" && shape.length === 2 && shape[1] === sizeOf(image);
  return sees ? imageAxes(image) : null;
}
