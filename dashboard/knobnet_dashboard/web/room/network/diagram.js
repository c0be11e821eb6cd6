/** A small network as neurons and wires: orange is negative, blue positive, and width is size. */

import { el, fill, setText, svg } from "../../dom.js";
import { dragValue } from "../board/drag.js";
import { clamp, formatValue } from "../format.js";
import { describeParam, paramAt, paramLabel, positionOf, tensorOf, tunableLayers } from "../params.js";
import { drives } from "../pictures/choice.js";
import { shown } from "../scope.js";
import { cursorsOf } from "./cursors.js";
import { arrange, distanceTo } from "./geometry.js";
import { Neurons } from "./neurons.js";
import { followWeights } from "./weights.js";

/** @import {Param, RoomLayout, TensorInfo} from "../../types.js" */
/** @import {Scope} from "../scope.js" */
/** @import {Wire} from "./geometry.js" */

const MOST_WRITTEN = 60; // parameters; the wires of a larger network show a value only when asked

/** One weight or bias on the screen. */
class Mark {
  value = NaN;
  /** @type {Wire | null} */ course = null;

  /** @param {RoomLayout} layout @param {number} position */
  constructor(layout, position) {
    this.param = paramAt(layout, position);
    this.grid = /** @type {TensorInfo} */ (tensorOf(layout, this.param)).grid;
    const about = `${paramLabel(this.param)}: ${describeParam(layout, this.param)}`;
    this.number = el("span", { class: "net-number" });
    this.flag = el("span", { class: "net-flag" });
    this.tag = el("div", { class: `net-value is-${this.param.kind}`, title: about }, this.flag, this.number);
    Object.assign(this.tag.dataset, { position, param: paramLabel(this.param) });
    this.wire = this.param.kind === "weight" ? svg("path", { class: "net-wire" }) : null;
  }

  /** @param {number} value @param {number} widest */
  show(value, widest) {
    if (value === this.value) return;
    this.value = value;
    const size = clamp(Math.abs(value) / Math.max(-this.grid[0], this.grid[1]), 0, 1);
    setText(this.number, formatValue(value, this.grid[2]));
    for (const element of [this.tag, this.wire]) if (element) element.dataset.sign = String(Math.sign(value));
    if (this.wire)
      this.wire.style.cssText = `stroke-width: ${0.8 + size ** 0.8 * widest}px; --size: ${Math.sqrt(size)}`;
    else this.tag.style.setProperty("--size", String(Math.sqrt(size)));
  }
}

