/** Uploads: a challenge file is taken as it is, and a table or a model is shown first. */

import { el } from "../dom.js";
import { button } from "../forms.js";
import { attempt, give } from "../notices.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Catalog, Commands} from "../types.js" */

/** @param {Scope} scope @param {HTMLElement} element @param {Catalog} catalog */
export function mountUpload(scope, element, catalog) {
  const { context } = scope;
  const outcome = el("p", { class: "muted", role: "status" });

  /** @param {File} file @param {Omit<Commands["AddChallenge"]["args"], "filename">} settings */
  async function add(file, settings) {
    const seen = context.run;
    const added = await context.live.call("AddChallenge", { ...settings, filename: file.name }, file);
    const done = `Read ${added.rows} rows: ${added.targets.join(", ")} from ${added.inputs.length} inputs.`;
    const switched = await give(context.live, "SwitchChallenge", {
      room: context.room,
      challenge: added.challenge,
      seen,
    });
    outcome.replaceChildren(switched ? done : `${done} It is among your challenges, but this room is not on it.`);
  }

  const picker = el("input", { type: "file", hidden: true, "data-testid": "data-file" });
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    picker.value = ""; // so that the same file can be chosen again, once it is mended
    if (!file) return;
    outcome.replaceChildren();
    attempt(async () => {
      if (file.name.toLowerCase().endsWith(".toml")) return add(file, { title: "" });
      const { previewTable } = await import("./table-preview.js");
      return previewTable(element, context.live, file, (settings) => add(file, settings));
    });
  };
  const models = el("input", { type: "file", multiple: true, hidden: true, "data-testid": "model-files" });
  models.onchange = () => {
    const files = [...(models.files ?? [])];
    models.value = "";
    if (!files.length) return;
    outcome.replaceChildren();
    attempt(async () => {
      const { previewModel } = await import("./model-upload.js");
      return previewModel(element, context, catalog, files, (news) => outcome.replaceChildren(news));
    });
  };
  const about = el("p", { class: "muted" }, "A table (CSV or Excel), or a challenge file.");
  scope.show(
    element,
    button("Upload data", () => picker.click(), { class: "primary" }),
    about,
    button("Upload a model", () => models.click()),
    el("p", { class: "muted" }, "From Teachable Machine, Keras or PyTorch, or as ONNX."),
    outcome,
    picker,
    models,
  );
}
