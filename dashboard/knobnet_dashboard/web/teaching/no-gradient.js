/** Stands in for the loss curve, backpropagation and the race in a world. */

import { div, el } from "../dom.js";

/** @import {Scope} from "../room/scope.js" */

const WHY = [
  [
    "There is no gradient here.",
    "Backpropagation starts from the right answer for each case. A world has none: nobody says what the network " +
      "should have done at each moment, only how far it got.",
  ],
  [
    "The loss jumps.",
    "A tiny turn of a knob can change nothing, or turn a near miss into a crash. So a slope would not say where to go.",
  ],
  [
    "Trial runs take its place.",
    "The coach and the trainers try many settings of the knobs, and keep what gets further.",
  ],
];

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  const reasons = WHY.map(([claim, reason]) => el("p", null, el("b", null, claim), ` ${reason}`));
  scope.show(element, div("teach-why", ...reasons));
}
