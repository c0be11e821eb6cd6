/** The text's card: its tokens, and one of four views of what the model makes of them. */

import { div, el, fill, setText } from "../dom.js";
import { checkbox } from "../forms.js";
import { give } from "../notices.js";
import { switcher } from "../room/switcher.js";
import { mountAttention } from "./attention.js";
import { chanceBar, percent, spelt } from "./tokens.js";
import { mountWriting } from "./writing.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Study} from "./study.js" */

const MOST_CHARACTERS = 2000;
const WORDS = 5;

/** @param {Scope} scope @param {HTMLElement} card @param {Study} study */
export function mountText(scope, card, study) {
  const { context } = scope;
  const field = el("input", {
    "aria-label": "Your own text",
    placeholder: "Type a text of your own…",
    autocomplete: "off",
    maxlength: MOST_CHARACTERS,
    oninput: () => study.set({ typed: field.value }),
  });
  const problem = el("p", { class: "problem", role: "status" });
  const [body, fetching] = [div("language-view"), div("language-fetch")];
  const permit = context.status?.role === "host" && permitBox(scope);
  const views = switcher(scope, {
    "Next word": (inner) => mountNextWords(inner, body, study),
    Attention: (inner) => mountAttention(inner, body, study),
    Blocks: (inner) => mountBlocks(inner, body, study),
    Write: (inner) => mountWriting(inner, body, study),
  });
  scope.show(card, div("language-top", views, permit), field, problem, fetching, body);

  const missing = () => Boolean(study.words?.problem) && context.status?.role === "host";
  const offerFetch = scope.rebuild([], missing, (inner) =>
    inner.load(import("./fetch.js"), ({ mountFetch }) => inner.add(mountFetch(fetching, context.live))),
  );
  study.paint(scope, ["frame", "status", "controls"], () => {
    const trouble = study.words?.problem ?? "";
    field.hidden = !study.mayTalk || !context.shows("predict") || trouble !== "";
    if (field.value !== study.typed) field.value = study.typed;
    setText(problem, trouble || study.refusal);
    body.hidden = trouble !== "" || study.refusal !== "";
    offerFetch();
  });
}

/** @param {Scope} scope */
function permitBox(scope) {
  const { live, room } = scope.context;
  const box = checkbox("Players may type", (allowed) =>
    give(live, "SetPermits", { permits: allowed ? ["talk"] : [], among: ["talk"] }),
  );
  box.element.title = "In every room: their own texts, and continuations. The model may write anything.";
  scope.add(live.watch("class", (view) => box.show(Boolean(view?.rooms[room]?.permits.includes("talk")))));
  return box.element;
}

/** The text, token by token, and then the one that is likeliest to follow. @param {Scope} scope @param {Study} study */
function tokenRow(scope, study) {
  const row = el("p", { class: "language-tokens", "data-testid": "tokens" });
  study.paint(scope, [], () => {
    const { tokens = [], words = [] } = study.reading ?? {};
    const next = words.slice(0, 1).map(([token]) => el("code", { class: "is-next" }, spelt(token)));
    fill(row, [...tokens.map((token) => el("code", null, spelt(token))), ...next]);
  });
  return row;
}

/** @param {Scope} scope @param {HTMLElement} element @param {Study} study */
function mountNextWords(scope, element, study) {
  const bars = Array.from({ length: WORDS }, chanceBar);
  const about = { class: "language-chances", "aria-label": "The likeliest next tokens", "data-testid": "next-words" };
  scope.show(element, tokenRow(scope, study), el("ol", about, ...bars.map((bar) => bar.element)));
  study.paint(scope, [], () => {
    for (const [at, bar] of bars.entries()) {
      const word = study.reading?.words[at];
      bar.element.hidden = !word;
      if (word) bar.update(word, word[0] === study.aim?.word[0]);
    }
  });
}

/** @param {Scope} scope @param {HTMLElement} element @param {Study} study */
function mountBlocks(scope, element, study) {
  const table = el("table", { class: "language-blocks", "aria-label": "The likeliest next tokens after each block" });
  scope.show(element, tokenRow(scope, study), table);
  study.set({ depth: "blocks" });
  scope.add(() => study.set({ depth: null }));
  study.paint(scope, [], () => {
    const rows = (study.insight?.blocks ?? []).map((words, block) => {
      const cells = words.map(([token, chance]) =>
        el(
          "td",
          { style: `--share: ${chance}` },
          el("code", null, spelt(token)),
          " ",
          el("small", null, percent(chance)),
        ),
      );
      return el("tr", null, el("th", { scope: "row" }, `After ${block + 1}`), cells);
    });
    fill(table, rows);
  });
}
