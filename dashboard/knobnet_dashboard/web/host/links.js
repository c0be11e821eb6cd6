/** Links: making them, and taking them back. */

import { div, el, keyedList, setText } from "../dom.js";
import { button, menu, row, Select } from "../forms.js";
import { give } from "../notices.js";
import { hostUrl, lanWarning, qrCodeOf } from "./common.js";
import { sharingCard } from "./sharing.js";

/** @import {ClassView, Link} from "../types.js" */
/** @typedef {{role: "player" | "viewer", room?: string, contest?: string}} Target */

/** @type {import("./common.js").View} */
export function mountLinks(element, live) {
  const about = "Anyone who has a link gets in without the code. Revoking it also closes the pages that it opened.";
  const warning = lanWarning(live, "These links work only on this computer.");
  const target = new Select("A new link to");
  const make = button("Make link", () => give(live, "MakeLink", JSON.parse(target.value)), { class: "primary" });
  const list = div("stack");
  const showLinks = keyedList(list, (url, /** @type {Link} */ link) => {
    const title = el("h2");
    const qrCode = menu("QR code", [el("img", { src: qrCodeOf(url), alt: "QR code", width: "100%", loading: "lazy" })]);
    const revoke = button("Revoke", () => give(live, "RevokeLink", { token: link.token }, "The link is revoked."));
    const address = el("code", { class: "url wide" }, url);
    const card = el("section", { class: "card stack" }, title, row(address, qrCode, revoke));
    return { element: card, update: () => setText(title, describe(link, live.newest("class"))) };
  });
  const making = [el("p", { class: "muted" }, about), row(target.element, make)];
  element.append(warning, sharingCard(live), ...making, list, hostLinkCard());

  function draw() {
    const [view, invitation] = [live.newest("class"), live.newest("invitation")];
    if (!view || !invitation) return;
    target.offer(targetsIn(view).map((one) => [JSON.stringify(one), describe(one, view)]));
    warning.hidden = !invitation.local_only;
    showLinks(Object.entries(invitation.links));
  }
  live.watch("class", draw);
  live.watch("invitation", draw);
}

/** @param {ClassView} view @returns {Target[]} */
function targetsIn({ rooms, contests }) {
  const [player, viewer] = /** @type {const} */ (["player", "viewer"]);
  return [
    ...[player, viewer].flatMap((role) => Object.keys(rooms).map((room) => ({ role, room }))),
    ...Object.keys(contests).map((contest) => ({ role: viewer, contest })),
  ];
}

/** @param {Link | Target} link @param {ClassView | null} view */
function describe({ role, room, contest }, view) {
  const name = room ? view?.rooms[room]?.name : `the contest ${view?.contests[contest ?? ""]?.name ?? contest}`;
  return `${role === "player" ? "Play in" : "Watch"} ${name ?? room}`;
}

/** A plain form, since the answer must set this browser's cookie. */
function hostLinkCard() {
  const status = el("code", null, "knobnet status");
  return el(
    "form",
    { class: "card stack", method: "post", action: hostUrl("renew") },
    el("h2", null, "The host link"),
    el("p", { class: "muted" }, "It is never shown here, as this screen may be projected. ", status, " prints it."),
    el("button", null, "Replace it, and sign out every other browser"),
  );
}
