/** A push button like the board's own: a short press, and either a long press or repeating while it is held. */

import { el } from "../../dom.js";

/** @import {Press} from "../../types.js" */

const LONG_MS = 600;
const REPEAT_AFTER_MS = 400;
const REPEAT_MS = 110;

/**
 * @param {Record<string, unknown>} attributes
 * @param {(Node | string)[]} face
 * @param {boolean} repeats
 * @param {(press: Press) => void} pressed
 */
export function pushButton(attributes, face, repeats, pressed) {
  const button = el("button", { type: "button", "data-repeats": true, ...attributes }, face);
  let timer = 0;
  let [down, spent] = [false, false];
  const held = () => {
    if (!button.isConnected || button.matches(":disabled")) return release(false);
    spent = true;
    pressed(repeats ? "short" : "long");
    if (repeats) timer = setTimeout(held, REPEAT_MS);
  };
  const push = () => {
    if (down) return;
    [down, spent] = [true, false];
    button.classList.add("is-down");
    timer = setTimeout(held, repeats ? REPEAT_AFTER_MS : LONG_MS);
  };
  const release = (/** @type {boolean} */ counts) => {
    clearTimeout(timer);
    button.classList.remove("is-down");
    if (down && counts && !spent) pressed("short");
    down = false;
  };
  const onKey = (/** @type {() => void} */ act) => (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  };
  button.addEventListener("pointerdown", (event) => event.button === 0 && push());
  button.addEventListener("pointerup", () => release(true));
  for (const type of ["pointerleave", "pointercancel", "blur"]) button.addEventListener(type, () => release(false));
  button.onkeydown = onKey(push);
  button.onkeyup = onKey(() => release(true));
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  // A screen reader clicks with neither pointer nor key.
  button.addEventListener("click", (event) => event.detail === 0 && pressed("short"));
  return button;
}
