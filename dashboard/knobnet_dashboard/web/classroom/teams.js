/** Each team's colour and sign. Colour alone would not tell them apart for everyone. */

/** @import {ContestView} from "../types.js" */

const COLOURS = ["#56b4e9", "#ffa53d", "#3ddc97", "#f5e663", "#f48fc6", "#b9a3ff", "#ff7a66", "#e8ecf5"];
const NAMES = ["blue", "orange", "green", "yellow", "pink", "purple", "red", "white"]; // of those colours
const SIGNS = ["●", "▲", "■", "◆", "★", "▼", "✚"];

/**
 * The same throughout a contest, however the ranks change.
 * @param {ContestView} view
 * @param {string} room
 * @returns {{colour: string, sign: string}}
 */
export function teamLook(view, room) {
  const order = view.standings.filter((team) => team.room < room).length;
  const others = view.standings.filter((team) => team.room < room && !namedColour(team.room)).length;
  const taken = view.standings.map((team) => namedColour(team.room));
  const free = COLOURS.filter((colour) => colour === COLOURS.at(-1) || !taken.includes(colour));
  return { colour: namedColour(room) ?? free[others % free.length], sign: SIGNS[order % SIGNS.length] };
}

/** A team called Red is red. Its room's id is made from its first name, and outlasts a renaming. @param {string} room */
function namedColour(room) {
  return COLOURS[NAMES.findIndex((name) => room.split("-").includes(name))];
}
