/** Who is here, where each cursor is, what each owns and what each has contributed. */

import { el, fill, setText } from "../dom.js";
import { give } from "../notices.js";
import { cardHead } from "./card.js";
import { counted, formatLoss, formatValue } from "./format.js";
import { memberColour } from "./palette.js";
import { shown } from "./scope.js";

/** @import {Member} from "../types.js" */
/** @import {RoomContext} from "./context.js" */
/** @import {Scope} from "./scope.js" */

const NAME_LENGTH = 40;

/** @param {Scope} scope @param {HTMLElement} card */
export function mountMembers(scope, card) {
  const { context } = scope;
  const title = el("span");
  const list = el("ul", { tabindex: 0, "aria-label": "Boards" });
  const { button, form } = renaming(context);
  scope.show(card, cardHead(title, button), form, list);

  /** @type {Map<string, HTMLElement>} Rows by what they say, so that only those that change are made again. */
  let rows = new Map();
  scope.paint(["frame", "status"], () => {
    const { members } = shown(context).frame;
    const own = context.status?.board;
    const listed = members
      .filter((member) => member.online || member.moves > 0)
      .sort((a, b) => Number(b.id === own) - Number(a.id === own) || Number(b.online) - Number(a.online));
    const connected = members.filter((member) => member.online).length;
    setText(title, context.previewing ? "Who had moved by then" : `${connected} connected`);
    button.hidden = !context.seated || context.previewing;
    const before = rows;
    rows = new Map();
    for (const member of listed) {
      const key = JSON.stringify([member, memberColour(context, member)]);
      rows.set(key, before.get(key) ?? row(context, member));
    }
    if (rows.size === 0)
      fill(list, el("li", { class: "muted" }, context.previewing ? "Nobody yet." : "No board has joined yet."));
    else if ([...rows.values()].some((item, at) => item !== list.children[at]) || rows.size !== before.size)
      fill(list, [...rows.values()]);
  });
}

/** @param {RoomContext} context @param {Member} member */
function row(context, member) {
  const cursor = `${member.holding ? "turning " : ""}${member.label} ${formatValue(member.value)}`;
  const gain = `loss ${member.gain >= 0 ? "▼" : "▲"} ${formatLoss(Math.abs(member.gain))}`;
  const deeds = [
    member.owns && `Owns ${member.owns}`,
    member.moves > 0 && `${counted(member.moves, "move")} · ${gain}`,
  ];
  const style = `--member: ${memberColour(context, member)}`;
  return el(
    "li",
    { class: !member.online && "is-away", "data-board": member.id, style },
    el("b", null, member.name, member.id === context.status?.board && " (you)"),
    el("span", { class: member.holding ? "is-holding" : "muted" }, member.online ? cursor : "away"),
    deeds.map((deed) => deed && el("small", { class: "muted" }, deed)),
  );
}

/** @param {RoomContext} context */
function renaming(context) {
  const name = el("input", { "aria-label": "Your name", maxlength: NAME_LENGTH, required: true, autocomplete: "off" });
  const form = el("form", { class: "room-row", hidden: true }, name, el("button", { class: "primary" }, "Save"));
  const button = el("button", { class: "quiet" }, "Change my name");
  button.addEventListener("click", () => {
    form.hidden = !form.hidden;
    name.value = context.status?.name ?? "";
    name.select();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const board = context.status?.board ?? "";
    if (!(await give(context.live, "RenameBoard", { room: context.room, board, name: name.value }))) return;
    form.hidden = true;
    button.focus();
  });
  return { button, form };
}
