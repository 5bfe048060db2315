// Public keys, as people paste and save them.
import { isKey } from "./crypto.js";
import { Unreadable } from "./reading.js";

/**
 * One or more, apart by spaces, commas or lines. `#` starts a comment.
 * @param {string} text
 */
export function keysIn(text) {
  const keys =
    text
      .toLowerCase()
      .replace(/#.*/g, "")
      .match(/[^\s,]+/g) ?? [];
  if (!keys.length || !keys.every(isKey)) throw new Unreadable("A public key is 64 hex digits.");
  return keys;
}

/**
 * @param {string[]} pairs Each is `NAME=KEY`. A name may come again, and may hold `=` itself.
 * @param {(text: string) => string[] | Promise<string[]>} read Turns a KEY into keys.
 */
export async function playersIn(pairs, read = keysIn) {
  /** @type {Map<string, string[]>} */
  const players = new Map();
  for (const pair of pairs) {
    const [, name, key] = /^(.+)=([^=]*)$/.exec(pair) ?? [];
    if (!name) throw new Unreadable("A player's key is given as NAME=KEY.");
    players.set(name.trim(), [...(players.get(name.trim()) ?? []), ...(await read(key))]);
  }
  return Object.fromEntries(players);
}
