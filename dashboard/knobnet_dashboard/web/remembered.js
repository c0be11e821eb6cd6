/** A choice that outlasts a reload of this tab. Where the browser refuses storage, it lasts as long as the page. */

/** @param {string} name */
export function remembered(name) {
  const key = `knobnet ${name}`;
  let value = "";
  try {
    value = sessionStorage.getItem(key) ?? "";
  } catch {}
  return {
    get: () => value,
    /** @param {string} newest */
    set(newest) {
      value = newest;
      try {
        sessionStorage.setItem(key, newest);
      } catch {}
    },
  };
}