/** @param {Scope} scope @param {HTMLElement} stage */
export function mountDiagram(scope, stage) {
  const { context } = scope;
  const { layout } = shown(context);
  const marks = Array.from({ length: layout.size }, (_, position) => new Mark(layout, position));
  const layers = tunableLayers(layout);
  const counts = [layers[0].weight[1], ...layers.map((layer) => layer.weight[0])];
  const neurons = new Neurons(scope, counts, stage);
  const halos = svg("g");
  const reach = svg("path", { class: "net-reach" }); // all wires, widened
  const [wires, tags] = [marks.map((mark) => mark.wire), marks.map((mark) => mark.tag)];
  const drawing = svg("svg", { "aria-hidden": "true" }, halos, wires, reach);
  const diagram = el("div", { class: "net-diagram", "data-testid": "diagram" }, drawing, neurons.element, tags);
  diagram.dataset.density = layout.size <= 10 ? "sparse" : layout.size <= MOST_WRITTEN ? "medium" : "dense";
  scope.show(stage, diagram);
  handlePointer(scope, diagram, reach, marks);
  if (drives(layout))
    scope.load(import("../../world/currents.js"), ({ mountCurrents }) => mountCurrents(scope, drawing, marks));

  let [laidOut, widest, marked] = [false, 0, ""];
  const layOut = () => {
    [laidOut, marked] = [true, ""];
    const em = parseFloat(getComputedStyle(diagram).fontSize);
    const { clientWidth: width, clientHeight: height } = diagram;
    const space = { width, height, em, ...neurons.margins(em, width) };
    const planned = (/** @type {boolean} */ brief) => {
      diagram.classList.toggle("is-brief", brief);
      const apart = (tagWidth(diagram, "weight") + tagWidth(diagram, "bias")) / 2 + 1; // as they are rounded
      return arrange(counts, space, (context.compact ? 2.2 : 7) * em, apart);
    };
    let plan = planned(false);
    if (layout.size <= MOST_WRITTEN && plan.layers.some((layer) => layer.crowded)) plan = planned(true);
    neurons.position(plan.columns, plan.side, space);
    const [first, last] = [plan.columns[0][0].x, plan.columns[counts.length - 1][0].x];
    stage.parentElement?.style.setProperty("--first-column", `${first}px`);
    stage.parentElement?.style.setProperty("--last-column", `${last}px`);
    widest = clamp(plan.side * 0.16, 3, 0.9 * em);
    diagram.style.setProperty("--halo", `${0.7 * widest + 0.5 * em}px`);
    for (const mark of marks) {
      const { layer, index } = mark.param;
      const { wires, written, biases } = plan.layers[layer];
      const wire = mark.wire && wires[index[0] * counts[layer] + index[1]];
      const spot = wire ?? biases[index[0]];
      mark.course = wire;
      if (wire) mark.wire?.setAttribute("d", wire.path);
      [mark.tag.style.left, mark.tag.style.top] = [`${spot.x}px`, `${spot.y}px`];
      mark.tag.classList.toggle("is-tucked", !(wire ? written && layout.size <= MOST_WRITTEN : plan.roomy));
      mark.tag.classList.toggle("is-capped", wire?.capped === true);
      mark.value = NaN;
    }
    reach.setAttribute("d", marks.map((mark) => mark.course?.path ?? "").join(""));
  };

  const paint = () => {
    const { frame } = shown(context);
    if (!laidOut) layOut();
    const cursors = cursorsOf(context);
    const values = weights()?.values;
    if (values)
      for (const [position, mark] of marks.entries())
        mark.show(cursors.get(position)?.value ?? values[position], widest);

    const flags = [...cursors].map(([position, { value, ...flag }]) => [position, flag]);
    const markings = JSON.stringify([flags, context.highlighted, frame.frozen, frame.frozen_layers]);
    if (markings === marked) return;
    marked = markings;
    const positions = (/** @type {Param[]} */ params) => new Set(params.map((param) => positionOf(layout, param)));
    const [lit, frozen] = [positions(context.highlighted), positions(frame.frozen)];
    diagram.classList.toggle("has-highlight", lit.size > 0);
    const glows = marks.map((mark, position) => {
      const cursor = cursors.get(position);
      for (const element of [mark.tag, mark.wire]) {
        element?.classList.toggle("is-lit", lit.has(position));
        element?.classList.toggle("is-frozen", frozen.has(position) || frame.frozen_layers.includes(mark.param.layer));
      }
      mark.tag.classList.toggle("has-cursor", cursor !== undefined);
      mark.tag.classList.toggle("is-own", cursor?.own === true);
      mark.tag.classList.toggle("is-held", cursor?.holding === true);
      mark.tag.style.setProperty("--member", cursor?.colour ?? null);
      setText(mark.flag, cursor?.text ?? "");
      const colour = lit.has(position) ? "var(--glow)" : cursor?.colour;
      const style = `stroke: ${colour}; opacity: ${lit.has(position) ? 0.75 : 0.22}`;
      return colour && mark.wire && svg("path", { class: "net-halo", d: mark.wire.getAttribute("d"), style });
    });
    fill(halos, glows);
  };
  const weights = followWeights(scope, () => repaint());
  const repaint = scope.paint(["frame", "selected", "highlighted", "status", "controls"], paint);
  const resized = () => {
    laidOut = false;
    repaint();
  };
  scope.observe(new ResizeObserver(resized), diagram);
}

/** Of a negative value, in this device's font. @param {HTMLElement} diagram @param {Param["kind"]} kind */
function tagWidth(diagram, kind) {
  const number = el("span", { class: "net-number" }, formatValue(-1));
  const tag = el("div", { class: `net-value is-${kind}`, "data-sign": -1 }, number);
  const width = diagram.appendChild(tag).offsetWidth;
  tag.remove();
  return width;
}

/**
 * A press moves the cursor to a value or to the nearest wire, and a drag from there turns it as its knob would.
 * @param {Scope} scope
 * @param {HTMLElement} diagram
 * @param {SVGElement} reach
 * @param {Mark[]} marks
 */
function handlePointer({ context }, diagram, reach, marks) {
  const markAt = (/** @type {PointerEvent} */ event) => {
    const tag = /** @type {Element} */ (event.target).closest("[data-position]");
    if (tag) return marks[Number(tag.getAttribute("data-position"))];
    if (event.target !== reach) return undefined;
    const { left, top } = diagram.getBoundingClientRect();
    const point = { x: event.clientX - left, y: event.clientY - top };
    const distances = marks.map(({ course }) => (course ? distanceTo(course, point) : Infinity));
    return marks[distances.indexOf(Math.min(...distances))];
  };
  const tooltip = reach.appendChild(svg("title"));
  /** @type {Mark | undefined} */ let hovered;
  const hover = (/** @type {Mark | undefined} */ mark) => {
    if (mark === hovered) return;
    for (const element of [hovered?.tag, hovered?.wire]) element?.classList.remove("is-hovered");
    hovered = mark;
    tooltip.textContent = mark?.tag.title ?? "";
    for (const element of [hovered?.tag, hovered?.wire]) element?.classList.add("is-hovered");
  };
  diagram.addEventListener("pointermove", (event) => event.buttons === 0 && hover(markAt(event)));
  diagram.addEventListener("pointerleave", () => hover(undefined));
  diagram.addEventListener("pointerdown", (event) => {
    const mark = markAt(event);
    if (!mark || event.button !== 0) return;
    context.select(mark.param);
    const scrolling = event.pointerType === "touch" && event.target === reach;
    if (!scrolling) dragValue(context, event, mark.grid);
  });
}
