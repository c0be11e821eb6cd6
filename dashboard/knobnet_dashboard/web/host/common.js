/** What the host's pages have in common: their shape, their lists and their links. */

import { el } from "../dom.js";
import { button } from "../forms.js";
import { confirmed, give } from "../notices.js";

/** @import {Options} from "../forms.js" */
/** @import {Live} from "../live.js" */
/** @import {BoardEntry, ClassView} from "../types.js" */

/**
 * @typedef {object} Shell What a view can ask of the application around it.
 * @property {() => void} showRoomPage
 * @property {(given: object | null) => void} showForms asks for the page's own forms; null takes them away
 * @typedef {(element: HTMLElement, live: Live, shell: Shell) => (() => void) | void} View
 *   What it watches ends with `live`, so it returns only what else there is to stop.
 */

export const HINTS = Object.entries({
  off: "No hints",
  warmer: "Hints: warmer or colder",
  direction: "Hints: which way",
  full: "Hints: which knob, how far",
});

/** @param {ClassView | null} view @returns {Options} */
export function roomOptions(view) {
  return Object.values(view?.rooms ?? {}).map(({ id, name }) => [id, name]);
}

/** @param {ClassView} view @returns {Options} */
export function challengeOptions(view) {
  return view.challenges.map(({ name, title, ready }) => [name, ready ? title : `${title} (not ready)`]);
}

/** @param {ClassView | null} view @returns {BoardEntry[]} all but the host's own */
export function studentBoards(view) {
  return Object.values(view?.boards ?? {}).filter(({ id }) => id !== "host");
}

/** @param {string} path one of the dashboard's routes for the host */
export function hostUrl(path) {
  return new URL(`../../host/${path}`, import.meta.url).href;
}

/** @param {string} label @param {string} path as for `hostUrl` */
export function linkButton(label, path) {
  return el("a", { class: "button", href: hostUrl(path), target: "_blank" }, label);
}

/** @param {string} url @returns {string} the address of its QR code's picture */
export function qrCodeOf(url) {
  return hostUrl(`qr?${new URLSearchParams({ url })}`);
}

/** @param {Live} live @param {string} trouble what comes of a dashboard that listens only on this computer */
export function lanWarning(live, trouble) {
  function open() {
    const sharing = live.newest("sharing");
    const question = "Cloudflare will give a new address, and those at home will need their personal codes. Go on?";
    if (sharing?.on && !sharing.server && !confirmed(question)) return undefined;
    return give(live, "OpenToNetwork", {}, "Opening to the network. This takes a few seconds.");
  }
  return el("p", { class: "warning lan", hidden: true }, trouble, button("Open to this network", open));
}
