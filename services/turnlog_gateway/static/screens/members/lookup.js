// Finds whom a person means by what they typed.
import { get } from "../../core/http.js";
import { nameIn } from "../../core/names.js";
import { refused } from "../parts.js";

/**
 * The member with that id or display name. Any other text is taken for an id.
 * @param {string} text
 */
export async function playerCalled(text) {
  /** @type {import("../../core/names.js").Names} */
  const names = await get("/v1/names", { query: { player: text, name: text } }).catch((error) => refused(error) && {});
  const player = Object.hasOwn(names, text) ? text : (Object.keys(names)[0] ?? text);
  return { player, name: nameIn(names, player) };
}
