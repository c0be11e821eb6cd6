/** What stands in the room's place while there is none to show. */

import { el, setText } from "../dom.js";

/** @import {RoomContext} from "./context.js" */
/** @import {Scope} from "./scope.js" */

/** @param {Scope} scope @param {HTMLElement} root */
export function mountCurtain(scope, root) {
  const { context } = scope;
  const [heading, reason] = [el("h1"), el("p", { class: "muted" })];
  const curtain = el("div", { class: "room-curtain", role: "status", "data-testid": "curtain" }, heading, reason);
  root.append(curtain);

  scope.on(["status", "sealed", "frame"], () => {
    const [title, why] = curtainText(context) ?? ["", ""];
    curtain.hidden = !title;
    setText(heading, title);
    setText(reason, why);
  });
}

/** @param {RoomContext} context @returns {[string, string] | null} Why there is no room to show, if so. */
function curtainText({ status, sealed, frame }) {
  if (status?.link === "revoked") return ["This link no longer works", status.problem ?? "Ask the host for a new one."];
  if (sealed)
    return [
      "This room is sealed",
      "During a contest, only a team can see its own network. It opens here when the round is over.",
    ];
  return frame ? null : ["Opening the room…", ""];
}
