/** The page behind a play or view link: the room where the seat or link now is, or a contest's leaderboard. */

import { el, fill, slot } from "../dom.js";
import { Live } from "../live.js";
import { showTroubles } from "../notices.js";
import { remembered } from "../remembered.js";
import { mountRoom } from "../room/room.js";
import { reloadAfterUpgrade } from "../upgrade.js";
import { siteUrl, studentBar } from "./student-bar.js";

/** @import {PageStatus} from "../types.js" */

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
const live = new Live(page.dataset.door ?? "");
const tabs = el("nav", { class: "guest-tabs", hidden: true });
/** @type {PageStatus} */
let status;
const shownResults = remembered("results"); // the contest and phase whose results have the screen
const moment = () => `${status.contest} ${status.phase}`;
const body = el("div");
const { show } = slot(body);
fill(page, tabs, body, studentBar(live));

/** @param {string} title @param {(Node | false)[]} rest */
function say(title, ...rest) {
  show(title, (element) => fill(element, el("div", { class: "door", role: "status" }, el("h1", {}, title), rest)));
}

/** Between rounds, and after the last, a player can switch to the leaderboard. In a round the knobs have the screen. */
function draw() {
  const { link, role, room, student } = status;
  const onLeaderboard = shownResults.get() === moment();
  const flip = () => {
    shownResults.set(onLeaderboard ? "" : moment());
    draw();
  };
  tabs.hidden = link === "revoked" || !room || (status.phase !== "ended" && status.phase !== "final");
  fill(tabs, el("button", { onclick: flip }, onLeaderboard ? "Back to the room" : "See the results"));
  if (link === "revoked") {
    const again = role !== "viewer" && el("a", { href: siteUrl("join") }, "Join with the code");
    say("This link has ended", el("p", {}, "The host has closed it."), again);
  } else if (status.contest && (!room || onLeaderboard)) {
    const options = { contest: status.contest, room: role === "player" ? room : null };
    show(`contest ${status.contest}`, (element) => {
      const mounting = import("./contest.js").then(({ mountContest }) => mountContest(element, live, options));
      return () => void mounting.then((unmount) => unmount());
    });
  } else if (room) {
    show(`room ${room}`, (element) => mountRoom(element, live, { room }));
  } else if (student?.class_is_on) {
    say("You are in", el("p", {}, "Wait here. You get a team for the next round, or a room if this one is the last."));
  } else if (student) {
    say("Your class is not on now", el("p", {}, "You can do the lessons at your own pace."));
  } else say(link === "connecting" ? "Connecting…" : "Waiting for the service…");
}

showTroubles(live);
reloadAfterUpgrade(live);
live.onStatus((newest) => {
  const wentOn = status?.contest === newest.contest && status.phase !== newest.phase;
  status = newest;
  if (wentOn) shownResults.set(status.phase === "final" ? moment() : "");
  draw();
});
