/** The car from above: what its sensors see, and what the network does with the pedals and the wheel. */

import { div, el, setText, svg } from "../../dom.js";
import { followPointer } from "../board/drag.js";
import { cardHead } from "../card.js";
import { clamp, formatNumber, formatShort } from "../format.js";
import { tryInputs } from "../predict/trial.js";
import { shown } from "../scope.js";

/** @import {Scope} from "../scope.js" */

// The first four inputs, in order: the way each looks, and how far the car's own body reaches that way.
const SENSORS = [
  { angle: 0, body: 24 },
  { angle: 180, body: 24 },
  { angle: -90, body: 14 },
  { angle: 90, body: 14 },
];
const SPEED = 4; // the fifth input, where there is one
const REACH = 48;
const NAME_FITS = 7; // characters above a pedal
const PEDAL = { top: 22, height: 62, width: 30 };
const LETTERS = 12; // units of the drawing, and the fewest pixels
const FULL_LOCK = 100; // degrees

/** @param {Scope} scope @param {HTMLElement} card */
export function mount(scope, card) {
  const { context } = scope;
  const { layout } = shown(context);
  // The wiring challenges' radars report closeness, and have a speedometer. The trained car's report distance.
  const hasSpeed = layout.input_names.length > SPEED;
  const flip = (/** @type {number} */ value) => (hasSpeed ? 1 - value : value);
  const inputs = () => context.trial?.inputs ?? layout.train.inputs[context.caseIndex];

  /** @type {number[] | undefined} */ let dragged;
  const tryDragged = async () => dragged && tryInputs(context, dragged);
  const ask = scope.refresh([], () => String(dragged), tryDragged);

  const sensors = SENSORS.map(({ angle, body }, at) => {
    const [across, down] = [Math.sin((angle * Math.PI) / 180), -Math.cos((angle * Math.PI) / 180)].map(Math.round);
    const beam = svg("path", { class: "car-beam" });
    const other = svg("rect", { class: "car-other", x: -13, width: 26, height: 13, rx: 4 });
    const grip = svg("rect", { x: -16, y: -body - REACH - 16, width: 32, height: REACH + 16, fill: "transparent" });
    const transform = `rotate(${angle})`;
    const element = svg("g", { class: "car-sensor", transform, "data-sensor": at }, beam, other, grip);
    const label = svg("text", { x: down ? 48 : 52 * across, y: down ? 62 * down : 30 });
    element.addEventListener("pointerdown", (start) => {
      const [from, scale] = [flip(inputs()[at]), element.getScreenCTM() ?? new DOMMatrix()];
      const moved = (/** @type {number} */ dx, /** @type {number} */ dy) => {
        const distance = clamp(from + (dx * across + dy * down) / Math.hypot(scale.a, scale.b) / REACH, 0, 1);
        dragged = inputs().with(at, Math.round(20 * flip(distance)) / 20);
        ask();
      };
      followPointer(start, moved);
    });
    const show = (/** @type {number} */ value) => {
      const distance = clamp(flip(value), 0, 1);
      const end = -body - 3 - REACH * distance;
      beam.setAttribute("d", `M-3 ${-body}L-12 ${end}H12L3 ${-body}Z`);
      other.setAttribute("y", String(end - 13));
      other.style.opacity = beam.style.opacity = String(1 - 0.7 * distance);
      setText(label, `${layout.input_names[at]} ${formatShort(value)}`);
    };
    return { element, label, show };
  });
  const speed = svg("text", { x: -52, y: -62 });
  const pedals = [pedal(222, layout.output_names[0]), pedal(280, layout.output_names[1])];
  const steering = wheel();
  const drawing = svg(
    "svg",
    { class: "room-car", viewBox: "0 0 320 190", role: "img", "aria-label": "The car", "data-testid": "car" },
    svg(
      "g",
      { transform: "translate(95 95)" },
      svg("rect", { class: "car-road", x: -95, y: -95, width: 190, height: 190, rx: 12 }),
      sensors.map((sensor) => sensor.element),
      svg("rect", { class: "car-body", x: -14, y: -24, width: 28, height: 48, rx: 9 }),
      svg("path", { class: "car-glass", d: "M-10 -10Q0 -15 10 -10L8 -2H-8ZM-8 12H8L9 17Q0 20 -9 17Z" }),
      sensors.map((sensor) => sensor.label),
      speed,
    ),
    pedals.map((each) => each.element),
    steering.element,
  );
  const head = cardHead("The car", el("small", { class: "muted" }, "drag the traffic"));
  scope.show(card, head, div("room-canvas", drawing));
  const fitLetters = () => (drawing.style.fontSize = `${LETTERS / Math.min(1, drawing.getScreenCTM()?.a || 1)}px`);
  scope.paint([], fitLetters, card);

  scope.paint(["frame", "caseIndex", "trial"], () => {
    const outputs = context.trial?.outputs ?? shown(context).frame.outputs[context.caseIndex];
    if (!outputs) return;
    const targets = context.trial ? null : layout.train.targets[context.caseIndex];
    for (const [at, sensor] of sensors.entries()) sensor.show(inputs()[at]);
    for (const [at, each] of pedals.entries()) each.show(outputs[at], targets?.[at]);
    setText(speed, hasSpeed ? `${layout.input_names[SPEED]} ${formatShort(inputs()[SPEED])}` : "");
    steering.show(outputs[3] - outputs[2], targets ? targets[3] - targets[2] : undefined);
    drawing.ariaLabel = outputs.map((value, at) => `${layout.output_names[at]} ${formatNumber(value)}`).join(", ");
  });
}

