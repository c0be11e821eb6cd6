/** Every team's car on one track, in its colour, with its trail and a tag. */

import { teamLook } from "../classroom/teams.js";
import { directed } from "../direction.js";
import { el } from "../dom.js";
import { freshCanvas } from "../room/plot.js";
import { Samples } from "./series.js";
import { burst, car, coloursOf, faint, stroke } from "./sprites.js";
import { drawTags } from "./tags.js";
import { Circuit } from "./track.js";

/** @import {ContestView, Race} from "../types.js" */
/** @import {Colours} from "./sprites.js" */
/** @typedef {{room: string, path: Samples, crashed: boolean, lap: number | null, line: Path2D}} Entrant */

const CAR_METRES = 7; // larger than life, for the back of the room
const TRAIL_SECONDS = [2.4, 1.5, 0.7];
const LONGEST_NAME = 14;

export class Grid {
  canvas = el("canvas", { role: "img", "aria-label": "All teams' cars on the track", "data-testid": "race" });
  /** @type {Map<string, Entrant>} By room. */ entrants = new Map();
  /** @type {Circuit | null} */ #circuit = null;
  /** @type {Colours | undefined} */ #colours;
  #shape = "";
  /** @type {Map<string, number>} Of its car, for each tag. */ #sides = new Map();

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
    const tags = cars.map(({ room, pose: [x, y], place, colour }) => {
      const name = [...(view.standings.find((team) => team.room === room)?.team ?? "")];
      const cut = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1).join("")}…` : name.join("");
      return { room, at: toPixels.transformPoint({ x, y }), text: `${place}  ${directed(cut)}`, colour };
    });
    drawTags(canvas, tags, (0.5 * length) / pixel, this.#sides);
  }
}
