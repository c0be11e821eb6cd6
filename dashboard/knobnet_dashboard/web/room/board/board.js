/** The classic board on the screen: an LCD, three knobs and five buttons. It speaks on a wired board's topics. */

import { div, el, setText } from "../../dom.js";
import { formatValue } from "../format.js";
import { paramLabel, positionOf, tensorOf } from "../params.js";
import { shown } from "../scope.js";
import { pushButton } from "./button.js";
import { pixelsPerStep, turn } from "./drag.js";
import { mountEditor } from "./editor.js";
import { Knob } from "./knob.js";

/** @import {Kind} from "../../types.js" */
/** @import {RoomContext} from "../context.js" */
/** @import {Scope} from "../scope.js" */

const BUTTONS = [
  { button: "layer_prev", sign: "«", word: "layer", label: "Previous layer", held: "menu" },
  { button: "param_prev", sign: "‹", word: "back", label: "Back one parameter" },
  { button: "action", sign: "●", word: "cases", label: "Page through the cases", held: "undo" },
  { button: "param_next", sign: "›", word: "next", label: "Next parameter" },
  { button: "layer_next", sign: "»", word: "layer", label: "Next layer", held: "fine" },
];

/** @param {Scope} scope @param {HTMLElement} card */
export function mountBoard(scope, card) {
  const { context } = scope;
  const lcd = el("pre", { class: "board-lcd", "data-testid": "lcd", role: "img", "aria-label": "Display" });
  const notice = el("p", { class: "board-notice", role: "status", "data-testid": "notice" });
  const dials = [valueDial(context, "weight", "Weight"), valueDial(context, "bias", "Bias"), modeDial(context)];
  const buttons = BUTTONS.map(({ button, sign, word, label, held }) =>
    el(
      "div",
      null,
      pushButton(
        { "aria-label": held ? `${label}; hold for ${held}` : label, title: label, "data-testid": `button-${button}` },
        [el("b", null, sign), el("small", null, word)],
        !held,
        (press) => context.live.send("button", { button, press }),
      ),
      held && el("small", null, `hold: ${held}`),
    ),
  );
  const dialRow = div("board-dials", ...dials.map((dial) => dial.element));
  const controls = el("fieldset", null, dialRow, div("board-buttons", buttons));
  scope.show(card, lcd, notice, controls);
  mountEditor(scope, controls);

  scope.paint(["lcd", "frame", "status", "previewing"], () => {
    setText(lcd, context.lcd?.lines.join("\n") ?? "Knobnet\nconnecting...");
    lcd.ariaLabel = `Display: ${lcd.textContent}`;
    const reason = context.previewing ? "This is a replay. Close it to tune again." : shown(context).frame.notice;
    setText(notice, (context.hasCases && reason) || ""); // with no cases, the header gives the reason
    controls.disabled = !context.canTune;
    for (const dial of dials) dial.paint();
  });
}

/**
 * The weight knob and the bias knob. The one that the mode has not picked shows its part of the same neuron, and
 * taking hold of it moves the cursor there, so nobody turns a dead knob.
 * @param {RoomContext} context
 * @param {Kind} kind
 * @param {string} name
 */
function valueDial(context, kind, name) {
  /** @param {number} steps @param {boolean} [held] */
  const turned = (steps, held) => turn(context, kind, steps, held);
  const knob = new Knob(name, { grabbed: () => turned(0), turned });
  const stepper = (/** @type {number} */ steps, /** @type {string} */ sign, /** @type {string} */ way) =>
    pushButton({ "aria-label": `${name} one step ${way}` }, [sign], true, () => turned(steps));
  const [title, reading] = [el("small"), el("b")];
  const element = div(
    "board-dial",
    title,
    knob.element,
    div("board-steps", stepper(-1, "−", "down"), reading, stepper(1, "+", "up")),
  );
  const paint = () => {
    const { layout, frame } = shown(context);
    const { lcd } = context;
    const active = lcd?.param.kind === kind;
    const param = (active ? lcd.param : lcd?.partner) ?? null;
    const grid = (active ? lcd.grid : param && tensorOf(layout, param)?.grid) ?? [-1, 1, 0.05];
    const value = active ? lcd.value : frame.weights?.[positionOf(layout, param)];
    const text = value === undefined ? "–" : formatValue(value, grid[2]);
    const label = param ? paramLabel(param) : "";
    setText(title, active && lcd.fine ? `Fine ${label}` : label.length > 8 ? label : `${name} ${label}`);
    setText(reading, text);
    reading.style.setProperty("--length", String(text.length));
    element.classList.toggle("is-active", active);
    knob.pixels = pixelsPerStep(grid);
    const [low, high] = [Math.min(grid[0], value ?? grid[0]), Math.max(grid[1], value ?? grid[1])];
    const disabled = !param || !context.canTune;
    knob.show({ value: value ?? 0, low, high, text: `${label} is ${text}`, active, disabled });
  };
  return { element, paint };
}

/** @param {RoomContext} context */
function modeDial(context) {
  const pick = (/** @type {boolean} */ biases) => turn(context, biases ? "bias" : "weight", 0);
  const onBiases = () => context.lcd?.param.kind === "bias";
  const knob = new Knob("Mode", { turned: (steps) => steps && pick(steps > 0), tapped: () => pick(!onBiases()) });
  knob.pixels = 24;
  const reading = el("b");
  const paint = () => {
    const text = onBiases() ? "biases" : "weights";
    setText(reading, text);
    knob.show({ value: Number(onBiases()), low: -0.5, high: 1.5, text, active: false, disabled: !context.canTune });
  };
  return { element: div("board-dial board-mode", el("small", null, "Mode"), knob.element, reading), paint };
}
