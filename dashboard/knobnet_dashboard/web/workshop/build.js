/** The tool that shapes a room's network and its data. A change takes effect at once, unless it would drop something. */

import { div, el, setText } from "../dom.js";
import { button, form, input, Select } from "../forms.js";
import { counted } from "../room/format.js";
import { featureNames } from "../room/params.js";
import { buildRequests } from "./build-requests.js";

/** @import {RoomContext} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {Building, Catalog, Choice} from "../types.js" */
/** @import {Changes} from "./build-requests.js" */
/** @typedef {(changes: Changes) => Promise<boolean>} Change */

const PERCENT_STEP = 5;
const FEW_CASES = 20; // fewer are not worth splitting

/** @param {Scope} scope @param {HTMLElement} parent @param {Catalog} catalog @param {boolean} unfolded */
export function mountBuild(scope, parent, catalog, unfolded = false) {
  const { context } = scope;
  /** @type {Building | null} */ let view = null;
  /** @type {Change} */ const change = (changes) => requests.change(changes);
  const activation = new Select("Activation", [], (name) => change({ activation: name }));
  const features = featureButtons(context, catalog, change, () => requests.wanted.features);
  const noise = slider("Noise", (percent) => change({ noise: percent / 100 }));
  const share = slider("Training data", (percent) => change({ split: (dealt(view) - percent) / 100 }));
  const typed = typedForm(catalog, change);
  const size = el("span", { class: "muted", role: "status" });
  const more = el("details", { open: unfolded }, el("summary", null, "Sizes, output and loss"), typed.element);
  const choices = div(
    "build-choices",
    activation.element,
    noise.element,
    share.element,
    div("build-wide", features.element, size),
  );
  const element = el("div", null, choices, div("build-beside", more, historyButtons(scope, parent)));

  function draw() {
    const { layout, frame } = context;
    if (!view || !layout || view.run !== layout.run) return;
    const [wanted, budget] = [requests.wanted, bindingBudget(context)];
    const fixed = budget !== null && frame?.allowance?.fixed_data === true;
    offer(activation, catalog.activations, wanted.activation ?? view.activation);
    activation.control.disabled = view.hidden.length === 0;
    features.draw();
    noise.element.hidden = fixed || view.noise === null;
    noise.show(100 * (wanted.noise ?? view.noise ?? 0), 0, Math.max(50, 100 * (view.noise ?? 0)));
    share.element.hidden = fixed || view.training_cases + view.test_cases < FEW_CASES;
    const [all, least] = [dealt(view), view.test_share > 0 ? PERCENT_STEP : 0];
    const percent = all - 100 * (wanted.split ?? view.test_share);
    share.show(percent, Math.max(PERCENT_STEP, all - 90), all - least);
    typed.show(view, layout.loss_name, fixed);
    const most = budget?.parameters.toLocaleString("en");
    const parameters = most
      ? `${layout.size.toLocaleString("en")} of ${most} parameters`
      : counted(layout.size, "parameter");
    setText(size, `${parameters} · ${counted(view.training_cases, "training case")}`);
  }
  const requests = buildRequests(scope, parent, draw);
  scope.watch("building", (newest) => {
    view = newest;
    draw();
  });
  scope.rebuild(["frame"], () => JSON.stringify(context.frame?.allowance), draw);
  scope.show(parent, element);
}

/** Fresh weights, and taking back the last change. @param {Scope} scope @param {HTMLElement} near */
export function historyButtons(scope, near) {
  const { context } = scope;
  const requests = buildRequests(scope, near, () => {});
  const isHost = () => context.status?.role === "host";
  const fresh = button("Fresh weights", () => requests.freshWeights(), { title: "Begin again from random weights" });
  const undo = button("Undo change", () => requests.undo(), {
    title: "Go back to the network and the weights from before the last change",
  });
  undo.ariaDisabled = "true";
  scope.watch("building", (view) => (undo.ariaDisabled = String(!(isHost() ? view.can_undo : view.players_can_undo))));
  scope.on(
    ["frame", "status"],
    () => (fresh.hidden = !isHost() && !context.frame?.allowance?.permits.includes("train")),
  );
  return div("build-history", fresh, undo);
}

