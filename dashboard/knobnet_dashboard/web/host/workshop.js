/** The workshop: the tools for a room's network, and beside them the live room. */

import { div, el, slot, together } from "../dom.js";
import { give } from "../notices.js";
import { RoomContext } from "../room/context.js";
import { mountRoom } from "../room/room.js";
import { Scope } from "../room/scope.js";
import { switcher } from "../room/switcher.js";
import { mountBuild } from "../workshop/build.js";
import { mountFreeze } from "../workshop/freeze.js";
import { mountSnapshots } from "../workshop/snapshots.js";
import { mountTrain } from "../workshop/train.js";
import { withCatalog } from "../workshop/with-catalog.js";
import { challengeNote, mountChallenges } from "./challenges.js";
import { followRoom, roomPicker } from "./current-room.js";
import { mountUpload } from "./upload.js";

/** @import {Catalog} from "../types.js" */
/** @import {Shell, View} from "./common.js" */

/** @type {View} */
export function mountWorkshopRoom(element, live) {
  const page = slot(element);
  const stop = followRoom(live, ({ id }) =>
    page.show(id, (inner) => mountRoom(inner, live, { room: id, workshop: true })),
  );
  return together(stop, page.close);
}

/** @type {View} */
export function mountWorkshop(element, live, shell) {
  let shown = { room: "", seen: 0 };
  const picker = roomPicker(live);
  const note = challengeNote(live, (challenge) => give(live, "SwitchChallenge", { ...shown, challenge }));
  const bench = el("div");
  const tools = slot(bench);
  element.append(picker.element, bench, note.element);
  const stop = followRoom(live, (room, view) => {
    shown = { room: room.id, seen: room.run };
    picker.update(room, view);
    note.update(room);
    tools.show(room.id, (inner) => {
      const context = new RoomContext(live, room.id);
      const scope = new Scope(context);
      scope.add(() => context.close());
      withCatalog(scope, (ready, catalog) => mountTools(ready, inner, catalog, shell));
      return () => scope.close();
    });
  });
  return together(stop, tools.close);
}

/** @param {Scope} scope @param {HTMLElement} element @param {Catalog} catalog @param {Shell} shell */
function mountTools(scope, element, catalog, shell) {
  const { context } = scope;
  const body = div("stack");
  const tools = switcher(scope, {
    Build: (inner) => mountBuild(inner, body, catalog, true),
    Freeze: (inner) => mountFreeze(inner, body),
    Train: (inner) => mountTrain(inner, body, catalog),
    Snapshots: (inner) => mountSnapshots(inner, body),
    Files(inner) {
      inner.on(["layout"], () => shell.showForms({ room: context.room, imported_as: context.layout?.imported_as }));
      inner.add(() => shell.showForms(null));
      mountUpload(inner, body, catalog);
    },
    Challenges: (inner) => mountChallenges(inner, body),
  });
  scope.show(element, div("stack", tools, body));
}
