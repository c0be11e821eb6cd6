/** Turning by dragging: up or right is more. Distance becomes whole steps of the grid, so no step can be missed. */

import { clamp } from "../format.js";

/** @import {Kind, TensorInfo} from "../../types.js" */
/** @import {RoomContext} from "../context.js" */

const SLACK_PIXELS = 4;
const RANGE_PIXELS = 720;
const MOST_STEPS = 1000; // in one event
const KNOBS = { weight: 0, bias: 1 };

/** @param {RoomContext} context @param {Kind} kind @param {number} steps */
export function turn(context, kind, steps) {
  if (context.canTune && steps)
    context.live.send("knob", { knob: KNOBS[kind], delta: clamp(steps, -MOST_STEPS, MOST_STEPS) });
}

/** @param {TensorInfo["grid"]} grid How far the pointer travels for one step. */
export function pixelsPerStep([low, high, step]) {
  return clamp((RANGE_PIXELS * step) / (high - low), 1, 16);
}

/**
 * Follow a pointer from the press `start` until it lifts.
 * @param {PointerEvent} start
 * @param {(dx: number, dy: number) => void} moved told the whole way from the start
 * @param {(dragged: boolean) => void} [lifted] not called if the browser takes the gesture for scrolling
 */
export function followPointer(start, moved, lifted) {
  const element = /** @type {HTMLElement} */ (start.currentTarget);
  const done = new AbortController();
  let dragged = false;
  /** @param {"pointermove" | "pointerup" | "pointercancel"} type @param {(event: PointerEvent) => void} listener */
  const listen = (type, listener) =>
    element.addEventListener(type, (event) => event.pointerId === start.pointerId && listener(event), {
      signal: done.signal,
    });
  element.setPointerCapture(start.pointerId);
  listen("pointermove", (event) => {
    const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
    dragged ||= Math.hypot(dx, dy) >= SLACK_PIXELS;
    if (dragged) moved(dx, dy);
  });
  listen("pointerup", () => {
    done.abort();
    lifted?.(dragged);
  });
  listen("pointercancel", () => done.abort());
}

/**
 * The drag keeps to the axis along which it began, so a wandering thumb does not change the value.
 * @param {PointerEvent} start
 * @param {number} pixels per step
 * @param {(steps: number) => void} stepped
 * @param {(dragged: boolean) => void} [lifted]
 */
export function dragSteps(start, pixels, stepped, lifted) {
  /** @type {boolean | undefined} */ let sideways;
  let sent = 0;
  const moved = (/** @type {number} */ dx, /** @type {number} */ dy) => {
    sideways ??= Math.abs(dx) > Math.abs(dy);
    const steps = Math.round((sideways ? dx : -dy) / pixels);
    if (steps !== sent) stepped(steps - sent);
    sent = steps;
  };
  followPointer(start, moved, lifted);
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
