/** The attention heads, a row for each block. Each is a knob: pick it, turn it, or mute it. */

import { div, el, setText } from "../dom.js";
import { giveEachTime } from "../notices.js";
import { dragValue } from "../room/board/drag.js";
import { cursorsOf } from "../room/network/cursors.js";
import { onKey } from "../room/network/network.js";
import { paramAt, paramLabel, positionOf, sameParam } from "../room/params.js";
import { chosenParam, shown } from "../room/scope.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Study} from "./study.js" */

const LEAST_LIT = 10; // percent of a head's attention

/** @param {Scope} scope @param {HTMLElement} card @param {Study} study */
export function mountHeads(scope, card, study) {
  const { context } = scope;
  const { layout } = shown(context);
  const [heads] = layout.tensors[0].shape;
  const gain = (/** @type {number} */ position) => context.frame?.weights?.[position] ?? 1;
  const isMuted = () => gain(positionOf(layout, chosenParam(context))) === 0;
  const toggle = () =>
    context.canTune &&
    giveEachTime(context.live, "MuteHead", { room: context.room, head: chosenParam(context), muted: !isMuted() });

  const cells = Array.from({ length: layout.size }, (_, position) => {
    const param = paramAt(layout, position);
    const onpointerdown = (/** @type {PointerEvent} */ event) => {
      context.select(param);
      if (context.canTune && event.button === 0) dragValue(context, event, layout.tensors[0].grid);
    };
    return el("div", { class: "language-head", "data-param": paramLabel(param), onpointerdown });
  });
  const number = (/** @type {number | string} */ text) => el("small", { "aria-hidden": "true" }, text);
  const grid = el(
    "div",
    {
      class: "language-heads",
      style: `--heads: ${heads}`,
      tabindex: 0,
      role: "application",
      "aria-label": "The attention heads. Left and right pick one, up and down turn it, and Enter mutes it.",
      onkeydown: (/** @type {KeyboardEvent} */ event) => (event.key === "Enter" ? toggle() : onKey(context, event)),
    },
    number(""),
    cells.slice(0, heads).map((_, head) => number(head + 1)),
    cells.flatMap((cell, position) => (position % heads ? [cell] : [number(position / heads + 1), cell])),
  );
  const mute = el("button", { class: "language-mute", "data-repeats": true, onclick: toggle });
  const replay = el("span", { class: "pill", role: "status" }, "Replay");
  const title = el("h2", null, `${layout.tensors.length} blocks of ${heads} attention heads`);
  scope.show(card, div("language-title", title, replay, mute), grid);

  study.paint(scope, ["frame", "selected", "previewing", "status"], () => {
    const { frame } = shown(context);
    const [cursors, picked] = [cursorsOf(context), chosenParam(context)];
    const seekers = (study.sought >= 0 && study.insight?.attention?.seekers) || [];
    for (const [position, cell] of cells.entries()) {
      const [param, value, cursor] = [paramAt(layout, position), gain(position), cursors.get(position)];
      const frozen = frame.frozen_layers.includes(param.layer) || frame.frozen.some((each) => sameParam(each, param));
      const lit = seekers[position] >= LEAST_LIT ? seekers[position] : 0;
      setText(
        cell,
        value === 1 ? (lit ? `${lit}%` : "") : String(Number(value.toPrecision(Math.abs(value) < 1 ? 2 : 3))),
      );
      cell.title = [`${paramLabel(param)} = ${value}`, frozen && "frozen", cursor?.text].filter(Boolean).join(", ");
      cell.style.cssText = `--change: ${Math.min(1, value < 1 ? 1 - value : (value - 1) / 2)}; --lit: ${lit / 100}`;
      if (cursor) cell.style.setProperty("--cursor", cursor.colour);
      const states = { lower: value < 1, picked: sameParam(param, picked), frozen, lit: lit > 0 };
      for (const [state, holds] of Object.entries(states)) cell.classList.toggle(`is-${state}`, holds);
    }
    setText(mute, `${isMuted() ? "Unmute" : "Mute"} ${paramLabel(picked)}`);
    mute.hidden = !context.canTune;
    replay.hidden = !context.previewing;
  });
}
