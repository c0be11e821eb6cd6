/** What a world's drawing is given for each frame. */

/** @import {Episode} from "../types.js" */
/** @import {Samples} from "./series.js" */
/** @import {Colours, Pen} from "./sprites.js" */

/**
 * @typedef {Omit<Episode, "path" | "values"> & {path: Samples, values: Samples}} Take An episode, unpacked.
 * @typedef {{pen: Pen, width: number, height: number, em: number, colours: Colours}} Canvas
 * @typedef {{path: Samples, crashed: boolean}[]} Flock A trainer's population, best first.
 * @typedef {{take: Take, ghost: Take | null, flock: Flock, time: number, closeUp: boolean}} Shot
 * @typedef {(canvas: Canvas, shot: Shot) => void} Drawing
 */

export {};
