/** Puts one of the host's views into the Streamlit page. */

import { el, loadStyle } from "../dom.js";
import { formStyle } from "../forms.js";
import { Live } from "../live.js";
import { showTroubles } from "../notices.js";
import { reloadAfterUpgrade } from "../upgrade.js";
import { sharingBar } from "./sharing-bar.js";

/** @import {Shell, View} from "./common.js" */

/** @type {Record<string, () => Promise<View>>} */
const VIEWS = {
  room: async () => (await import("./room-page.js")).mountRoomPage,
  class: async () => (await import("./class-page.js")).mountClassPage,
  lessons: async () => (await import("./lessons.js")).mountLessons,
  contests: async () => (await import("./contests.js")).mountContests,
  workshop: async () => (await import("./workshop.js")).mountWorkshop,
  "workshop-room": async () => (await import("./workshop.js")).mountWorkshopRoom,
  boards: async () => (await import("./boards.js")).mountBoards,
  links: async () => (await import("./links.js")).mountLinks,
};
const WITH_BOARD = ["room", "workshop", "workshop-room"];
const STYLES = ["../theme.css", "host.css"];

/** @type {WeakMap<HTMLElement, () => void>} */
const mounted = new WeakMap();

/**
 * Streamlit calls again whenever its page is rebuilt; the view lives on.
 * @param {HTMLElement} parent
 * @param {string} view
 * @param {Shell} shell
 * @returns {Promise<(() => void) | undefined>} takes the view down
 */
export async function embed(parent, view, shell) {
  const styles = STYLES.map((name) => loadStyle(new URL(name, import.meta.url)));
  const [mount] = await Promise.all([VIEWS[view](), formStyle, ...styles]);
  if (mounted.has(parent) || !parent.isConnected) return mounted.get(parent);
  const element = parent.appendChild(el("div", { class: `knobnet host host-${view}` }));
  const app = parent.closest(".stApp") ?? document.body;
  const matchTheme = () => (element.dataset.theme = getComputedStyle(app).colorScheme === "dark" ? "dark" : "light");
  const themeObserver = new MutationObserver(matchTheme);
  themeObserver.observe(app, { attributeFilter: ["class", "style"] });
  matchTheme();
  const live = new Live(new URL("../../host", import.meta.url), { watching: !WITH_BOARD.includes(view) });
  showTroubles(live, {
    revoked: "This host link has been replaced. Stop and start Knobnet to open the new one, or see `knobnet status`.",
  });
  reloadAfterUpgrade(live);
  if (view !== "workshop") element.append(sharingBar(live)); // that page has two views
  const offerModel = (/** @type {Event} */ event) => {
    event.preventDefault();
    import("../language/fetch.js").then(({ offerFetch }) => offerFetch(element, live, Reflect.get(event, "detail")));
  };
  addEventListener("refused-unfetched", offerModel);
  const unmount = mount(element, live, shell);
  mounted.set(parent, () => {
    mounted.delete(parent);
    themeObserver.disconnect();
    removeEventListener("refused-unfetched", offerModel);
    unmount?.();
    live.close();
    element.remove();
  });
  return mounted.get(parent);
}
