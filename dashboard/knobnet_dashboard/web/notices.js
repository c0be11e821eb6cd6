/** What a page says on top of all else, in full screen too: a passing toast, and a banner while it is cut off. */

import { el, setText } from "./dom.js";

/** @import {Live} from "./live.js" */
/** @import {Commands, Notice} from "./types.js" */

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

/** @param {HTMLElement} element @param {string} text An empty one hides it. */
function say(element, text) {
  setText(element, text);
  element.togglePopover(text !== "");
}

/** @param {string} text */
function toast(text) {
  say(toastElement, text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => say(toastElement, ""), TOAST_MS);
}

/** @param {Live} live @param {Record<string, string>} [more] the banner for other states of the link */
export function showTroubles(live, more) {
  /** @type {Record<string, string>} */ const banners = { ...CUT_OFF, ...more };
  live.onStatus(({ link, problem }) => say(banner, banners[link] ?? ((link === "ready" && problem) || "")));
}

/**
 * Do what the person asked for, and tell them if it is refused.
 * @template T
 * @param {() => Promise<T>} request
 * @returns {Promise<T | null>} null if it was refused
 */
export async function attempt(request) {
  toast("");
  try {
    return await request();
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
    return null;
  }
}

/**
 * Give a command that the person asked for. Tell them `done` and what else it did, or why it was refused.
 * @template {keyof Commands} Op
 * @param {Live} live
 * @param {Op} op
 * @param {Commands[Op]["args"]} args
 * @returns {Promise<Commands[Op]["result"] | null>} null if it was refused
 */
export function give(live, op, args, done = "") {
  return attempt(async () => {
    const result = await live.call(op, args);
    const { notices = [] } = /** @type {{notices?: Notice[]}} */ (result);
    const news = [done, ...notices.map(({ text }) => text)].join(" ").trim();
    if (news) toast(news);
    return result;
  });
}
