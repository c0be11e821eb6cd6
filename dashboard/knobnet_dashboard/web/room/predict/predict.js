/** The card for trying inputs: a form, or for images a pad and a photo; and the network's answer. */

import { div, el, fill } from "../../dom.js";
import { attempt } from "../../notices.js";
import { cardHead } from "../card.js";
import { pickedClass, thumbnail } from "../cases.js";
import { formatNumber, formatPercent, parseNumber } from "../format.js";
import { shown } from "../scope.js";
import { keepTrialFresh, tryInputs } from "./trial.js";

/** @import {RoomLayout} from "../../types.js" */
/** @import {Trial} from "../context.js" */
/** @import {Scope} from "../scope.js" */

const MOST_FIELDS = 16; // more inputs than this share one field
const ANSWERS_SHOWN = 8;
const CLASSES_SHOWN = 3;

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
  else body.append(form(scope), answer);
}

/** @param {Scope} scope */
function form(scope) {
  const { context } = scope;
  const { input_names: names, tokens, train } = shown(context).layout;
  const apart = names.length <= MOST_FIELDS;
  const labels = apart ? names : [`${names.length} numbers, with spaces between`];
  const options = () => tokens?.map((token, value) => el("option", { value }, token));
  const field = () => (tokens && apart ? el("select", null, options()) : el("input", { autocomplete: "off", size: 3 }));
  const fields = labels.map(field);
  const read = () => {
    if (apart) return fields.map((field, at) => parseNumber(field.value, names[at]));
    const typed = fields[0].value.trim();
    return typed.split(/[\s;]/.test(typed) ? /,?[\s;]+/ : ",").map((text, at) => parseNumber(text, `Input ${at + 1}`));
  };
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
    for (const [at, field] of fields.entries()) field.value = apart ? String(inputs[at] ?? 0) : inputs.join(" ");
  });
  const labelled = labels.map((name, at) => el("label", { title: name }, el("small", null, name), fields[at]));
  return el("form", { onsubmit }, labelled, el("button", null, "Predict"));
}

/** @param {RoomLayout} layout @param {Trial} trial */
function describe(layout, { inputs, outputs }) {
  const { classes, output_names: names, image_shape: image } = layout;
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
  return [seen, el("strong", null, classes[pickedClass(layout, outputs)]), el("small", null, likeliest)];
}
