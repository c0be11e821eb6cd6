/** What a page says on top of all else, in full screen too: a passing toast, and a banner while it is cut off. */

import { directed } from "./direction.js";
import { el, setText } from "./dom.js";
import { SECOND_CLICK_MS } from "./double-clicks.js"; // its listeners come first, so a second click dismisses nothing

/** @import {Live, Refusal} from "./live.js" */
/** @import {Commands, ErrorKind, Notice} from "./types.js" */

const TOAST_MS = 6000;
const CUT_OFF = {
  "no-service": "The inference service is unreachable. This page will carry on by itself when it is back.",
  lost: "The dashboard is unreachable. Reconnecting…",
};

const [toastElement, banner] = ["toast", "banner"].map((name) =>
  document.body.appendChild(
    el("div", { class: `page-${name}`, popover: "manual", role: "alert", "data-testid": name }),
  ),
);
let toastTimer = 0;
/** @type {{control: EventTarget | null, kind?: ErrorKind} | null} The error that the toast shows. */ let error = null;
/** @type {EventTarget | null} */ let lastUsed = null;
/** @type {{command: string, outcome: Promise<any>} | null} The last command, until it is answered. */ let unanswered =
  null;
/** @type {{command: string, at: number, done: Promise<boolean>} | null} */ let lastRepeatable = null;

// An error goes as soon as the person does something about it. While they only move about in a field, they still need it.
const typingIn = (/** @type {Event} */ { target }) => target instanceof Element && target.matches("input, textarea");
for (const type of ["pointerdown", "keydown", "input"]) {
  addEventListener(type, (event) => error && (type === "input" || !typingIn(event)) && toast(""), true);
}
for (const type of ["click", "change", "submit"]) addEventListener(type, (event) => (lastUsed = event.target), true);

/** @param {HTMLElement} element @param {string} text An empty one hides it. */
function say(element, text) {
  setText(element, text);
  element.togglePopover(text !== "");
}

/** @param {string} text */
function toast(text) {
  error = null;
  say(toastElement, text);
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(() => toast(""), TOAST_MS);
}

/** @param {Live} live @param {Record<string, string>} [more] the banner for other states of the link */
export function showTroubles(live, more) {
  /** @type {Record<string, string>} */ const banners = { ...CUT_OFF, ...more };
  live.onStatus(({ link, problem }) => {
    say(banner, banners[link] ?? ((link === "ready" && problem) || ""));
    if (link === "ready" && !problem && (error?.kind === "unreachable" || error?.kind === "storage")) toast("");
  });
}

/**
 * Do what the person asked for, and tell them if it is refused.
 * @template T
 * @param {() => Promise<T>} request
 * @returns {Promise<T | null>} null if it was refused
 */
export async function attempt(request) {
  toast("");
  const control = lastUsed;
  try {
    const result = await request();
    if (error && error.control === control) toast(""); // on a slow link, the refusal of an earlier try has come meanwhile
    return result;
  } catch (refusal) {
    const { message, kind } = /** @type {Refusal} */ (refusal);
    // A page that can do something better about such a refusal than to show it cancels this event. It may try again.
    if (dispatchEvent(new CustomEvent(`refused-${kind}`, { cancelable: true, detail: request }))) toast(message);
    error = { control, kind };
    return null;
  }
}

/**
 * Give a command that the person asked for. Tell them `done` and what else it did, or why it was refused.
 * Asking again for what has not been answered yet gives nothing more.
 * @template {keyof Commands} Op
 * @param {Live} live
 * @param {Op} op
 * @param {Commands[Op]["args"]} args
 * @returns {Promise<Commands[Op]["result"] | null>} null if it was refused
 */
export function give(live, op, args, done = "") {
  const command = JSON.stringify([op, args]);
  if (unanswered?.command === command) return unanswered.outcome;
  const outcome = attempt(async () => {
    const result = await live.call(op, args);
    const { notices = [] } = /** @type {{notices?: Notice[]}} */ (result);
    const news = [done, ...notices.map(({ text }) => text)].join(" ").trim();
    if (news) toast(news);
    return result;
  }).finally(() => {
    if (unanswered?.outcome === outcome) unanswered = null;
  });
  unanswered = { command, outcome };
  return outcome;
}

/**
 * As `give`, for a button with `data-repeats`: each press counts. If the first click of two has left nothing to do, the
 * second is no mistake, and its refusal is not shown.
 * @template {keyof Commands} Op
 * @param {Live} live
 * @param {Op} op
 * @param {Commands[Op]["args"]} args
 */
export function giveEachTime(live, op, args) {
  const [command, at, last] = [JSON.stringify([op, args]), performance.now(), lastRepeatable];
  const firstClick = last?.command === command && at - last.at < SECOND_CLICK_MS && last.done;
  const outcome = attempt(() =>
    live.call(op, args).catch(async (refusal) => {
      if (!(await firstClick)) throw refusal;
    }),
  );
  lastRepeatable = { command, at, done: outcome.then((result) => result !== null) };
}

/** @param {string} question which may hold a name in any script */
export function confirmed(question) {
  return confirm(directed(question));
}
