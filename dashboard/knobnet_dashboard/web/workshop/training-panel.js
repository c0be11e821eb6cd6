/** The room page's Train panel: the trainer, and what hands do beside it. */

import { div, el } from "../dom.js";
import { historyButtons } from "./build.js";
import { mountNeuronFreezes } from "./freeze-neurons.js";
import { mountTrain } from "./train.js";
import { withCatalog } from "./with-catalog.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  withCatalog(scope, (inner, catalog) => {
    const trainer = el("div");
    const freezes = el("details", null, el("summary", null, "Freeze neurons"));
    inner.show(element, trainer, div("build-beside", freezes, historyButtons(inner, element)));
    mountTrain(inner, trainer, catalog);
    mountNeuronFreezes(inner, freezes);
  });
}
