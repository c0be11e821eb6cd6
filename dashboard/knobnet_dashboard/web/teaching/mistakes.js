/** The panel with the cases that the network gets most wrong. Each opens in the forward pass, or under Inside. */

import { div, el, fill, keyedList, loadStyle, setText } from "../dom.js";
import { cellsOf, inputsText, thumbnail } from "../room/cases.js";
import { confusionTable } from "../room/confusion.js";
import { counted, formatLoss, formatNumber } from "../room/format.js";
import { shown } from "../room/scope.js";

/** @import {Browsing, OpenSplit} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {Mistake, Mistakes, RoomLayout} from "../types.js" */

const PAGE = 12; // as the service's mistakes.py has it
const PAUSE_MS = 800; // between two lists, while the weights keep changing
const MOST_KNOWN = 300; // cases whose inputs are kept
const MOST_CELLS = 16; // of a row
/** @type {Record<OpenSplit, string>} */ const SPLITS = { train: "Training", test: "Test" };

const style = loadStyle(new URL("mistakes.css", import.meta.url));

/** @param {Scope} scope @param {HTMLElement} element */
export async function mount(scope, element) {
  await style;
  const run = () => scope.context.layout?.run;
  scope.rebuild(["layout"], run, (inner) => mountList(inner, element));
}

/** @param {Scope} scope @param {HTMLElement} element */
function mountList(scope, element) {
  const { context } = scope;
  const { layout } = shown(context);
  /** @returns {Browsing} */
  const browsing = () => context.browsing ?? { split: layout.test ? "test" : "train", cell: null, first: 0 };
  const browse = (/** @type {Partial<Browsing>} */ to) => context.set({ browsing: { ...browsing(), first: 0, ...to } });

  const names = /** @type {OpenSplit[]} */ (Object.keys(SPLITS));
  const splits = names.map((split) => el("button", { onclick: () => browse({ split }) }, SPLITS[split]));
  const summary = el("p", { role: "status" });
  const all = el("button", { onclick: () => browse({ cell: null }) }, "All mistakes");
  const turn = (/** @type {string} */ label, /** @type {number} */ by) =>
    el("button", { "data-repeats": true, onclick: () => browse({ first: Math.max(0, browsing().first + by) }) }, label);
  const [back, next] = [turn("Worse", -PAGE), turn("More", PAGE)];
  const list = el("ul", { class: "mistakes", "data-kind": layout.image_shape ? "pictures" : "rows" });
  const confusion = layout.classes && confusionTable(layout.classes, (cell) => browse({ cell }));
  const switcher = el("div", { class: "switcher", hidden: !layout.test }, splits);
  scope.show(
    element,
    div("teach-bar", switcher, summary, div("teach-buttons", all, back, next)),
    div("mistakes-body", list, confusion && div("room-confusion", confusion.table)),
  );

  /** @type {Record<OpenSplit, Map<number, number[]>>} */ const known = { train: new Map(), test: new Map() };
  const showRows = keyedList(list, (_, /** @type {Mistake & {split: OpenSplit}} */ mistake) =>
    mistakeRow(scope, mistake.split, mistake.case, known[mistake.split].get(mistake.case)),
  );
  scope.on(["browsing"], () => {
    for (const [at, split] of names.entries()) splits[at].ariaPressed = String(split === browsing().split);
    all.hidden = browsing().cell === null;
  });
  if (confusion)
    scope.paintFeed("metrics", ["browsing"], (metrics) =>
      confusion.show(metrics[browsing().split]?.confusion, browsing().cell),
    );

  const key = () => `${context.frame?.version} ${JSON.stringify(browsing())}`;
  scope.refresh(["frame", "browsing"], key, async () => {
    const asked = browsing();
    const { split, first } = asked;
    if (known[split].size > MOST_KNOWN) known[split].clear();
    const args = { room: context.room, ...asked, known: [...known[split].keys()] };
    const found = await context.live.call("ListMistakes", args);
    if (scope.closed || found.run !== layout.run) return;
    if (first > 0 && found.worst.length === 0) return browse({});
    for (const mistake of found.worst) if (mistake.inputs) known[split].set(mistake.case, mistake.inputs);
    // An element keeps its place in a keyed list, so its rank is part of its key.
    showRows(found.worst.map((mistake, rank) => [`${split} ${mistake.case} ${rank}`, { ...mistake, split }]));
    setText(summary, inWords(layout, asked, found));
    [back.hidden, next.hidden] = [first === 0, first + PAGE >= found.total];
    await pause(scope);
  });
}

/** It ends early if the person asks for other cases. @param {Scope} scope */
function pause({ context }) {
  const before = context.browsing;
  return new Promise((done) => {
    const stop = context.on("browsing", (now) => now !== before && done(null));
    setTimeout(() => done(stop()), PAUSE_MS);
  });
}

/** @param {RoomLayout} layout @param {Browsing} asked @param {Mistakes} found */
function inWords({ classes }, { split, cell }, { total, cases, worst }) {
  const among = counted(cases, `${SPLITS[split].toLowerCase()} case`);
  if (!classes || worst[0]?.said === null) return `${among}, the worst first`;
  if (cell) return `${total} of ${among}: true ${classes[cell[0]]}, said ${classes[cell[1]]}`;
  return total === 0 ? `No mistakes in ${among}` : `${total} wrong of ${among}, the worst first`;
}

/** @param {Scope} scope @param {OpenSplit} split @param {number} index @param {number[] | undefined} inputs */
function mistakeRow({ context }, split, index, inputs) {
  const { layout } = shown(context);
  const name = `${SPLITS[split]} case ${index + 1}`;
  const [said, wanted, loss] = [el("b"), el("span"), el("small", { class: "muted" })];
  const given =
    inputs && layout.image_shape
      ? thumbnail(layout.image_shape, inputs)
      : el("span", { class: "mistake-inputs" }, inputs ? namedInputs(layout, inputs) : name);
  const hasFilters = layout.tensors.some(({ shape }) => shape.length === 4);
  const panel = hasFilters && context.shows("inside") ? "inside" : "forward";
  const open = () => context.set({ mistake: { split, case: index, name }, trial: null, panel });
  const opener = el(
    "button",
    { title: `${name}: follow it through the network`, "data-case": index, onclick: open },
    given,
    el("span", { class: "mistake-answer" }, said, wanted, loss),
  );
  /** @param {Mistake} mistake */
  function update(mistake) {
    const answer = (/** @type {number | null} */ picked, /** @type {number[]} */ numbers) =>
      picked === null ? numbers.map((number) => formatNumber(number)).join(", ") : (layout.classes?.[picked] ?? "");
    const right = mistake.said !== null && mistake.said === mistake.truth;
    fill(said, "said ", answer(mistake.said, mistake.outputs));
    fill(wanted, mistake.truth === null ? "target " : "true ", answer(mistake.truth, mistake.targets));
    setText(loss, `loss ${formatLoss(mistake.loss)}`);
    said.classList.toggle("problem", !right);
  }
  return { element: el("li", null, opener), update };
}

/** @param {RoomLayout} layout @param {number[]} inputs */
function namedInputs(layout, inputs) {
  if (layout.tokens) return inputsText(layout, inputs);
  return cellsOf(layout, inputs)
    .slice(0, MOST_CELLS)
    .map(([name, text]) => el("span", null, el("small", { class: "muted" }, name), " ", text));
}
