// Display names. Views and logs hold ids, and the gateway sends names beside them.

/** @typedef {Record<string, string>} Names By player id. Anyone else is shown by their id. */

/**
 * @param {Names | undefined} names
 * @param {string} player
 */
export function nameIn(names, player) {
  return names && Object.hasOwn(names, player) ? names[player] : player;
}

/**
 * The referee knows only ids, and so do its refusals. An id with no colon may be any word.
 * @param {Names | undefined} names
 * @param {string} text
 */
export function withNames(names, text) {
  return text.replace(/\b\w+:[\w-]+/g, (player) => nameIn(names, player));
}
