/** Light or dark. On Knobnet's own pages the person picks the theme; inside Streamlit, Streamlit does. */

import { el } from "../dom.js";
import { Palette } from "./palette.js";

/** @import {Scope} from "./scope.js" */

const THEME_KEY = "knobnet-theme";

/** Keep `context.palette` true. Gives the switch, where there is a choice. @param {Scope} scope @param {Element} root */
export function followTheme(scope, root) {
  const page = /** @type {HTMLElement} */ (root.closest(".knobnet"));
  const recolour = () => scope.context.set({ palette: new Palette(root) });
  const observer = new MutationObserver(recolour);
  observer.observe(page, { attributeFilter: ["data-theme"] });
  scope.add(() => observer.disconnect());
  recolour();
  if (page !== document.body) return null;
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", recolour);
  scope.add(() => system.removeEventListener("change", recolour));
  page.dataset.theme = localStorage.getItem(THEME_KEY) ?? "system";
  const onclick = () => {
    page.dataset.theme = getComputedStyle(page).colorScheme === "dark" ? "light" : "dark";
    localStorage.setItem(THEME_KEY, page.dataset.theme);
  };
  const names = { "aria-label": "Switch between light and dark", title: "Light or dark" };
  return el("button", { class: "quiet", ...names, onclick }, "◐");
}
