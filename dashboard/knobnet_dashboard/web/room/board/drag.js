/** Turning by dragging: up or right is more. Distance becomes whole steps of the grid, so no step can be missed. */

import { clamp } from "../format.js";

/** @import {TensorInfo} from "../../types.js" */
/** @import {RoomContext} from "../context.js" */

const SLACK_PIXELS = 4;
const RANGE_PIXELS = 720;
const MOST_STEPS = 1000; // in one event
const KNOBS = { weight: 0, bias: 1, cursor: 2 };

/**
 * The service says which parameter that is, since what the page knows of the cursor may be out of date.
 * @param {RoomContext} context
 * @param {keyof typeof KNOBS} knob the weight or the bias of the cursor's neuron, or whatever is under the cursor
 * @param {number} steps With none, a weight or bias knob only takes the cursor there.
 * @param {boolean} [held] true while a finger stays down, and false as it lifts
 */
export function turn(context, knob, steps, held) {
  if (context.canTune || (context.seated && held === false))
    context.live.send("knob", { knob: KNOBS[knob], delta: clamp(steps, -MOST_STEPS, MOST_STEPS), held });
}

/** @param {TensorInfo["grid"]} grid How far the pointer travels for one step. */
export function pixelsPerStep([low, high, step]) {
  return clamp((RANGE_PIXELS * step) / (high - low), 1, 16);
}

/**
 * Follow a pointer from the press `start` until it lifts, the browser takes it for scrolling, or its element is gone.
 * @param {PointerEvent} start
 * @param {(dx: number, dy: number) => void} moved told the whole way from the start
 * @param {(tapped: boolean) => void} [ended] told whether it lifted where it came down
 */
export function followPointer(start, moved, ended) {
  const element = /** @type {HTMLElement} */ (start.currentTarget);
  const done = new AbortController();
  let dragged = false;
  /** @param {"pointermove" | "pointerup" | "pointercancel"} type @param {(event: PointerEvent) => void} listener */
  const listen = (type, listener) =>
    addEventListener(type, (event) => event.pointerId === start.pointerId && listener(event), { signal: done.signal });
  const end = (/** @type {boolean} */ tapped) => {
    done.abort();
    ended?.(tapped);
  };
  element.setPointerCapture(start.pointerId);
  listen("pointermove", (event) => {
    if (!element.isConnected) return end(false);
    const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
    dragged ||= Math.hypot(dx, dy) >= SLACK_PIXELS;
    if (dragged) moved(dx, dy);
  });
  listen("pointerup", () => end(!dragged && element.isConnected));
  listen("pointercancel", () => end(false));
}

/**
 * The drag keeps to the axis along which it began, so a wandering thumb does not change the value.
 * @param {PointerEvent} start
 * @param {number} pixels per step
 * @param {(steps: number, held: boolean) => void} stepped If it has stepped at all, its last call is (0, false).
 * @param {() => void} [tapped]
 */
export function dragSteps(start, pixels, stepped, tapped) {
  /** @type {boolean | undefined} */ let sideways;
  let [sent, held] = [0, false];
  const moved = (/** @type {number} */ dx, /** @type {number} */ dy) => {
    sideways ??= Math.abs(dx) > Math.abs(dy);
    const steps = Math.round((sideways ? dx : -dy) / pixels);
    if (steps === sent) return;
    stepped(steps - sent, true);
    [sent, held] = [steps, true];
  };
  followPointer(start, moved, (wasTap) => {
    if (held) stepped(0, false);
    else if (wasTap) tapped?.();
  });
}

/** Drag the value under the cursor. @param {RoomContext} context @param {PointerEvent} start @param {TensorInfo["grid"]} grid */
export function dragValue(context, start, grid) {
  dragSteps(start, pixelsPerStep(grid), (steps, held) => turn(context, "cursor", steps, held));
}

/** @param {KeyboardEvent} event @returns {number} the steps that a key turns; 0 for any other key */
export function stepsOfKey({ key, shiftKey }) {
  const steps = /** @type {Record<string, number>} */ ({
    ArrowUp: 1,
    ArrowRight: 1,
    ArrowDown: -1,
    ArrowLeft: -1,
    PageUp: 10,
    PageDown: -10,
  });
  return (steps[key] ?? 0) * (shiftKey ? 10 : 1);
}
