/** A table before it becomes a challenge: its first rows, each column's role and kind, and what will be done with it. */

import { div, el, fill, keyedList, loadStyle, setText } from "../dom.js";
import { button, checkbox, input, row, Select } from "../forms.js";

/** @import {Live, Refusal} from "../live.js" */
/** @import {Options} from "../forms.js" */
/** @import {ColumnPreview, Commands, TableChoices, TablePreview} from "../types.js" */
/** @typedef {Omit<Commands["AddChallenge"]["args"], "filename">} Settings */

const style = loadStyle(new URL("table-preview.css", import.meta.url));

/** @type {Options} */
const ROLES = [
  ["input", "Input"],
  ["target", "Predict"],
  ["left out", "Leave out"],
];
/** @type {Options} */
const HEADERS = [
  ["0", "No header"],
  ["1", "Names"],
  ["2", "Names and units"],
];

/** What the host has said so far. All else stays the service's guess. */
class Said {
  /** @type {Map<number, string>} */ roles = new Map();
  /** @type {Map<number, string>} */ kinds = new Map();
  /** @type {number | null} */ headerRows = null;
  dropGaps = false;
  keepTotals = false;

  /** @param {TablePreview} first */
  constructor(first) {
    this.gaps = first.gaps;
    /** It is the target until the host picks one. */
    this.guessedTarget = first.columns.find(({ role }) => role === "target")?.position;
  }

  get targets() {
    const { guessedTarget: guess } = this;
    const picked = having(this.roles, "target");
    return picked.length || guess === undefined || this.roles.has(guess) ? picked : [guess];
  }

  /** @returns {TableChoices} */
  get choices() {
    const ignore = having(this.roles, "left out");
    const [categories, numbers] = [having(this.kinds, "category"), having(this.kinds, "number")];
    const { gaps, dropGaps: drop_gaps, keepTotals: keep_totals, headerRows: header_rows } = this;
    const keep = having(this.roles, "input");
    return { inputs: [], ignore, keep, categories, numbers, labels: false, gaps, drop_gaps, keep_totals, header_rows };
  }
}

/** @param {Map<number, string>} said @param {string} value @returns {number[]} the columns' positions */
function having(said, value) {
  return [...said.keys()].filter((position) => said.get(position) === value).sort((a, b) => a - b);
}

/**
 * Opens once the file is known to be a table; if it is none, the promise is rejected.
 * @param {HTMLElement} parent
 * @param {Live} live
 * @param {File} file
 * @param {(settings: Settings) => Promise<void>} add
 */
