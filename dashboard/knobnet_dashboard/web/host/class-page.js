/** The class: letting people in, sorting them into rooms, watching all rooms, and sending everyone somewhere. */

import { el, slot } from "../dom.js";
import { button, checkbox, form, input, menu, row, Select } from "../forms.js";
import { give } from "../notices.js";
import { choiceButtons } from "../room/switcher.js";
import { classMenu } from "./class-menu.js";
import { challengeOptions, HINTS } from "./common.js";
import { enterRoom } from "./current-room.js";
import { mountOverview } from "./overview.js";
import { permitsMenu } from "./permits.js";
import { mountRoster } from "./roster.js";
import { mountWelcome } from "./welcome.js";

/** @import {Options} from "../forms.js" */
/** @import {Live} from "../live.js" */

const JOINING = {
  together: "all go to the main room",
  pick: "pick a team",
  deal: "are dealt into the teams",
  alone: "each get a room",
};
const GROUPINGS = {
  keep: "In the rooms as they are",
  teams: "In new teams",
  alone: "Each alone",
  together: "All together",
};

/** @type {import("./common.js").View} */
export function mountClassPage(element, live, shell) {
  const body = el("div");
  const page = slot(body);
  const openRoom = async (/** @type {string} */ room) => (await enterRoom(live, room)) && shell.showRoomPage();
  /** @type {Record<string, (element: HTMLElement) => () => void>} */
  const views = {
    "Join screen": (inner) => mountWelcome(inner, live),
    People: (inner) => mountRoster(inner, live),
    "All rooms": (inner) => mountOverview(inner, live, openRoom),
  };
  const tabs = choiceButtons(Object.keys(views), (name) => page.show(name, views[name]));
  const lock = checkbox("Lock", (locked) => give(live, "SetClass", { locked }));
  lock.element.title = "Let nobody new in";
  lock.element.classList.add("end");
  live.watch("class", (view) => view && lock.show(view.locked));
  const permits = permitsMenu(live, () => null);
  live.watch("class", (view) => view && permits.show(view));
  const menus = [classMenu(live), joiningMenu(live), permits.element, sendMenu(live)];
  element.append(row(tabs, lock.element, menus), body);
  return page.close;
}

/** @param {Live} live */
function joiningMenu(live) {
  const joining = new Select("Newcomers", Object.entries(JOINING), (way) => give(live, "SetClass", { joining: way }));
  const address = new Select("Address in the QR code", [], (url) => give(live, "PickAddress", { address: url }));
  live.watch("class", (view) => view && joining.show(view.joining));
  live.watch("invitation", (view) => {
    const adapters = Object.entries(view?.addresses ?? {});
    /** @type {Options} */ const options = adapters.map(([url, adapter]) => [url, `${url} (${adapter})`]);
    address.offer(options, view?.address);
  });
  const newCode = button("New join code", () => give(live, "SetClass", { new_code: true }));
  return menu("Joining", [joining.element, address.element, newCode]);
}

/** @param {Live} live */
function sendMenu(live) {
  const [challenge, hints] = [new Select("To the challenge"), new Select("With", HINTS)];
  const grouping = new Select("Working", Object.entries(GROUPINGS));
  const size = input("Size of new teams", { type: "number", min: 2, max: 12, required: true });
  size.show(4);
  live.watch("class", (view) => {
    if (!view) return;
    const { main } = view.rooms;
    challenge.offer(challengeOptions(view), (main.file !== "gone" && main.challenge) || view.challenges[0].name);
    hints.show(main.hints);
  });
  async function send() {
    const [level, team_size] = [hints.value, Number(size.value)];
    await live.call("SendClass", { challenge: challenge.value, grouping: grouping.value, team_size });
    return give(live, "SetHints", { hints: level }, "The class is on its way. Follow it under All rooms.");
  }
  return menu("Send the class", [form("Send", [challenge, grouping, size, hints], send)], true);
}
