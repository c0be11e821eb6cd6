/** The tool that keeps a room's weights under a name, and brings them back. */

import { div, el, keyedList } from "../dom.js";
import { button, form, nameInput } from "../forms.js";
import { give } from "../notices.js";
import { formatDate, formatLoss } from "../room/format.js";

/** @import {Scope} from "../room/scope.js" */
/** @import {Snapshot} from "../types.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mountSnapshots(scope, element) {
  const { context } = scope;
  const { live, room } = context;
  const title = nameInput("Name these weights");
  const keep = form("Keep a snapshot", [title], () => live.call("SaveSnapshot", { room, name: title.value }));
  const list = div("stack");
  const showSnapshots = keyedList(list, (_, /** @type {Snapshot} */ { id, name, challenge, loss, at }) => ({
    element: div(
      "card stack",
      el("p", null, el("b", null, name)),
      el("p", { class: "muted" }, `${challenge}, loss ${formatLoss(loss)}`, el("br"), formatDate(at)),
      button("Restore", () => give(live, "RestoreSnapshot", { room, seen: context.run, snapshot: id })),
    ),
  }));
  scope.show(element, keep, list);
  const feed = /** @type {const} */ (`rooms/${room}/snapshots`);
  scope.add(live.watch(feed, (view) => showSnapshots(view?.snapshots.map((one) => [String(one.id), one]) ?? [])));
}
