/** Every team's car on one track, in its colour, with its trail and a tag. */

import { teamLook } from "../classroom/teams.js";
import { directed } from "../direction.js";
import { el } from "../dom.js";
import { clamp } from "../room/format.js";
import { freshCanvas } from "../room/plot.js";
import { Samples } from "./series.js";
import { burst, car, coloursOf, faint, slab, stroke } from "./sprites.js";
import { Circuit } from "./track.js";

/** @import {ContestView, Race} from "../types.js" */
/** @import {Colours} from "./sprites.js" */
/** @import {Canvas} from "./world.js" */
/** @typedef {{room: string, path: Samples, crashed: boolean, lap: number | null, line: Path2D}} Entrant */

const CAR_METRES = 7; // larger than life, for the back of the room
const TRAIL_SECONDS = [2.4, 1.5, 0.7];
const MOST_TAGS = 12;
const LONGEST_NAME = 14;
const INK = "#1b1348";

export class Grid {
  canvas = el("canvas", { role: "img", "aria-label": "All teams' cars on the track", "data-testid": "race" });
  /** @type {Map<string, Entrant>} By room. */ entrants = new Map();
  /** @type {Circuit | null} */ #circuit = null;
  /** @type {Colours | undefined} */ #colours;
  #shape = "";
  /** @type {Map<string, number>} Where each tag was, so that it stays there while it can. */ #sides = new Map();

  /** @param {Race} race @returns {number} how many seconds it lasts */
  load({ scenery, racers }) {
    if (scenery?.centre.data !== this.#shape) this.#circuit = scenery && new Circuit(scenery);
    this.#shape = scenery?.centre.data ?? "";
    const entrants = racers.map(({ room, course, lap_seconds: lap }) => {
      const path = new Samples(course.path, course.seconds);
      return { room, path, crashed: course.crashed, lap, line: path.line((pose) => pose) };
    });
    this.entrants = new Map(entrants.map((entrant) => [entrant.room, entrant]));
    this.canvas.dataset.cars = String(entrants.length);
    return Math.max(0, ...entrants.map(({ path }) => path.seconds));
  }

  /**
   * @param {ContestView} view
   * @param {{room: string, place: number}[]} places the leader first
   * @param {number} time at infinity, whole paths are drawn
   */
  draw(view, places, time) {
    const circuit = this.#circuit;
    if (!circuit || !this.canvas.isConnected) return;
    this.#colours ??= coloursOf(this.canvas);
    const canvas = { ...freshCanvas(this.canvas, this.#colours), colours: this.#colours };
    const { pen } = canvas;
    pen.save();
    const pixel = circuit.draw(canvas);
    const length = Math.max(CAR_METRES, 14 * pixel);
    const cars = places.flatMap(({ room, place }) => {
      const entrant = this.entrants.get(room);
      return entrant ? [{ ...entrant, ...teamLook(view, room), place, pose: circuit.poseOf(entrant.path, time) }] : [];
    });
    for (const { path, colour, line } of cars.toReversed()) {
      if (time === Infinity) stroke(pen, line, colour, 0.6);
      for (const seconds of time - TRAIL_SECONDS[0] < path.seconds ? TRAIL_SECONDS : []) {
        const trail = path.line((pose) => pose, Math.max(0, time - seconds), time, 14);
        faint(pen, 0.28, () => stroke(pen, trail, colour, 1.5));
      }
    }
    for (const { path, colour, crashed, pose } of cars.toReversed()) {
      const out = crashed && time >= path.seconds;
      car(pen, pose, length, colour);
      const nose = [pose[0] + 0.45 * length * Math.cos(pose[2]), pose[1] + 0.45 * length * Math.sin(pose[2])];
      if (out) burst(pen, nose, length * (0.35 + 0.5 * Math.max(0, 1 - 2 * (time - path.seconds))));
    }
    const toPixels = new DOMMatrix().scale(1 / devicePixelRatio).multiply(pen.getTransform());
    pen.restore();
    const tags = cars.slice(0, MOST_TAGS).map(({ room, pose: [x, y], place, colour }) => {
      const name = [...(view.standings.find((team) => team.room === room)?.team ?? "")];
      const cut = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1).join("")}…` : name.join("");
      return { room, at: toPixels.transformPoint({ x, y }), text: `${place}  ${directed(cut)}`, colour };
    });
    this.#tag(canvas, tags, (0.62 * length) / pixel);
  }

  /**
   * A tag goes above or below its car, clear of the tags of those ahead. Where there is no room, it has none.
   * @param {Canvas} canvas
   * @param {{room: string, at: DOMPoint, text: string, colour: string}[]} tags
   * @param {number} clearance
   */
  #tag({ pen, width, height, em, colours }, tags, clearance) {
    const tall = 1.2 * em;
    const rises = [0, 1, 2].flatMap((row) => [-clearance - tall * (1.1 * row + 1), clearance + tall * 1.1 * row]);
    /** @type {number[][]} */ const taken = [];
    [pen.font, pen.textAlign] = [`800 ${0.8 * em}px ${colours.font}`, "center"];
    for (const { room, at, text, colour } of tags) {
      const wide = pen.measureText(text).width + 0.9 * em;
      const left = clamp(at.x - wide / 2, 2, width - wide - 2);
      const fits = (/** @type {number} */ side) => {
        const top = at.y + rises[side];
        const clear = taken.every(([x, y, across]) => left > x + across || x > left + wide || Math.abs(top - y) > tall);
        return clear && top > 0 && top + tall < height;
      };
      const last = this.#sides.get(room) ?? 0;
      const side = [last < 2 ? last : 0, ...rises.keys()].find(fits);
      if (side === undefined) continue;
      const box = [left, at.y + rises[side], wide, tall];
      this.#sides.set(room, side);
      taken.push(box);
      slab(pen, colour, box, tall / 2);
      pen.fillStyle = INK;
      pen.fillText(text, left + wide / 2, box[1] + tall * 0.54);
    }
  }
}
