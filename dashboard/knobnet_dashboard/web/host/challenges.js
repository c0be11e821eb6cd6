/** The host's own challenges: keeping a network as one, noticing a changed file, retitling and removing. */

import { div, el, keyedList, setText } from "../dom.js";
import { button, form, input, menu, row } from "../forms.js";
import { confirmed, give } from "../notices.js";

/** @import {Live} from "../live.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {RoomEntry} from "../types.js" */

const FILE_NOTES = {
  same: "",
  changed: "This challenge’s file has changed. The room goes on with the earlier one.",
  broken: "This challenge’s file has a mistake. The room goes on with the earlier one.",
  gone: "This challenge’s file is gone. That changes nothing in this room.",
};

/**
 * Shown only while the room's task is not what a challenge's file says.
 * @param {Live} live
 * @param {(challenge: string) => unknown} switchTo
 */
export function challengeNote(live, switchTo) {
  /** @type {RoomEntry} */ let room;
  const text = el("span", { class: "muted", role: "status" });
  const again = button("Choose it again", () => switchTo(room.challenge ?? ""), { title: "Begins a new run" });
  const title = input("Title of the challenge", { required: true, autofocus: true });
  const keep = () => give(live, "KeepChallenge", { room: room.id, title: title.value }, `Kept as ${title.value}.`);
  const about = el("p", { class: "muted" }, "It begins as “Start over” does. To keep these weights, take a snapshot.");
  const keeping = menu("Keep as a challenge", [form("Keep it", [title, about], keep)]);
  const element = el("div", { class: "row", hidden: true }, text, again, keeping);
  const update = (/** @type {RoomEntry} */ newest) => {
    room = newest;
    setText(text, room.challenge === null ? "Only this room has this network." : FILE_NOTES[room.file]);
    element.hidden = !text.textContent;
    again.hidden = room.challenge === null || !["changed", "broken"].includes(room.file);
    keeping.hidden = !again.hidden;
  };
  return { element, update };
}

/** @param {Scope} scope @param {HTMLElement} element */
export function mountChallenges(scope, element) {
  const { live } = scope.context;
  const [about, list] = [el("p", { class: "muted" }), div("stack")];
  const showChallenges = keyedList(list, (challenge) => {
    const title = input("Title", {}, (text) => give(live, "RetitleChallenge", { challenge, title: text }));
    const remove = () => confirmed(`Remove ${title.value}?`) && give(live, "RemoveChallenge", { challenge });
    const removal = button("✕", remove, { class: "quiet", title: "Remove" });
    title.control.classList.add("wide");
    const update = (/** @type {string} */ text) => {
      title.show(text);
      title.control.ariaLabel = `Title of ${text}`;
      removal.ariaLabel = `Remove ${text}`;
    };
    return { element: row(title.control, removal), update };
  });
  const model = div("stack", el("h2", null, "The language model"));
  scope.show(element, list, about, model);
  scope.load(import("../language/fetch.js"), ({ mountFetch }) => scope.add(mountFetch(model, live)));
  const stop = live.watch("class", (view) => {
    const added = view?.challenges.filter((one) => !one.built_in) ?? [];
    showChallenges(added.map(({ name, title }) => [name, title]));
    const none = "None of your own yet. Upload data under Files, or build a network and keep it.";
    setText(about, added.length ? "Rooms that are on a removed challenge go on unchanged." : none);
  });
  scope.add(stop);
}
