/** A page that outlives an upgrade must not go on with the old version's code. */

/** @import {Live} from "./live.js" */

/**
 * Each time the dashboard is back, reload if it no longer serves this version.
 * @param {Live} live
 */
export function reloadAfterUpgrade(live) {
  let wasLost = false;
  live.onStatus(async ({ link }) => {
    const back = wasLost && link !== "lost";
    wasLost = link === "lost";
    if (!back) return;
    const answer = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => null);
    if (answer?.status === 404) location.reload();
  });
}
