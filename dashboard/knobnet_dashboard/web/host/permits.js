/** The host's menu that lets one room, or the whole class, build, train, and type for the language model. */

import { el } from "../dom.js";
import { checkbox, form, input, menu } from "../forms.js";
import { give } from "../notices.js";

/** @import {Live} from "../live.js" */
/** @import {Budget, Permit} from "../types.js" */

/** @type {[Permit, string][]} */
const PERMITS = [
  ["build", "Players may build"],
  ["train", "Players may train"],
];

/** @param {Live} live @param {() => string | null} room null for the whole class */
export function permitsMenu(live, room) {
  /** @type {import("../forms.js").Field[]} */
  const boxes = PERMITS.map(([, label]) => checkbox(label, () => give(live, "SetPermits", chosen())));
  const chosen = () => ({
    room: room(),
    permits: PERMITS.flatMap(([permit], at) => (boxes[at].value ? [permit] : [])),
  });
  const parameters = input("Most parameters", { type: "number", min: 1, max: 1_000_000, required: true });
  const minutes = input("Minutes of training", { type: "number", min: 0.1, max: 1440, step: "any" });
  minutes.control.setAttribute("placeholder", "no limit");
  for (const field of [parameters, minutes]) field.element.classList.add("half");
  const setBudget = () => {
    const seconds = minutes.value === "" ? null : 60 * Number(minutes.value);
    const budget = { parameters: Number(parameters.value), seconds, work: null };
    return give(live, "SetPermits", { ...chosen(), budget }, "The budget is set, and its time counts from now.");
  };
  const budgetForm = form("Give this budget", [parameters, minutes], setBudget);
  budgetForm.classList.add("paired");
  const about = el(
    "p",
    { class: "muted" },
    "Each room has this much for each challenge. A lesson or a contest has its own.",
  );
  const fixedNote = el("p", { class: "muted", hidden: true }, "This room's lesson or contest decides, while it lasts.");
  const controls = el("fieldset", { class: "stack host-permits" }, ...boxes.map((box) => box.element), budgetForm);
  const talk = checkbox("Players may type to the language model", (allowed) =>
    give(live, "SetPermits", { room: room(), permits: allowed ? ["talk"] : [], among: ["talk"] }),
  );
  talk.element.title = "And continuations. The model may write anything.";

  /** @param {{permits: Permit[], budget: Budget}} given @param {boolean} fixed */
  function show({ permits, budget }, fixed = false) {
    for (const [at, [permit]] of PERMITS.entries()) boxes[at].show(permits.includes(permit));
    talk.show(permits.includes("talk"));
    parameters.show(budget.parameters);
    minutes.show(budget.seconds === null ? "" : Number((budget.seconds / 60).toFixed(2)));
    [controls.disabled, about.hidden, fixedNote.hidden] = [fixed, fixed, !fixed];
  }
  return { element: menu("Allow", [controls, about, fixedNote, talk.element]), show };
}
