/** The tool that shapes a room's network. Its fields show the present network until they are edited. */

import { div, el } from "../dom.js";
import { checkbox, form, input, row, Select } from "../forms.js";
import { give } from "../notices.js";
import { featureNames, tunableLayers } from "../room/params.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Catalog, Choice} from "../types.js" */

/** @param {Scope} scope @param {HTMLElement} parent @param {Catalog} catalog */
export function mountBuild(scope, parent, catalog) {
  const { context } = scope;
  const units = input("Units in each hidden layer", { placeholder: "none, or such as 4, 2" });
  const [activation, output, loss] = ["Activation", "Output", "Loss"].map((label) => new Select(label));
  const features = catalog.features.map(({ title }) => checkbox(title));
  const boxes = row(features.map((feature) => feature.element));
  const featureGroup = div("field", el("span", null, "Input features"), boxes);
  const split = input("% for testing", { type: "number", min: 0, max: 90, placeholder: "as it is" });
  const noise = input("Noise", { type: "number", min: 0, max: 1, step: "any", placeholder: "as it is" });
  for (const field of [activation, output, split, noise]) field.element.classList.add("half");
  /** @type {string[]} */ let present = [];

  scope.on(["layout"], () => {
    const { layout } = context;
    if (!layout) return;
    const dense = tunableLayers(layout).filter(({ kind }) => kind === "dense");
    const hidden = dense.slice(0, -1);
    units.show(hidden.map(({ weight }) => weight[0]).join(", "));
    offer(activation, catalog.activations, hidden[0]?.activation ?? "relu");
    offer(output, catalog.outputs, dense.at(-1)?.activation ?? "linear");
    offer(loss, catalog.losses, layout.loss_name);
    present = featureNames(layout) ?? ["x", "y"];
    for (const [at, { name }] of catalog.features.entries()) features[at].show(present.includes(name));
    featureGroup.hidden = noise.element.hidden = layout.display !== "plane";
  });

  async function build() {
    const picked = catalog.features.filter((_, at) => features[at].value).map(({ name }) => name);
    const built = await give(context.live, "BuildNetwork", {
      room: context.room,
      seen: context.run,
      hidden: readUnits(units.value),
      activation: activation.value,
      output: output.value,
      features: featureGroup.hidden || String(picked.toSorted()) === String(present.toSorted()) ? null : picked,
      noise: featureGroup.hidden || noise.value === "" ? null : Number(noise.value),
      split: split.value === "" ? null : split.value / 100,
      loss: loss.value,
    });
    if (built) for (const feature of features) feature.reset();
    return built;
  }
  const element = form("Build it", [units, activation, output, featureGroup, split, noise, loss], build);
  element.classList.add("paired");
  scope.show(parent, element);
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
