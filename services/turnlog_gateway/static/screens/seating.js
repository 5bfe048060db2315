// Seeks and rematches: the server finds the lobby. The browser opens and joins it, so as to sign both.
import { join, pathOf, randomHex, send } from "../core/commands.js";
import { request } from "../core/http.js";
import { pause } from "../core/timing.js";
import { refused } from "./parts.js";

const TRIES = 20;
const OVERTAKEN = ["match_full", "match_started", "match_over", "out_of_time"];

/**
 * Goes to the match, or throws `Refused`.
 * @param {string} game
 * @param {{seats: number, options: object, clock: object | null}} terms
 * @param {string} me
 */
export function seek(game, terms, me) {
  return sitDown(`/v1/${encodeURIComponent(game)}/seeks`, terms, me);
}

/**
 * Likewise. It accepts the rematch, if another player has asked for it.
 * @param {import("../core/views.js").View} old
 * @param {string} me
 */
export function rematch(old, me) {
  return sitDown(`${pathOf(old.game, old.match_id)}/rematch`, {}, me);
}

/**
 * @param {string} path
 * @param {object} terms
 * @param {string} me
 */
async function sitDown(path, terms, me) {
  for (let tries = 1; ; tries++) {
    const view = await lobbyAt(path, terms);
    try {
      if (!view.players.includes(me) || view.awaiting?.includes(me)) await join(view.game, view.match_id);
    } catch (error) {
      const { code } = refused(error);
      if (OVERTAKEN.includes(code) && tries < TRIES) {
        await pause(100 * tries * Math.random());
        continue;
      }
      if (code !== "already_joined") throw error;
    }
    return location.assign(`/matches/${view.game}/${view.match_id}`);
  }
}

/**
 * @param {string} path
 * @param {object} terms
 * @returns {Promise<import("../core/views.js").View>}
 */
async function lobbyAt(path, terms) {
  const body = { ...terms, id: randomHex(), create: false, join: false };
  for (;;) {
    const found = await request(path, { body });
    if (found.command?.type !== "create") return found;
    await send(found.game, found.match_id, found.command, { label: "New match" }).catch((error) => {
      if (refused(error).code !== "match_exists") throw error;
    });
  }
}
