/** A large network's photo goes to the service again whenever the weights change, so it is first made small. */

const SIDE = 256; // the shorter one
const QUALITY = 0.85;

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
