/** A pad to draw on, and a photo by upload or camera. The service turns either into the network's inputs. */

import { div, el } from "../../dom.js";
import { followPointer } from "../board/drag.js";
import { tryInputs } from "./trial.js";

/** @import {Scope} from "../scope.js" */

const PAD_PIXELS = 224;
const INK_PIXELS = 20;

/** @param {Scope} scope @param {HTMLElement} body @param {HTMLElement} answer */
export function mountPad({ context }, body, answer) {
  const pad = el("canvas", { class: "room-pad", role: "img", "aria-label": "Drawing pad" });
  pad.width = pad.height = PAD_PIXELS;
  const pen = /** @type {CanvasRenderingContext2D} */ (pad.getContext("2d"));
  Object.assign(pen, { fillStyle: "black", strokeStyle: "white", lineWidth: INK_PIXELS });
  pen.lineCap = pen.lineJoin = "round";
  const wipe = () => pen.fillRect(0, 0, PAD_PIXELS, PAD_PIXELS);
  wipe();
  pad.addEventListener("pointerdown", (start) => {
    const [scale, { offsetX, offsetY }] = [PAD_PIXELS / pad.clientWidth, start];
    const draw = (/** @type {number} */ dx, /** @type {number} */ dy) => {
      pen.lineTo((offsetX + dx) * scale, (offsetY + dy) * scale);
      pen.stroke();
    };
    pen.beginPath();
    draw(0, 0);
    draw(0.1, 0);
    followPointer(start, draw, () => pad.toBlob((drawing) => drawing && tryInputs(context, drawing)));
  });

  // A file input is the one way to the camera that also works on a plain http:// address.
  const picker = (/** @type {string} */ name, /** @type {string | null} */ capture) => {
    const input = el("input", { type: "file", accept: "image/*", capture, hidden: true });
    input.dataset.testid = name.toLowerCase();
    input.addEventListener("change", async () => {
      wipe();
      if (input.files?.[0]) await tryInputs(context, input.files[0]);
      input.value = "";
    });
    return [el("button", { class: capture && "room-camera", onclick: () => input.click() }, name), input];
  };
  const clear = el("button", null, "Clear");
  clear.addEventListener("click", () => {
    wipe();
    context.set({ trial: null });
  });
  body.classList.add("has-pad");
  body.append(pad, div("room-row", clear, picker("Upload", null), picker("Camera", "environment")), answer);
}
