/** The room page's Build panel. */

import { mountBuild } from "./build.js";
import { withCatalog } from "./with-catalog.js";

/** @import {Scope} from "../room/scope.js" */

/** @param {Scope} scope @param {HTMLElement} element */
export function mount(scope, element) {
  withCatalog(scope, (inner, catalog) => mountBuild(inner, element, catalog));
}
