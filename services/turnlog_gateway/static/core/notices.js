// The banner at the top of every screen.
import { h, update } from "./dom.js";

/** @type {Map<unknown, string>} */
const notices = new Map();

/**
 * Shows a sentence until the same `cause` takes it back with null.
 * @param {unknown} cause
 * @param {string | null} sentence
 */
export function notify(cause, sentence) {
  if (sentence) notices.set(cause, sentence);
  else notices.delete(cause);
  const banner = /** @type {HTMLElement} */ (document.getElementById("trouble"));
  const lines = [...new Set(notices.values())].map((each) => h("p", each));
  update(banner, lines).hidden = !lines.length;
}
