/** Numbers over time, as the service packs them (Series in world_views.py). */

import { clamp } from "../room/format.js";
import { signedBytes } from "../room/network/weights.js";

/** @import {Series} from "../types.js" */

export class Samples {
  /** @param {Series} series @param {number} [seconds] from its first sample to its last */
  constructor({ scales, bits, data }, seconds = 1) {
    const bytes = signedBytes(data);
    const [numbers, full] = bits === 8 ? [bytes, 127] : [new Int16Array(bytes.buffer), 32767];
    this.count = numbers.length / scales.length;
    this.seconds = seconds;
    /** Each channel's largest size. */
    this.scales = scales;
    this.channels = scales.map((scale, at) =>
      Float32Array.from(numbers.subarray(at * this.count, (at + 1) * this.count), (number) => (number * scale) / full),
    );
  }

  /** @param {number} time The channels of the last sample up to then. */
  held(time) {
    const index = Math.floor(this.#place(time) + 1e-6);
    return this.channels.map((channel) => channel[index]);
  }

  /** @param {number} time The channels on a smooth curve through the samples (Catmull and Rom's). */
  at(time) {
    const place = this.#place(time);
    const [index, last] = [Math.floor(place), this.count - 1];
    const t = place - index;
    return this.channels.map((channel) => {
      const [b, c] = [channel[index], channel[Math.min(index + 1, last)]];
      const [a, d] = [index > 0 ? channel[index - 1] : 2 * b - c, index + 2 <= last ? channel[index + 2] : 2 * c - b];
      return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    });
  }

  /**
   * A line through the moments from one time to another.
   * @param {(channels: number[], time: number) => number[]} point
   * @param {number} [pieces] straight ones
   */
  line(point, from = 0, to = this.seconds, pieces = Math.min(400, 4 * this.count)) {
    const line = new Path2D();
    for (let piece = 0; piece <= pieces; piece++) {
      const time = from + ((to - from) * piece) / pieces;
      const [x, y] = point(this.at(time), time);
      line.lineTo(x, y);
    }
    return line;
  }

  /** @param {number} time */
  #place(time) {
    return clamp(this.seconds ? time / this.seconds : 0, 0, 1) * (this.count - 1);
  }
}
