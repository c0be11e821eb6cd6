/** The card that shows what boards feed the network now, and what it answers. */

import { div, el, fill, keyedList, loadStyle, setText } from "../dom.js";
import { cardHead } from "../room/card.js";
import { pickedClass } from "../room/cases.js";
import { formatNumber } from "../room/format.js";
import { shown } from "../room/scope.js";

/** @import {RoomContext} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {Allowance, LiveCase, LiveCases} from "../types.js" */

const OUTPUTS_SHOWN = 4;

/** @param {Scope} scope @param {HTMLElement} card */
export function mount(scope, card) {
  const { context } = scope;
  loadStyle(new URL("bench.css", import.meta.url));
  const [list, teaching] = [div("bench-cases live-only"), div("bench-fold")];
  scope.show(card, cardHead("Live from the board"), list, teaching);

  /** @type {LiveCases | undefined} */ let view;
  /** @type {string | undefined} The board that was picked; until then, the first. */ let picked;
  /** @type {number[] | null} The inputs that this card has put into the network's picture. */ let lit = null;
  let following = true;
  /** @type {(() => void) | undefined} */ let showTeaching;
  const chosen = () => view?.cases.find(({ board }) => board === picked) ?? view?.cases[0];

  const showCases = keyedList(list, (board) =>
    caseRow(context, () => {
      [picked, following] = [board, true];
      repaint();
    }),
  );
  const paint = () => {
    if (!view || view.run !== context.layout?.run) return;
    const one = chosen();
    showCases(view.cases.map((each) => [each.board, { ...each, pressed: following && each === one }]));
    showTeaching?.();
    if (!following || context.previewing || !context.hasCases) return;
    if (!one?.inputs || one.problem || one.outputs.length === 0) return letGo();
    if (context.trial?.inputs === lit && String(lit) === String(one.inputs)) return;
    lit = [...one.inputs];
    context.set({ trial: { inputs: lit, outputs: one.outputs } });
  };
  const letGo = () => {
    const mine = lit !== null && context.trial?.inputs === lit;
    lit = null;
    if (mine) context.set({ trial: null });
  };
  const repaint = scope.paint(["layout", "previewing"], paint);
  scope.watch("live", (newest) => {
    view = newest;
    repaint();
  });
  scope.add(letGo);

  // The network shows the live case until the person picks another case, or tries inputs of their own.
  let layout = context.layout;
  scope.on(["trial", "layout"], () => {
    if (layout?.run !== context.layout?.run) [layout, lit, following] = [context.layout, null, true];
    else if (lit !== null && context.trial?.inputs !== lit) [lit, following] = [null, false];
    else return;
    repaint();
  });

  const room = card.closest(".room");
  const stopForTyping = (/** @type {Event} */ { target }) => {
    if (target instanceof Element && target.closest(".room-predict")) following = false;
  };
  room?.addEventListener("focusin", stopForTyping);
  scope.add(() => room?.removeEventListener("focusin", stopForTyping));

  const mayTeach = () =>
    (context.frame?.clock?.phase ?? "final") === "final" &&
    !context.previewing &&
    (context.status?.role === "host" || (context.seated && mayChangeCases(context.frame?.allowance)));
  scope.rebuild(["status", "frame", "previewing"], mayTeach, (inner) =>
    inner.load(import("./teaching.js"), ({ mountTeaching }) => {
      const update = mountTeaching(inner, teaching);
      showTeaching = () => view && update(view, chosen());
      inner.add(() => (showTeaching = undefined));
      repaint();
    }),
  );
}

/** @param {Allowance | null | undefined} allowance */
function mayChangeCases(allowance) {
  return Boolean(allowance?.permits.includes("build") && !allowance.fixed_data);
}

/** @param {RoomContext} context @param {() => void} onclick */
function caseRow(context, onclick) {
  const [name, inputs, outputs] = [el("small", { class: "muted" }), el("span"), el("span", { class: "bench-outputs" })];
  const attributes = { type: "button", class: "bench-case", "data-testid": "live-case", onclick };
  const element = el("button", attributes, name, inputs, outputs);
  const figure = (/** @type {string} */ label, /** @type {string} */ text) =>
    el("span", { class: "bench-figure" }, el("small", null, label), " ", el("b", null, text));
  const update = (/** @type {LiveCase & {pressed: boolean}} */ one) => {
    const { layout } = shown(context);
    const answers =
      layout.classes && one.outputs.length === layout.output_names.length
        ? [figure("answer", layout.classes[pickedClass(layout, one.outputs)])]
        : one.outputs.slice(0, OUTPUTS_SHOWN).map((value, at) => figure(layout.output_names[at], formatNumber(value)));
    element.ariaPressed = String(one.pressed);
    setText(name, one.name);
    fill(inputs, one.inputs?.map((value, at) => figure(one.input_names[at], formatNumber(value))) ?? "Many inputs");
    fill(outputs, one.problem ? el("small", { class: "muted" }, one.problem) : ["→ ", ...answers]);
  };
  return { element, update };
}