/** @param {number} x @param {string} name */
function pedal(x, name) {
  const { top, height, width } = PEDAL;
  const level = (/** @type {number} */ value) => top + height * (1 - clamp(value, 0, 1));
  const pressed = svg("rect", { class: "car-pedal", x: -width / 2, width, rx: 4 });
  const mark = svg("path", { class: "car-target" });
  const reading = svg("text", { class: "car-reading", y: top + height + 14 });
  const element = svg(
    "g",
    { transform: `translate(${x} 0)` },
    svg("text", { y: top - 8 }, name.length > NAME_FITS ? `${name.slice(0, NAME_FITS - 2)}…` : name),
    svg("rect", { class: "car-well", x: -width / 2, y: top, width, height, rx: 4 }),
    pressed,
    mark,
    reading,
  );
  const show = (/** @type {number} */ value, /** @type {number | undefined} */ target) => {
    pressed.setAttribute("y", String(level(value)));
    pressed.setAttribute("height", String(top + height - level(value)));
    mark.setAttribute("d", target === undefined ? "" : `M${-width / 2 - 4} ${level(target)}h${width + 8}`);
    setText(reading, formatNumber(value));
  };
  return { element, show };
}

function wheel() {
  const spokes = svg("path", { d: "M-24 0H24M0 0V24M0 -24v5" });
  const rim = svg("g", { class: "car-wheel" }, svg("circle", { r: 24 }), spokes);
  const mark = svg("path", { class: "car-target", d: "M0 -30V-37" });
  const reading = svg("text", { class: "car-reading", y: 43 });
  const turned = (/** @type {number} */ right) => `rotate(${clamp(right, -1, 1) * FULL_LOCK})`;
  const show = (/** @type {number} */ right, /** @type {number | undefined} */ target) => {
    rim.setAttribute("transform", turned(right));
    mark.setAttribute("transform", turned(target ?? 0));
    mark.style.display = target === undefined ? "none" : "";
    const side = right < 0 ? "left" : "right";
    setText(reading, Math.abs(right) < 0.005 ? "straight" : `${side} ${formatNumber(Math.abs(right))}`);
  };
  return { element: svg("g", { transform: "translate(251 143)" }, rim, mark, reading), show };
}
