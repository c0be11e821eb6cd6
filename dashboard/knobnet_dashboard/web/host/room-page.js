/** The first page: one room, live, with its settings in a bar above. */

import { el, slot, together } from "../dom.js";
import { button, checkbox, menu, row, Select } from "../forms.js";
import { give } from "../notices.js";
import { mountRoom } from "../room/room.js";
import { challengeNote } from "./challenges.js";
import { challengeOptions, HINTS } from "./common.js";
import { enterRoom, followRoom, newRoomMenu, roomPicker } from "./current-room.js";
import { permitsMenu } from "./permits.js";

/** @import {Live} from "../live.js" */
/** @import {ClassView, RoomEntry} from "../types.js" */

const SHARING = { free: "Free for all", neurons: "Each board owns neurons", layers: "Each board owns layers" };
const ROTATION = { 0: "Only when I say", 30: "Every 30 seconds", 60: "Every minute", 120: "Every 2 minutes" };

/** @type {import("./common.js").View} */
export function mountRoomPage(element, live) {
  const bar = roomBar(live);
  element.append(bar.element);
  const page = slot(element.appendChild(el("div")));
  const stop = followRoom(live, (room, view) => {
    bar.update(room, view);
    page.show(room.id, (inner) => mountRoom(inner, live, { room: room.id }));
  });
  return together(stop, page.close);
}

/** @param {Live} live */
function roomBar(live) {
  /** @type {RoomEntry} */ let room;
  const keep = checkbox("Keep weights");
  keep.element.title = "Carry the present weights over to the next challenge";
  const switchTo = (/** @type {string} */ challenge) =>
    give(live, "SwitchChallenge", { room: room.id, seen: room.run, challenge, keep_weights: keep.value });
  const challenge = new Select("Challenge", [], (name) => (name ? switchTo(name) : null));
  const startOver = button("Start over", () => give(live, "StartOver", { room: room.id, seen: room.run }));
  const hints = new Select("Hints", HINTS, (level) => give(live, "SetHints", { room: room.id, hints: level }));
  hints.control.classList.add("end");
  const share = () =>
    give(live, "ShareRoom", { room: room.id, sharing: sharing.value, rotate_seconds: Number(rotation.value) });
  /** @type {Select} */ const sharing = new Select("Who may turn what", Object.entries(SHARING), share);
  /** @type {Select} */ const rotation = new Select("Swap shares", Object.entries(ROTATION), share);
  const swap = button("Swap now", () => give(live, "RotateShares", { room: room.id }));
  const [picker, note] = [roomPicker(live), challengeNote(live, switchTo)];
  const permits = permitsMenu(live, () => room.id);
  const bar = row(
    [picker.element, challenge.control, keep.element, startOver, hints.control],
    menu("Sharing", [sharing.element, rotation.element, swap]),
    permits.element,
    newRoomMenu(live, (made) => enterRoom(live, made)),
  );
  const element = el("div", { class: "stack", hidden: true }, bar, note.element);

  /** @param {RoomEntry} newest @param {ClassView} view */
  function update(newest, view) {
    room = newest;
    element.hidden = false;
    picker.update(room, view);
    note.update(room);
    // A task that differs from every file has an entry of its own, so that its file's entry can be picked again.
    const listed = room.file === "same" && room.challenge;
    const own = room.challenge ? `${room.title} (as it was)` : room.title;
    challenge.offer(listed ? challengeOptions(view) : [["", own], ...challengeOptions(view)], listed || "");
    hints.show(room.hints);
    permits.show(room, room.permits_fixed);
    sharing.show(room.sharing);
    const seconds = room.rotate_seconds;
    rotation.offer(Object.entries({ [seconds]: `Every ${seconds} seconds`, ...ROTATION }), String(seconds));
    rotation.control.disabled = swap.disabled = room.sharing === "free";
  }
  return { element, update };
}
