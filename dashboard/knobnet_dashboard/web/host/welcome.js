/** The projector's join screen: how to get in, and who is in. */

import { mountStage, nameChips } from "../classroom/stage.js";
import { div, el, setText, together } from "../dom.js";
import { counted } from "../room/format.js";
import { lanWarning, qrCodeOf, studentBoards } from "./common.js";
import { waitingRow } from "./sharing-bar.js";

/** @import {Live} from "../live.js" */

const PATIENCE_MS = 60000;

/** @param {HTMLElement} element @param {Live} live @returns {() => void} */
export function mountWelcome(element, live) {
  const stage = mountStage(element);
  const [count, names] = [el("h1", { "aria-live": "polite" }), el("ul", { class: "names" })];
  const showNames = nameChips(names);
  stage.body.append(div("lobby", el("section", { class: "crowd" }, count, names)));
  const stop = live.watch("class", (view) => {
    const boards = studentBoards(view).filter(({ online }) => online);
    const waiting = Object.values(view?.students ?? {}).filter((student) => student.waiting).length;
    const late = waiting ? `, ${waiting} waiting for a team` : "";
    setText(count, boards.length || waiting ? counted(boards.length, "player") + late : "Waiting for players…");
    names.classList.toggle("many", boards.length > 36);
    showNames(boards.map(({ id, name }) => [id, name]));
  });
  return together(stop, invite(live, names), stage.stop);
}

/**
 * Put the way in beside a lobby's crowd, and after a minute with no phone, advice above its names.
 * @param {Live} live
 * @param {HTMLElement} names
 * @returns {() => void}
 */
export function invite(live, names) {
  const qrCode = el("img", { alt: "QR code for joining" });
  const address = el("p", { class: "invitation-address", "data-testid": "join-address" });
  const code = el("p", { class: "invitation-code", "data-testid": "join-code" });
  const locked = el("p", { class: "warning" }, "Locked: nobody new can join.");
  const local = lanWarning(live, "Phones cannot reach this computer.");
  const parts = [qrCode, el("p", null, "Scan, or go to"), address, code, locked, local];
  const [card, advice] = [el("section", { class: "invitation", hidden: true }, parts), joinAdvice()];
  names.closest(".lobby")?.prepend(card);
  const newcomers = waitingRow(live); // on the stage, which may fill the screen
  names.before(newcomers.element, advice);
  let [waited, anyone] = [false, false];

  function draw() {
    const [view, invitation] = [live.newest("class"), live.newest("invitation")];
    if (!view || !invitation) return;
    if (qrCode.src !== qrCodeOf(invitation.join_url)) qrCode.src = qrCodeOf(invitation.join_url);
    setText(address, invitation.address.replace(/^http:\/\//, ""));
    setText(code, invitation.code);
    [card.hidden, locked.hidden, local.hidden] = [false, !view.locked, !invitation.local_only];
    anyone ||= studentBoards(view).some(({ online, wired }) => online && !wired);
    advice.hidden = anyone || !waited || invitation.local_only;
  }
  const timer = setTimeout(() => {
    waited = true;
    draw();
  }, PATIENCE_MS);
  return together(live.watch("class", draw), live.watch("invitation", draw), newcomers.stop, () => clearTimeout(timer));
}

function joinAdvice() {
  const cure = "switch on sharing, on the Links page. Or start a hotspot, and pick its address under Joining.";
  return el(
    "aside",
    { class: "advice", hidden: true },
    el("h2", null, "Nobody has joined yet?"),
    el("p", null, "This computer's firewall may be blocking them: allow Python to accept incoming connections."),
    el("p", null, "School and guest Wi-Fi often keeps devices apart (client isolation)."),
    el("p", null, el("b", null, "The cure: "), cure),
  );
}
