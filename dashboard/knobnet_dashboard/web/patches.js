/** A view from the one before it. The service's patches.py describes the format. */

/**
 * What has not changed stays the same object, and the old view is left as it was.
 * @param {any} old
 * @param {any} patch
 * @returns {any}
 */
export function patched(old, patch) {
  if (Array.isArray(patch)) return patch[0];
  const copy = Array.isArray(old) ? [...old] : { ...old };
  for (const [key, inner] of Object.entries(patch)) copy[key] = patched(old[key], inner);
  return copy;
}
