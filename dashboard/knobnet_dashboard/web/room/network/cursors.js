/** Whose cursor is where. Several on one parameter share a flag. */

import { directed } from "../../direction.js";
import { memberColour } from "../palette.js";
import { paramLabel, positionOf } from "../params.js";
import { shown } from "../scope.js";

/** @import {RoomContext} from "../context.js" */
/** @typedef {{text: string, colour: string, holding: boolean, own: boolean, value?: number}} Cursor */

const NAME_SHOWN = 14; // characters

/** @param {RoomContext} context @returns {Map<number, Cursor>} by position in the flat list of weights */
export function cursorsOf(context) {
  const { layout, frame } = shown(context);
  const own = context.seated ? context.status?.board : null;
  const rank = (/** @type {typeof frame.members[0]} */ member) =>
    2 * Number(member.holding) + Number(member.id === own);
  const present = frame.members.filter((member) => member.online).sort((a, b) => rank(b) - rank(a));
  // Without a board on the page, nothing else says what the picked parameter is called.
  const ownName = (/** @type {string} */ label) => (context.shows("board") ? "You" : label);
  /** @type {Map<number, Cursor>} */ const cursors = new Map();
  for (const member of present) {
    const position = positionOf(layout, member.cursor);
    if (position < 0 || cursors.has(position)) continue;
    const here = present.filter((other) => other.label === member.label);
    const name = member.id === own ? ownName(member.label) : directed(shortened(member.name));
    cursors.set(position, {
      text: `${member.holding ? "↻ " : ""}${name}${here.length > 1 ? ` +${here.length - 1}` : ""}`,
      colour: memberColour(context, member),
      holding: member.holding,
      own: here.some((other) => other.id === own),
      value: member.value,
    });
  }
  const picked = positionOf(layout, context.selected);
  if (context.selected && picked >= 0 && !context.canTune && !cursors.has(picked)) {
    const colour = memberColour(context, undefined);
    cursors.set(picked, { text: paramLabel(context.selected), colour, holding: false, own: true });
  }
  return cursors;
}

/** A letter keeps its marks, and an emoji its parts. @param {string} name */
function shortened(name) {
  if (name.length <= NAME_SHOWN) return name;
  const letters = [...new Intl.Segmenter().segment(name)];
  return letters.length > NAME_SHOWN ? `${name.slice(0, letters[NAME_SHOWN - 1].index)}…` : name;
}
