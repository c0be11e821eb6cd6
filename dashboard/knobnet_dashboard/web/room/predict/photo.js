/** A large network's photo is made small and sent once. Further questions about it give only its name. */

/** @import {Live} from "../../live.js" */
/** @import {Commands} from "../../types.js" */

const SIDE = 256; // the shorter one
const QUALITY = 0.85;

/** @type {WeakMap<Blob, string>} */
const names = new WeakMap();

/**
 * @template {"PredictRoom" | "LookInside" | "ExplainPixel"} Op
 * @param {Live} live
 * @param {Op} op
 * @param {Commands[Op]["args"]} args
 * @param {Blob | undefined} photo
 * @returns {Promise<Commands[Op]["result"]>}
 */
export async function askAbout(live, op, args, photo) {
  if (!photo) return live.call(op, args);
  const known = names.get(photo);
  const name = known ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
  const named = { ...args, photo: name };
  names.set(photo, name);
  if (!known) return live.call(op, named, photo);
  return live.call(op, named).catch((error) => {
    if (error.kind !== "no photo") throw error;
    return live.call(op, named, photo);
  });
}

/** @param {Blob} photo @returns {Promise<Blob>} as it is, if it is small or only the service can read it */
export async function lightened(photo) {
  const bitmap = await createImageBitmap(photo).catch(() => null);
  const share = bitmap ? SIDE / Math.min(bitmap.width, bitmap.height) : 1;
  if (!bitmap || share >= 1) return photo;
  const canvas = new OffscreenCanvas(Math.round(bitmap.width * share), Math.round(bitmap.height * share));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(pen, { fillStyle: "white", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY });
}
