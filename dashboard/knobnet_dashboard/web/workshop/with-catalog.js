/** @import {Scope} from "../room/scope.js" */
/** @import {Catalog} from "../types.js" */

/**
 * Build a tool once the room and the lists to choose from have arrived.
 * @param {Scope} scope
 * @param {(scope: Scope, catalog: Catalog) => unknown} build
 */
export function withCatalog(scope, build) {
  const { context } = scope;
  const catalog = () => /** @type {Catalog} */ (context.live.newest("catalog"));
  const arrived = () => context.layout !== null && catalog() !== null;
  const check = scope.rebuild(["layout"], arrived, (ready) => build(ready, catalog()));
  scope.add(context.live.watch("catalog", check));
}
