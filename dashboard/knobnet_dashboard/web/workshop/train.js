/** The tool that runs the room's trainer. Its fields show the recipe that the trainer has. */

import { el, setText } from "../dom.js";
import { button, checkbox, input, row, Select } from "../forms.js";
import { give, giveEachTime } from "../notices.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Catalog, Commands} from "../types.js" */

/** @param {Scope} scope @param {HTMLElement} parent @param {Catalog} catalog */
export function mountTrain(scope, parent, { methods, settings }) {
  const { live, room } = scope.context;
  let playing = false;
  const train = (/** @type {Commands["Train"]["args"]["action"]} */ action, recipe = {}) =>
    give(live, "Train", { room, action, recipe });
  const play = button("Play", () => train(playing ? "pause" : "play"), { class: "primary" });
  const step = button("One step", () => giveEachTime(live, "Train", { room, action: "step" }), {
    "data-repeats": true,
  });
  const undo = button("Undo", () => train("undo"), { title: "Take back the last stretch of training" });
  const notice = el("p", { class: "warning", role: "status" });
  const trainer = new Select("Trainer", [], (method) => train("set", { method }));
  trainer.offer(methods.map(({ name, title }) => [name, title]));
  const fields = settings.map(({ name, title, low, step, whole }) =>
    input(title, { type: "number", step, min: whole && low }, (text) =>
      train("set", { [name]: text === "" ? null : Number(text) }),
    ),
  );
  for (const field of fields) field.element.classList.add("half");
  const race = checkbox("Race gradient descent", (on) => give(live, "Race", { room, on }));
  race.element.title = "It starts where the room did, on a copy of the network, and is drawn on the same loss chart.";
  const labelled = [trainer, ...fields, race].map((field) => field.element);
  const element = el("div", { class: "stack paired", hidden: true }, row(play, step, undo), notice, labelled);

  scope.watch("training", (training) => {
    playing = training.playing;
    element.hidden = false;
    setText(play, playing ? "Pause" : "Play");
    undo.disabled = !training.can_undo;
    notice.hidden = training.notice === null;
    setText(notice, training.notice?.text ?? "");
    trainer.show(training.recipe.method);
    for (const [at, setting] of settings.entries()) {
      fields[at].element.hidden = !setting.methods.includes(training.recipe.method);
      fields[at].show(training.recipe[setting.name] ?? "");
    }
    race.show(training.racing);
  });
  scope.show(parent, element);
}
