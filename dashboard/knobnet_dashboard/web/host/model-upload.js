/** A model before it is loaded. It is asked only what its files leave open, and afresh for each upload. */

import { div, el, fill, loadStyle, setText } from "../dom.js";
import { button, row, Select } from "../forms.js";
import { counted } from "../room/format.js";

/** @import {Options} from "../forms.js" */
/** @import {Refusal} from "../live.js" */
/** @import {RoomContext} from "../room/context.js" */
/** @import {Catalog, ModelPreview} from "../types.js" */

const style = loadStyle(new URL("model-upload.css", import.meta.url));

/** @type {Options[number]} */ const UNCHOSEN = ["", "Choose…"];
const [ROOM_DATA, NO_DATA] = ["(room)", "(none)"]; // no challenge has such a name
const MOST_CLASSES = 8;
const WITHOUT_DATA = "Without data, the room shows how far you move the model from the original.";

/**
 * @param {HTMLElement} parent
 * @param {RoomContext} context
 * @param {Catalog} catalog
 * @param {File[]} files the model, and any that belong to it
 * @param {(news: string) => void} tell
 */
export async function previewModel(parent, context, catalog, files, tell) {
  await style;
  const { live, room } = context;
  const [heading, questions] = [el("h2"), div("stack")];
  const [summary, problem] = [el("p", { role: "status" }), el("p", { role: "alert", class: "problem" })];
  const picker = el("input", { type: "file", multiple: true, hidden: true });
  const add = button("Add the file", () => picker.click(), { hidden: true });
  const send = el("button", { class: "primary" }, "Load it");
  /** @type {() => Promise<void>} */ let load;

  const attached = () => ({
    room,
    filename: files[0].name,
    more: files.slice(1).map(({ name, size }) => ({ name, size })),
  });

  async function read() {
    const seen = context.run;
    setText(heading, files.map(({ name }) => name).join(" + "));
    setText(summary, "Reading it…");
    setText(problem, "");
    questions.replaceChildren();
    add.hidden = send.disabled = true;
    try {
      const model = await live.call("PreviewModel", attached(), new Blob(files));
      const [activations, data] = [askActivations(model, catalog), askData(model)];
      const labels = model.lacks_labels && el("p", { class: "muted" }, "Add its labels.txt to name its classes.");
      setText(summary, describe(model));
      fill(questions, labels, activations.parts, data.parts);
      [add.hidden, send.disabled] = [!model.lacks_labels, false];
      (questions.querySelector("select") ?? send).focus();
      load = async () => {
        const args = { ...attached(), seen, activation: activations.read(), ...data.read() };
        const done = await live.call("ImportModel", args, new Blob(files));
        const taken = done.data === null ? "with no data" : `with the data of ${done.data}`;
        tell([`Loaded ${model.filename}, ${taken}.`, ...done.notices.map(({ text }) => text)].join(" "));
      };
    } catch (error) {
      const { message, kind } = /** @type {Refusal} */ (error);
      setText(summary, "");
      setText(problem, message);
      add.hidden = kind !== "incomplete";
    }
  }

  picker.onchange = () => {
    const added = [...(picker.files ?? [])];
    picker.value = "";
    files = [...files.filter(({ name }) => !added.some((file) => file.name === name)), ...added];
    read();
  };

  async function onsubmit(/** @type {Event} */ event) {
    event.preventDefault();
    if (send.disabled) return;
    send.disabled = true;
    try {
      await load();
      dialog.close();
    } catch (error) {
      const { message, kind } = /** @type {Refusal} */ (error);
      send.disabled = false;
      if (kind === "stale") await read(); // the room has other data now
      setText(problem, message);
    }
  }

  const cancel = button("Cancel", () => dialog.close(), { class: "end" });
  const form = el("form", { class: "stack", onsubmit }, heading, summary, questions, problem, row(add, cancel, send));
  const dialog = el(
    "dialog",
    { class: "card model-upload", "aria-label": "Your model", onclose: () => dialog.remove() },
    form,
    picker,
  );
  parent.appendChild(dialog).showModal();
  await read();
}

/** @param {ModelPreview} model */
function describe({ inputs, outputs, layers, parameters, classes }) {
  const sizes = `${counted(inputs, "input")}, ${counted(outputs, "output")}`;
  const names = classes.slice(0, MOST_CLASSES).join(", ") + (classes.length > MOST_CLASSES ? ", …" : ".");
  const size = `${counted(parameters, "parameter")} in ${counted(layers, "layer")}`;
  return `${sizes}, ${size}.${classes.length ? ` Classes: ${names}` : ""}`;
}

/** @param {string} label @param {Options} options */
function question(label, options) {
  const select = new Select(label, options);
  select.control.required = true;
  return select;
}

/** @param {ModelPreview} model @param {Catalog} catalog */
function askActivations({ activations, layers }, catalog) {
  if (activations === "stated") return { parts: [], read: () => null };
  if (layers === 1) return { parts: [], read: () => "linear" };
  /** @type {Options} */ const all = catalog.outputs.map(({ name, title }) => [name, title]);
  const about = el("p", { class: "muted" }, "This file holds only weights. Which activations did the model use?");
  if (activations === "each") {
    const each = Array.from({ length: layers }, (_, at) => question(`After layer ${at + 1}`, [UNCHOSEN, ...all]));
    const read = () => each.map(({ value }) => value).join(",");
    return { parts: [about, ...each.map(({ element }) => element)], read };
  }
  const [between, last] = [question("Between the layers", [UNCHOSEN, ...all]), question("After the last layer", all)];
  last.show("linear");
  const read = () => [...Array(layers - 1).fill(between.value), last.value].join(",");
  return { parts: [about, between.element, last.element], read };
}

/** @param {ModelPreview} model */
function askData({ room_data, challenges }) {
  /** @type {Options} */ const options = challenges.map(({ name, title }) => [name, title]);
  if (room_data !== null) options.unshift([ROOM_DATA, `This room’s: ${room_data}`]);
  if (!options.length) {
    const about = el("p", { class: "muted" }, `No challenge has data of its size. ${WITHOUT_DATA}`);
    return { parts: [about], read: () => ({ use_data: false }) };
  }
  const data = question("Data to score it on", [UNCHOSEN, [NO_DATA, "No data"], ...options]);
  const about = el("p", { class: "muted" }, `Choose the data that it was trained on. ${WITHOUT_DATA}`);
  const read = () => ({
    use_data: data.value !== NO_DATA,
    challenge: [ROOM_DATA, NO_DATA].includes(data.value) ? null : data.value,
  });
  return { parts: [data.element, about], read };
}