export async function previewTable(parent, live, file, add) {
  const [first] = await Promise.all([live.call("PreviewTable", { filename: file.name }, file), style]);
  const said = new Said(first);
  let asked = 0;
  const change = async (/** @type {() => unknown} */ edit) => {
    edit();
    const [mine, { targets, choices }] = [++asked, said];
    make.disabled = true;
    try {
      const preview = await live.call("PreviewTable", { filename: file.name, targets, choices }, file);
      if (mine === asked) show(preview);
    } catch (refusal) {
      if (mine === asked) complain(/** @type {Refusal} */ (refusal).message);
    }
  };

  const [columns, summary, decisions] = [div("table-columns"), el("p", { role: "status" }), el("ul")];
  const problem = el("p", { class: "problem", role: "alert" });
  const complain = (/** @type {string} */ text) => setText(problem, text);
  const showColumns = keyedList(columns, (key) => columnOf(Number(key), said, change));
  const title = input("Title of the challenge", { placeholder: "the file’s name", maxlength: 80 });
  const layers = hiddenLayers();
  const header = new Select("Above the data", HEADERS, (rows) => change(() => (said.headerRows = Number(rows))));
  const gaps = input("Cells that count as gaps", {}, (text) => {
    const spellings = text.split(",").map((/** @type {string} */ spelling) => spelling.trim());
    return change(() => (said.gaps = spellings.filter(Boolean)));
  });
  const dropGaps = checkbox("Leave out rows with gaps", (drop) => {
    dropGaps.show(drop);
    return change(() => (said.dropGaps = drop));
  });
  const keepTotals = checkbox("Keep the row of totals", (keep) => {
    keepTotals.show(keep);
    return change(() => (said.keepTotals = keep));
  });
  const make = el("button", { class: "primary" }, "Make it the challenge");

  /** @param {TablePreview} preview */
  function show(preview) {
    showColumns(preview.columns.map((column) => [String(column.position), column]));
    header.show(String(preview.header_rows));
    gaps.show(preview.gaps.join(", "));
    keepTotals.element.hidden = !said.keepTotals && !preview.decisions.some(({ kind }) => kind === "totals row");
    const unseen = preview.width - preview.columns.length;
    setText(summary, `${preview.summary}${unseen ? ` ${unseen} columns in the middle are not shown.` : ""}`);
    fill(
      decisions,
      preview.decisions.map(({ text }) => el("li", null, text)),
    );
    complain(preview.problem ?? "");
    make.disabled = preview.problem !== null;
  }

  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    make.disabled = true;
    try {
      await add({ title: title.value, targets: said.targets, choices: said.choices, hidden: layers.read() });
      dialog.close();
    } catch (refusal) {
      complain(/** @type {Refusal} */ (refusal).message);
      make.disabled = false;
    }
  };
  const heading = el("h2", null, file.name);
  const about = el("p", { class: "muted" }, "Choose the column to predict. Knobnet has guessed the rest.");
  const reading = row(header.element, gaps.element, dropGaps.element, keepTotals.element);
  const more = el("details", null, el("summary", null, "Header and gaps"), reading);
  const cancel = button("Cancel", () => dialog.close(), { class: "end" });
  const last = row(title.element, ...layers.elements, cancel, make);
  const form = el(
    "form",
    { class: "stack", onsubmit },
    heading,
    about,
    columns,
    summary,
    problem,
    decisions,
    more,
    last,
  );
  const dialog = el(
    "dialog",
    { class: "card table-preview", "aria-label": "Your table", onclose: () => dialog.remove() },
    form,
  );
  show(first);
  parent.appendChild(dialog).showModal();
  /** @type {HTMLElement | null} */ (columns.querySelector('[data-role="target"] select'))?.focus();
}

/** @param {number} position @param {Said} said @param {(edit: () => unknown) => Promise<void>} change */
function columnOf(position, said, change) {
  const [name, cells] = [el("b"), el("ol")];
  const role = new Select("Role", ROLES, (value) => change(() => said.roles.set(position, value)));
  const kind = new Select("Kind", [], (value) => change(() => said.kinds.set(position, value)));
  const element = el("div", { role: "group" }, name, role.control, kind.control, cells);
  const update = (/** @type {ColumnPreview} */ column) => {
    setText(name, column.name);
    element.ariaLabel = name.title = column.name;
    role.control.ariaLabel = `Role of ${column.name}`;
    kind.control.ariaLabel = `Kind of ${column.name}`;
    element.dataset.role = column.role;
    role.show(column.role);
    /** @type {Options} */ const kinds = [
      ["number", "Numbers"],
      ["category", column.role === "target" ? "Classes" : "Category"],
    ];
    kind.offer(kinds, column.kind);
    kind.control.disabled = column.role === "left out";
    fill(
      cells,
      column.cells.map((cell) => el("li", null, cell)),
    );
  };
  return { element, update };
}

function hiddenLayers() {
  const units = input("Units in each layer", { placeholder: "such as 8, 4" });
  /** @type {Options} */ const options = [
    ["usual", "Chosen for you"],
    ["none", "No hidden layer"],
    ["own", "My own"],
  ];
  const choice = new Select("Hidden layers", options);
  units.element.hidden = true;
  choice.control.onchange = () => (units.element.hidden = choice.value !== "own");
  const read = () => {
    if (choice.value !== "own") return choice.value === "none" ? [] : null;
    const sizes = String(units.value)
      .split(/[\s,;x×-]+/)
      .filter(Boolean);
    if (sizes.length && sizes.every((size) => /^[1-9]\d{0,5}$/.test(size))) return sizes.map(Number);
    throw new Error("Give the hidden layers as whole numbers, such as 8, 4.");
  };
  return { elements: [choice.element, units.element], read };
}
