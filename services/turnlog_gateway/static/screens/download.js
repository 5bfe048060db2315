// Saves a file from the gateway. A plain link would save a refusal as the file, or fail without a word.
import { h } from "../core/dom.js";
import { open, Refused } from "../core/http.js";

/** A large file may wait its turn, and is then put together before its first byte. */
const SILENCE_MS = 60_000;

/**
 * Throws `Refused`, and then has saved nothing.
 * @param {string} path
 * @param {string} filename
 */
export async function download(path, filename) {
  const response = await open(path, {}, SILENCE_MS);
  const file = await response.blob().catch(() => {
    throw new Refused(0, { message: "The connection was lost before the end of the file." });
  });
  save(file, filename);
}

/**
 * @param {Blob} file
 * @param {string} filename
 */
export function save(file, filename) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), SILENCE_MS);
}