/** @param {RoomContext} context The host is held to a budget only in a contest. */
function bindingBudget({ frame, status }) {
  return frame?.allowance && (status?.role !== "host" || frame.clock) ? frame.allowance.budget : null;
}

/** @param {Building | null} view @returns {number} the percentage of all cases that training and testing share */
function dealt(view) {
  return Math.round(100 * (1 - (view?.hidden_share ?? 0)));
}

/** A percentage, which is sent when it is let go. @param {string} label @param {(percent: number) => unknown} send */
function slider(label, send) {
  const control = el("input", { type: "range", step: PERCENT_STEP, "aria-label": label });
  const caption = el("span");
  let held = false;
  control.oninput = () => {
    held = true;
    setText(caption, `${label}: ${control.value}%`);
  };
  control.onchange = () => {
    held = false;
    send(Number(control.value));
  };
  control.onblur = () => (held = false);
  /** @param {number} percent @param {number} min @param {number} max */
  function show(percent, min, max) {
    if (held) return;
    Object.assign(control, { min, max, value: Math.round(percent) });
    setText(caption, `${label}: ${Math.round(percent)}%`);
  }
  return { element: el("label", { class: "field" }, caption, control), show };
}

/**
 * @param {RoomContext} context @param {Catalog} catalog @param {Change} change
 * @param {() => string[] | null | undefined} wanted those that are not built yet
 */
function featureButtons(context, catalog, change, wanted) {
  const picked = () => wanted() ?? (context.layout && featureNames(context.layout)) ?? ["x", "y"];
  const buttons = catalog.features.map(({ name, title }) =>
    button(title.replace("^2", "²"), () => {
      const others = picked().filter((other) => other !== name);
      if (others.length > 0) change({ features: others.length < picked().length ? others : [...others, name] });
    }),
  );
  const group = el("div", { class: "build-toggles", role: "group", "aria-label": "Input features" }, buttons);
  const element = div("field", el("span", null, "Input features"), group);
  const draw = () => {
    const { layout } = context;
    element.hidden = layout?.input_names.length !== 2 || Boolean(layout.tokens || layout.image_shape);
    for (const [at, { name }] of catalog.features.entries()) buttons[at].ariaPressed = String(picked().includes(name));
  };
  return { element, draw };
}

/** What is changed seldom, or only together. @param {Catalog} catalog @param {Change} change */
function typedForm(catalog, change) {
  const units = input("Units in each hidden layer", { placeholder: "none, or such as 4, 2" });
  const [output, loss] = ["Output", "Loss"].map((label) => new Select(label));
  const build = async () =>
    (await change({ hidden: readUnits(units.value), output: output.value, loss: loss.value })) || null;
  const element = form("Build it", [units, output, loss], build);
  element.classList.add("paired");
  for (const field of [output, loss]) field.element.classList.add("half");
  let run = 0;
  /** @param {Building} view @param {string} lossName @param {boolean} fixed */
  function show(view, lossName, fixed) {
    // What was typed is kept, unless the room has come to have just that.
    if (view.run !== run && String(units.value.match(/\d+/g) ?? []) === String(view.hidden)) units.reset();
    run = view.run;
    units.show(view.hidden.join(", "));
    offer(output, catalog.outputs, view.output);
    offer(loss, catalog.losses, lossName);
    for (const [field, value] of /** @type {const} */ ([
      [output, view.output],
      [loss, lossName],
    ]))
      if (field.value === value) field.reset();
    loss.control.disabled = fixed;
  }
  return { element, show };
}

/** @param {Select} select @param {Choice[]} choices @param {string} current An imported one may not be among them. */
function offer(select, choices, current) {
  const titles = new Map(choices.map(({ name, title }) => [name, title]));
  select.offer([...titles.set(current, titles.get(current) ?? current)], current);
}

/** @param {string} text Typed as 4, 2 or 4 2 or 4-2, that is two layers; nothing at all is none. */
function readUnits(text) {
  if (!/^\s*(\d{1,6}([\s,;x×-]+\d{1,6})*)?[\s,]*$/.test(text)) {
    throw new Error("Give the hidden layers as whole numbers, such as 4, 2.");
  }
  return (text.match(/\d+/g) ?? []).map(Number);
}
