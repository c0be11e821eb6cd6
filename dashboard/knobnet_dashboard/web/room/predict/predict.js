/** The card for trying inputs: a form, or for images a pad and a photo; and the network's answer. */

import { div, el, fill } from "../../dom.js";
import { attempt } from "../../notices.js";
import { cardHead } from "../card.js";
import { answerNames, columnValues, pickedClass, thumbnail } from "../cases.js";
import { formatNumber, formatPercent, parseNumber } from "../format.js";
import { shown } from "../scope.js";
import { keepTrialFresh, tryInputs } from "./trial.js";

/** @import {InputColumn, RoomLayout} from "../../types.js" */
/** @import {Trial} from "../context.js" */
/** @import {Scope} from "../scope.js" */
/**
 * @typedef {object} Fields
 * @property {string[]} labels
 * @property {(HTMLInputElement | HTMLSelectElement)[]} controls
 * @property {() => number[]} read the network's inputs
 * @property {(inputs: number[]) => void} write
 */

const MOST_FIELDS = 16; // more inputs than this share one field
const ANSWERS_SHOWN = 8;
const CLASSES_SHOWN = 3;
const SHORT_ANSWER = 4; // characters

/** @param {Scope} scope @param {HTMLElement} card */
export async function mount(scope, card) {
  const { context } = scope;
  const { layout } = shown(context);
  const answer = el("output", { class: "room-prediction live-only", "data-testid": "prediction" });
  const body = div("room-trial");
  scope.show(card, cardHead(layout.image_shape ? "Draw or take a photo" : "Try your own inputs"), body);
  keepTrialFresh(scope);
  scope.paint(["trial"], () => fill(answer, context.trial && describe(layout, context.trial)));
  if (layout.image_shape) (await import("./pad.js")).mountPad(scope, body, answer);
  else body.append(form(scope, layout.columns ? columnFields(layout.columns) : inputFields(layout)), answer);
}

/** @param {Scope} scope @param {Fields} fields */
function form(scope, { labels, controls, read, write }) {
  const { context } = scope;
  const { train, columns } = shown(context).layout;
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    attempt(async () => tryInputs(context, read()));
  };
  let written = "";
  scope.on(["trial", "caseIndex"], () => {
    const inputs = (context.trial?.inputs ?? train.inputs[context.caseIndex] ?? []).map((value) =>
      Number(value.toPrecision(context.trial || Math.abs(value) >= 100 ? 12 : 3)),
    );
    if (String(inputs) === written) return;
    written = String(inputs);
    write(inputs);
  });
  const labelled = labels.map((name, at) => el("label", { title: name }, el("small", null, name), controls[at]));
  return el(
    "form",
    { onsubmit, class: columns?.some(({ words }) => words.length) && "has-words" },
    labelled,
    el("button", null, "Predict"),
  );
}

/** @param {RoomLayout} layout @returns {Fields} */
function inputFields({ input_names: names, tokens }) {
  const apart = names.length <= MOST_FIELDS;
  const labels = apart ? names : [`${names.length} numbers, with spaces between`];
  const controls = labels.map(() => (tokens && apart ? choice(tokens) : numberField()));
  const read = () => {
    if (apart) return controls.map((field, at) => parseNumber(field.value, names[at]));
    const typed = controls[0].value.trim();
    return typed.split(/[\s;]/.test(typed) ? /,?[\s;]+/ : ",").map((text, at) => parseNumber(text, `Input ${at + 1}`));
  };
  const write = (/** @type {number[]} */ inputs) => {
    for (const [at, field] of controls.entries()) field.value = apart ? String(inputs[at] ?? 0) : inputs.join(" ");
  };
  return { labels, controls, read, write };
}

/** A table's own columns, with its words to choose from. Any may be left as a gap. @param {InputColumn[]} columns @returns {Fields} */
function columnFields(columns) {
  const unknown = () => el("option", { value: -1 }, "not known");
  const controls = columns.map(({ words }) => (words.length ? choice(words, unknown()) : numberField()));
  const read = () =>
    columns.flatMap(({ name, words, gap }, at) => {
      const { value } = controls[at];
      if (!words.length) return value.trim() ? [parseNumber(value, name)] : gap;
      return gap[Number(value)] ? words.map((_, word) => Number(word === Number(value))) : gap;
    });
  const write = (/** @type {number[]} */ inputs) => {
    for (const [at, value] of columnValues(columns, inputs).entries()) controls[at].value = String(value ?? "");
  };
  return { labels: columns.map(({ name }) => name), controls, read, write };
}

/** @param {string[]} words @param {HTMLOptionElement[]} more */
function choice(words, ...more) {
  const options = words.map((word, value) => el("option", { value }, word));
  return el("select", null, options, more);
}

function numberField() {
  return el("input", { autocomplete: "off", size: 3 });
}

/** @param {RoomLayout} layout @param {Trial} trial */
function describe(layout, { inputs, outputs }) {
  const { output_names: names, image_shape: image } = layout;
  const classes = answerNames(layout);
  const pair = (/** @type {string} */ name, /** @type {string} */ text) =>
    el("span", null, el("span", { class: "muted" }, name), " ", el("b", null, text));
  const seen = image && thumbnail(image, inputs);
  if (!classes)
    return [seen, ...outputs.slice(0, ANSWERS_SHOWN).map((value, at) => pair(names[at], formatNumber(value, 3)))];
  const ranked = outputs
    .map((value, at) => ({ value, name: classes[outputs.length === 1 ? 1 : at] }))
    .sort((a, b) => b.value - a.value);
  const format = layout.gives_chances ? formatPercent : formatNumber;
  const likeliest = ranked.slice(0, CLASSES_SHOWN).map(({ name, value }) => pair(`${name}:`, format(value)));
  const answer = classes[pickedClass(layout, outputs)];
  return [
    seen,
    el("strong", { class: answer.length > SHORT_ANSWER && "is-long" }, answer),
    el("small", null, likeliest),
  ];
}
