/** A run's loss move by move, with its breakthroughs starred: the track along which a replay is scrubbed. */

import { div, el, fill, stretchedChart, svg } from "../dom.js";

/** @import {MoveView} from "../types.js" */

const MOST_STARS = 24;

export class Timeline {
  #line = svg("polyline");
  #cursor = el("i");
  #stars = div("teach-stars");
  #total = 1;

  /** @param {(number: number) => void} go is told the move that the person has picked */
  constructor(go) {
    this.go = go;
    this.slider = el("input", { type: "range", "aria-label": "Move", oninput: () => go(this.slider.valueAsNumber) });
    const chart = stretchedChart(this.#line);
    chart.setAttribute("viewBox", "0 -4 100 108");
    this.element = div("teach-timeline", this.#stars, div("teach-track", chart, this.#cursor), this.slider);
  }

  /** @param {MoveView[]} moves those near the present one, in a long run @param {number} total @param {number} startLoss */
  draw(moves, total, startLoss) {
    this.#total = Math.max(1, total);
    Object.assign(this.slider, { min: 0, max: total, disabled: total === 0 });
    const points = [...(moves[0]?.number > 1 ? [] : [{ number: 0, loss: startLoss }]), ...moves];
    const levels = points.map(({ loss }) => Math.log10(Math.max(loss, 1e-4)));
    const [low, high] = [Math.min(...levels), Math.max(...levels)];
    const corners = points.map(
      ({ number }, at) => `${this.#across(number)},${(100 * (high - levels[at])) / (high - low || 1)}`,
    );
    this.#line.setAttribute("points", corners.join(" "));
    const stars = moves.filter((move) => move.breakthrough).slice(-MOST_STARS);
    const star = (/** @type {MoveView} */ { number, name, label }) => {
      const title = `Breakthrough: move ${number}, ${label} by ${name}`;
      const style = `left: ${this.#across(number)}%`;
      return el("button", { style, title, "aria-label": title, onclick: () => this.go(number) }, "★");
    };
    fill(this.#stars, stars.map(star));
  }

  /** @param {number} number @param {string} description */
  point(number, description) {
    this.slider.value = String(number);
    this.slider.ariaValueText = description;
    this.#cursor.style.left = `${this.#across(number)}%`;
  }

  /** @param {number} number */
  #across(number) {
    return (100 * number) / this.#total;
  }
}
