/** Outputs against targets, case by case. A click picks the case that the rest of the page explains. */

import { listOf } from "../direction.js";
import { div, el, setText } from "../dom.js";
import { cardHead } from "./card.js";
import { answerNames, caseHeading, caseName, pickedClass, thumbnail, trueClass } from "./cases.js";
import { clamp, formatNumber, formatShort } from "./format.js";
import { shown } from "./scope.js";
import { switcher } from "./switcher.js";

/** @import {Frame, RoomLayout} from "../types.js" */
/** @import {Scope} from "./scope.js" */
/** @typedef {{element: HTMLElement, show(frame: Frame, index: number): void}} Answer */

const CASES_LISTED = 32;
const OUTPUTS_LISTED = 4;
const SHORT_NAME = 3; // characters

/** @param {Scope} scope @param {HTMLElement} card */
export function mountOutputs(scope, card) {
  const { layout } = shown(scope.context);
  const body = div("room-card-body");
  const cases = (/** @type {Scope} */ inner) => mountCases(inner, body);
  const matrix = (/** @type {Scope} */ inner) =>
    inner.load(import("./confusion.js"), ({ mountConfusion }) => mountConfusion(inner, body));
  const confusion = layout.classes !== null && matrix;
  const summed = layout.train.inputs.length > CASES_LISTED && !layout.image_shape && !scope.context.compact;
  const views = summed ? { Confusion: confusion, Cases: cases } : { Cases: cases, Confusion: confusion };
  const title = el("span", { title: layout.rule }, answerNames(layout) ? "Answers" : "Outputs against targets");
  const credit = layout.credit !== "" && el("p", { class: "room-credit", title: layout.credit }, layout.credit);
  scope.show(card, cardHead(title, switcher(scope, views)), body, credit);
}

/** @param {Scope} scope @param {HTMLElement} body */
function mountCases(scope, body) {
  const { context } = scope;
  const { layout, frame } = shown(context);
  const count = Math.min((frame.choices ?? frame.outputs).length, layout.train.inputs.length);
  const listed = Math.min(count, CASES_LISTED);
  const targets = layout.train.targets.flatMap((row) => row.slice(0, OUTPUTS_LISTED));
  const range = /** @type {[number, number]} */ ([Math.min(...targets), Math.max(...targets)]);
  const classes = answerNames(layout);
  const numbers = layout.image_shape && layout.output_names.length > OUTPUTS_LISTED ? 0 : OUTPUTS_LISTED;
  const rows = Array.from({ length: listed }, (_, at) => {
    const index = Math.floor((at * count) / listed); // spread out, since cases often come sorted
    const [inputs, wanted] = [layout.train.inputs[index], layout.train.targets[index]];
    const answers = classes
      ? [classAnswer(layout, classes, wanted)]
      : wanted.slice(0, numbers).map((target, output) => numberAnswer(target, output, range));
    const button = el(
      "button",
      {
        class: "room-case",
        "data-case": index,
        "aria-label": answers.length === 0 && `Case ${index + 1}`,
        "data-repeats": true,
        onclick: () => context.selectCase(index),
      },
      layout.image_shape
        ? thumbnail(layout.image_shape, inputs)
        : el("span", { class: "room-inputs" }, caseName(layout, index)),
      answers.map((answer) => answer.element),
    );
    return { index, button, answers };
  });
  const longest = Math.max(...targets.map((target) => formatShort(target).length));
  const names = classes ? ["answer"] : layout.output_names.slice(0, OUTPUTS_LISTED);
  const inputNames = caseHeading(layout);
  const several = names.length > 2 || (names.length > 1 && (context.compact || layout.input_names.length > 2));
  const kind = layout.image_shape ? "images" : several ? "several" : "single";
  const answers = classes ? ["answer, and target ○"] : names.length === 1 ? [`${names[0]} ●  target ○`] : names;
  const head = div("room-cases-head", ...[inputNames, ...answers].map((name) => el("span", { title: name }, name)));
  const key = el("p", { class: "room-cases-key" }, `${inputNames} → ${listOf(names)}`);
  const style = `--answers: ${names.length}; --target: ${longest}ch`;
  const table = el("div", { class: "room-cases", "data-kind": kind, style }, head, ...rows.map((row) => row.button));
  table.classList.toggle("has-long-names", Boolean(classes?.some((name) => name.length > SHORT_NAME)));
  scope.show(body, context.compact && kind === "several" && key, table);
  scope.paint(["frame", "caseIndex"], () => {
    const newest = shown(context).frame;
    for (const { index, button, answers } of rows) {
      button.setAttribute("aria-pressed", String(index === context.caseIndex));
      for (const answer of answers) answer.show(newest, index);
    }
  });
}

/**
 * A number, with a dot that slides into its target's ring.
 * @param {number} target
 * @param {number} output which of the network's outputs
 * @param {[number, number]} range of all targets
 * @returns {Answer}
 */
function numberAnswer(target, output, [low, high]) {
  const across = (/** @type {number} */ value) => `${clamp(25 + (50 * (value - low)) / (high - low || 1), 0, 100)}%`;
  const [value, dot, gap] = [el("b"), el("i", { class: "room-dot" }), el("i", { class: "room-gap" })];
  const ring = el("i", { class: "room-ring", style: `left: ${across(target)}` });
  const track = el("span", { class: "room-track" }, gap, ring, dot);
  const element = el("span", { class: "room-answer" }, value, track, targetLabel(formatShort(target)));
  return {
    element,
    show({ outputs }, index) {
      const got = outputs[index][output];
      if (value.textContent === formatNumber(got)) return;
      setText(value, formatNumber(got));
      element.style.setProperty("--miss", String(clamp(Math.abs(got - target) / (high - low || 1), 0, 1)));
      dot.style.left = across(got);
      gap.style.left = across(Math.min(got, target));
      gap.style.right = `calc(100% - ${across(Math.max(got, target))})`;
    },
  };
}

/** @param {RoomLayout} layout @param {string[]} classes @param {number[]} targets @returns {Answer} */
function classAnswer(layout, classes, targets) {
  const [value, wanted] = [el("b"), trueClass(targets)];
  const element = el("span", { class: "room-answer room-class" }, value, targetLabel(classes[wanted]));
  return {
    element,
    show({ outputs, choices }, index) {
      const picked = choices?.[index] ?? pickedClass(layout, outputs[index]);
      setText(value, `${picked === wanted ? "✓" : "✗"} ${classes[picked]}`);
      element.classList.toggle("is-wrong", picked !== wanted);
    },
  };
}

/** @param {string} target */
function targetLabel(target) {
  return el("span", { class: "room-target" }, el("span", { class: "visually-hidden" }, "target "), target);
}
