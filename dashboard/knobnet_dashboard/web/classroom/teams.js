/** Each team's colour and sign. Colour alone would not tell them apart for everyone. */

/** @import {ContestView} from "../types.js" */

const COLOURS = ["#56b4e9", "#ffa53d", "#3ddc97", "#f5e663", "#f48fc6", "#b9a3ff", "#ff7a66", "#e8ecf5"];
const SIGNS = ["●", "▲", "■", "◆", "★", "▼", "✚"];

/**
 * The same throughout a contest, however the ranks change.
 * @param {ContestView} view
 * @param {string} room
 * @returns {{colour: string, sign: string}}
 */
export function teamLook(view, room) {
  const order = view.standings.filter((team) => team.room < room).length;
  return { colour: COLOURS[order % COLOURS.length], sign: SIGNS[order % SIGNS.length] };
}
