/** The fields of the trainer's recipe: the few that everyone wants, and the rest. They show what the service has. */

import { div } from "../dom.js";
import { button, input, Select } from "../forms.js";

/** @import {Catalog, Commands, TrainerSetting, Training} from "../types.js" */
/** @import {Terms} from "./train-terms.js" */
/** @typedef {(action: Commands["Train"]["args"]["action"], recipe?: Record<string, unknown>) => Promise<unknown>} Train */

/** The values through which a setting's − and + buttons go. */
const LADDERS = new Map([
  ["rate", [0.00001, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]],
  ["batch", [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024]],
  ["population", [2, 5, 10, 20, 30, 50, 100]],
  ["mutation", [0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 3]],
  ["l2", [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]],
]);

/** @param {Catalog} catalog @param {Train} train @param {Terms} terms */
export function recipeFields({ methods, settings }, train, terms) {
  /** @type {Training["usual"]} */ let usual = {};
  const method = new Select("Trainer", [], (chosen) => train("set", { method: chosen }));
  const fields = settings.map((setting) =>
    settingField(setting.name === "epochs" ? { ...setting, title: terms.rounds } : setting, train),
  );
  const reset = button("Usual settings", () => train("set", usual));
  const elements = (/** @type {boolean} */ main) =>
    fields.filter(({ setting }) => terms.settings.includes(setting.name) === main).map(({ element }) => element);
  return {
    main: div("train-fields", elements(true)),
    rest: [method.element, div("train-fields", elements(false)), reset],
    /** @param {Training} training */
    show({ recipe, methods: offered, usual: own }) {
      usual = own;
      const options = methods.filter(({ name }) => offered.includes(name));
      method.offer(
        options.map(({ name, title }) => [name, title]),
        recipe.method,
      );
      for (const { setting, element, field } of fields) {
        element.hidden = !setting.methods.includes(recipe.method);
        field.show(recipe[setting.name] ?? "");
      }
      reset.disabled = Object.keys(usual).every((name) => usual[name] === recipe[name]);
    },
  };
}

/** @param {TrainerSetting} setting @param {Train} train */
function settingField(setting, train) {
  const { name, title, low, step, whole } = setting;
  const attributes = { type: "number", inputmode: whole ? "numeric" : "decimal", step, min: whole && low };
  const field = input(title, attributes, (text) => train("set", { [name]: text === "" ? null : Number(text) }));
  const ladder = LADDERS.get(name);
  if (!ladder) return { setting, field, element: field.element };

  // The field shows the new value at once, so that a quick second press goes on from it.
  const climb = (/** @type {boolean} */ up) => {
    const present = Number(field.value);
    const next = up ? ladder.find((rung) => rung > present) : ladder.filter((rung) => rung < present).pop();
    if (next === undefined) return;
    field.control.value = String(next);
    field.control.dispatchEvent(new Event("change"));
  };
  const stepper = (/** @type {string} */ sign, /** @type {string} */ word) =>
    button(sign, () => climb(sign === "+"), { "aria-label": `${word} ${title.toLowerCase()}`, "data-repeats": true });
  return { setting, field, element: div("train-stepper", stepper("−", "Lower"), field.element, stepper("+", "Raise")) };
}
