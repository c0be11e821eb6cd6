/** A knob on the screen: drag it, roll the wheel over it, or use the arrow keys. */

import { el, svg } from "../../dom.js";
import { clamp } from "../format.js";
import { dragSteps, stepsOfKey } from "./drag.js";

const SWEEP = 270; // degrees
const NOTCH_PIXELS = 40; // of a touchpad's scrolling; a mouse wheel's notch is more

export class Knob {
  /** How far a drag goes for one step. */ pixels = 6;
  #arc = svg("path", { class: "knob-arc" });
  #pointer = svg("path", { class: "knob-pointer", d: "M0 -13V-28" });
  #cap = svg("g", null, svg("circle", { class: "knob-cap", r: 33 }), this.#pointer);

  /**
   * @param {string} name
   * @param {{turned(steps: number, held?: boolean): void, grabbed?(): void, tapped?(): void}} hand what to do about the person's hand
   */
  constructor(name, hand) {
    const track = svg("path", { class: "knob-track", d: arc(0, 1) });
    const drawing = svg("svg", { viewBox: "-50 -50 100 92", "aria-hidden": "true" }, track, this.#arc, this.#cap);
    this.element = el("div", { class: "knob", role: "slider", tabindex: 0, "aria-label": `${name} knob` }, drawing);
    this.element.dataset.testid = `knob-${name.toLowerCase()}`;
    const usable = () => this.element.ariaDisabled !== "true";
    const nudge = (/** @type {Event} */ event, /** @type {number} */ steps) => {
      event.preventDefault();
      if (steps && usable()) hand.turned(steps);
    };
    this.element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !usable()) return;
      hand.grabbed?.();
      dragSteps(event, this.pixels, hand.turned, hand.tapped);
    });
    this.element.addEventListener("keydown", (event) => stepsOfKey(event) && nudge(event, stepsOfKey(event)));
    let rolled = 0;
    const roll = (/** @type {WheelEvent} */ event) => {
      rolled -= event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * NOTCH_PIXELS;
      const steps = Math.abs(rolled) >= NOTCH_PIXELS ? Math.sign(rolled) : 0;
      if (steps) rolled = 0;
      nudge(event, steps);
    };
    this.element.addEventListener("wheel", roll, { passive: false });
  }

  /**
   * @param {{value: number, low: number, high: number, text: string, active: boolean, disabled: boolean}} state
   */
  show({ value, low, high, text, active, disabled }) {
    const share = (/** @type {number} */ at) => clamp((at - low) / (high - low), 0, 1);
    this.#arc.setAttribute("d", arc(share(Math.min(0, value)), share(Math.max(0, value))));
    this.#cap.setAttribute("transform", `rotate(${(share(value) - 0.5) * SWEEP})`);
    this.element.classList.toggle("is-negative", value < 0);
    this.element.classList.toggle("is-active", active);
    const spoken = { valuemin: low, valuemax: high, valuenow: value, valuetext: text, disabled };
    for (const [name, said] of Object.entries(spoken)) this.element.setAttribute(`aria-${name}`, String(said));
  }
}

/** @param {number} from @param {number} to Shares of the knob's travel. */
function arc(from, to) {
  const point = (/** @type {number} */ share) => {
    const angle = ((share - 0.5) * SWEEP * Math.PI) / 180;
    return `${43 * Math.sin(angle)} ${-43 * Math.cos(angle)}`;
  };
  return `M${point(from)}A43 43 0 ${Number((to - from) * SWEEP > 180)} 1 ${point(to)}`;
}
