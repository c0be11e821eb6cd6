/** The moment of solving. It blocks nothing, and does not repeat while a knob wobbles across the line. */

import { el } from "../dom.js";
import { counted } from "./format.js";
import { shown } from "./scope.js";

/** @import {Scope} from "./scope.js" */

const SHOW_MS = 3500;
const REST_MS = 20_000;
const SCRAPS = 60;

/** @param {Scope} scope @param {HTMLElement} root */
export function mountCelebration(scope, root) {
  const { context } = scope;
  let before = shown(context).frame;
  let last = { run: -1, at: 0 };
  /** @type {HTMLElement | undefined} */ let party;
  const trained = () => context.live.newest(`rooms/${context.room}/training`)?.playing;
  scope.on(["frame"], () => {
    if (context.previewing) return;
    const { layout, frame } = shown(context);
    if (frame.run !== before.run) party?.remove();
    const justSolved = frame.solved && !before.solved && frame.run === before.run;
    before = frame;
    if (!justSolved || (last.run === frame.run && performance.now() - last.at < REST_MS)) return;
    last = { run: frame.run, at: performance.now() };
    const score = counted(frame.moves, "move") + (layout.par === null ? "" : ` · par ${layout.par}`);
    party = el(
      "div",
      { class: "room-party", "data-testid": "celebration" },
      Array.from({ length: SCRAPS }, scrap),
      el("div", { role: "status" }, el("b", null, "Solved!"), trained() ? "by the trainer" : score),
    );
    root.append(party);
    setTimeout(party.remove.bind(party), SHOW_MS);
  });
}

function scrap() {
  const [angle, reach] = [Math.random() * 2 * Math.PI, 8 + Math.random() * 26];
  return el("i", {
    style: `--x: ${Math.cos(angle) * reach}em; --y: ${Math.sin(angle) * reach}em; --spin: ${reach * 40}deg`,
  });
}
