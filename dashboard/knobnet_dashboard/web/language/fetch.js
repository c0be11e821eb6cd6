/** The host fetches the language model: from the hub, or from a folder. */

import { div, el, loadStyle, setText, together } from "../dom.js";
import { button, form, input, row } from "../forms.js";
import { attempt, give } from "../notices.js";

/** @import {Live} from "../live.js" */

const ABOUT =
  "The language challenges and lessons run on distilgpt2, a small real language model (Apache License 2.0). " +
  "It is fetched once, and then needs no internet.";
/** @type {Record<string, string>} */
const STEPS = { starting: "Starting…", installing: "Installing…" };

/** @param {HTMLElement} parent @param {Live} live @returns {() => void} takes it down */
export function mountFetch(parent, live) {
  loadStyle(new URL("language.css", import.meta.url));
  const start = (/** @type {string | null} */ folder) => give(live, "FetchLanguageModel", { folder });
  const download = button("Download from Hugging Face (353 MB)", () => start(null), { class: "primary" });
  const folder = input("Folder with config.json, model.safetensors and tokenizer.json", { required: true });
  const fromFolder = form("Take it from there", [folder], () => start(folder.value));
  const other = el(
    "details",
    null,
    el("summary", null, "I have its files on the computer that runs Knobnet"),
    fromFolder,
  );
  const offer = div("stack", el("p", { class: "muted" }, ABOUT), row(download), other);
  const [bar, news] = [el("progress", { "aria-label": "Progress" }), el("p", { role: "status" })];
  const element = el("div", { class: "stack language-offer", hidden: true }, offer, bar, news);
  parent.append(element);
  const stop = live.watch("language", (state) => {
    if (!state) return;
    const { ready, step, share, problem } = state;
    element.hidden = false;
    offer.hidden = ready || step !== null;
    bar.hidden = step === null;
    bar.value = share;
    const doing = step && (STEPS[step] ?? `Downloading ${step}…`);
    setText(news, doing ?? (ready ? "The language model is ready." : (problem ?? "")));
    news.className = !doing && !ready ? "problem" : "";
  });
  return () => {
    stop();
    element.remove();
  };
}

/**
 * The same in a dialog, for a host who has asked for something that needs the model.
 * @param {HTMLElement} parent
 * @param {Live} live
 * @param {() => Promise<unknown>} request is made again once the model is ready
 */
export function offerFetch(parent, live, request) {
  if (document.querySelector("dialog.language-dialog")) return;
  const body = div("stack", el("h2", null, "The language model"));
  const dialog = el("dialog", { class: "card language-dialog", "aria-label": "The language model" }, body);
  let waited = false;
  const goOn = live.watch("language", (state) => {
    waited ||= state?.ready === false;
    if (!waited || !state?.ready || !dialog.open) return;
    dialog.close();
    attempt(request);
  });
  const stop = together(mountFetch(body, live), goOn);
  body.append(button("Close", () => dialog.close()));
  dialog.onclose = () => {
    stop();
    dialog.remove();
  };
  parent.appendChild(dialog).showModal();
}
