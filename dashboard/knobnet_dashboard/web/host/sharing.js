/** The switch that shares the class through a tunnel. */

import { el, setText } from "../dom.js";
import { button, input, menu, row } from "../forms.js";
import { give } from "../notices.js";

/** @import {Live} from "../live.js" */
/** @import {SharingView} from "../types.js" */

const GUARDS = "Newcomers wait until you let them in, and viewers see only initials.";

/** @param {Live} live */
export function sharingCard(live) {
  const server = input("Your own server, in place of Cloudflare", { placeholder: "teacher@class.example.org" });
  const flip = () => give(live, "SetSharing", { on: !live.newest("sharing")?.on, server: server.value });
  const [toggle, through] = [button("", flip), menu("Through", [server.element])];
  const state = el("p", { class: "wide", "data-testid": "sharing-state", "aria-live": "polite" });
  const about = el("p", { class: "muted" });
  const parts = [el("h2", null, "From anywhere"), row(state, through, toggle), about];
  const card = el("section", { class: "card stack", hidden: true }, parts);
  const warn = () => {
    const reader = server.value.split("@")[1]?.trim() || "Cloudflare";
    setText(about, `${GUARDS} Whoever runs ${reader} can read all that passes, students' names included.`);
  };
  server.control.addEventListener("input", warn);
  live.watch("sharing", (view) => {
    if (!view) return;
    [card.hidden, through.hidden] = [!view.offered, view.on];
    server.show(view.server);
    setText(toggle, view.on ? "Stop sharing" : "Share");
    setText(state, stateOf(view));
    warn();
  });
  return card;
}

/** @param {SharingView} view */
function stateOf({ on, is_open, address, problem }) {
  if (!on) return "Get an address that works from home, and on a Wi-Fi that keeps devices apart.";
  if (is_open) return `Shared at ${address}`;
  return problem ? "The tunnel is down." : "Opening a tunnel…";
}
