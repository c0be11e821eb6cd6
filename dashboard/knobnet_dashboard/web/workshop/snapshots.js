/** The tool that keeps a room's weights under a name, and brings them back. */

import { div, el, keyedList, setText } from "../dom.js";
import { button, form, menu, nameInput, row } from "../forms.js";
import { confirmed, give } from "../notices.js";
import { formatDate, formatLoss } from "../room/format.js";

/** @import {RoomContext} from "../room/context.js" */
/** @import {Scope} from "../room/scope.js" */
/** @import {Snapshot} from "../types.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mountSnapshots(scope, element) {
  const { context } = scope;
  const { live, room } = context;
  const title = nameInput("Name these weights");
  const keep = form("Keep a snapshot", [title], () => live.call("SaveSnapshot", { room, name: title.value }));
  const list = div("stack");
  const showSnapshots = keyedList(list, (id) => snapshotCard(context, Number(id)));
  scope.show(element, keep, list);
  const feed = /** @type {const} */ (`rooms/${room}/snapshots`);
  scope.add(live.watch(feed, (view) => showSnapshots(view?.snapshots.map((one) => [String(one.id), one]) ?? [])));
}

/** @param {RoomContext} context @param {number} snapshot */
function snapshotCard(context, snapshot) {
  const { live, room } = context;
  const [name, about, date] = [el("b"), el("span"), el("span")];
  const newName = nameInput("New name");
  const rename = form("Save", [newName], () => live.call("RenameSnapshot", { room, snapshot, name: newName.value }));
  const remove = () => confirmed(`Delete ${name.textContent}?`) && give(live, "DeleteSnapshot", { room, snapshot });
  const restore = () => give(live, "RestoreSnapshot", { room, seen: context.run, snapshot });
  const element = div(
    "card stack",
    el("p", null, name),
    el("p", { class: "muted" }, about, el("br"), date),
    row(button("Restore", restore), menu("Rename", [rename]), button("Delete", remove)),
  );
  const update = (/** @type {Snapshot} */ { name: text, title, loss, at }) => {
    setText(name, text);
    newName.show(text);
    setText(about, `${title}, loss ${formatLoss(loss)}`);
    setText(date, formatDate(at));
  };
  return { element, update };
}
