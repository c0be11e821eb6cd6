/** The room that the host is looking at: where the host's board is, or a contest's team, which is only watched. */

import { together } from "../dom.js";
import { form, menu, nameInput, Select } from "../forms.js";
import { Latest } from "../live.js";
import { give } from "../notices.js";
import { roomOptions } from "./common.js";

/** @import {Live} from "../live.js" */
/** @import {ClassView, RoomEntry} from "../types.js" */

/** @type {Latest<string>} */
const watchedTeam = new Latest();

/** @param {Live} live @param {(room: RoomEntry, view: ClassView) => void} callback @returns {() => void} */
export function followRoom(live, callback) {
  const tell = () => {
    const view = live.newest("class");
    if (view)
      callback(view.rooms[watchedTeam.value ?? ""] ?? view.rooms[view.boards.host?.room] ?? view.rooms.main, view);
  };
  return together(live.watch("class", tell), watchedTeam.listen(tell));
}

/** @param {Live} live which is watching the class @param {string} room */
export async function enterRoom(live, room) {
  const contests = Object.values(live.newest("class")?.contests ?? {});
  const competes = contests.some(({ teams, phase }) => teams.includes(room) && phase !== "final");
  const entered = competes || (await give(live, "MoveBoard", { board: "host", room }));
  if (entered) watchedTeam.set(competes ? room : "");
  return entered;
}

/** @param {Live} live */
export function roomPicker(live) {
  const picker = new Select("Room", [], (room) => enterRoom(live, room));
  /** @param {RoomEntry} room @param {ClassView} view */
  const update = (room, view) => picker.offer(roomOptions(view), room.id);
  return { element: picker.control, update };
}

/** @param {Live} live @param {(room: string) => unknown} [made] */
export function newRoomMenu(live, made) {
  const name = nameInput("Name of the room");
  const make = async () => {
    const { room } = await live.call("MakeRoom", { name: name.value });
    await made?.(room);
  };
  return menu("New room", [form("Make room", [name], make)]);
}
