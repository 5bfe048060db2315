// What a match's page shows until the match starts.
import { join, send } from "../core/commands.js";
import { h } from "../core/dom.js";

/**
 * It is drawn with `update`, for visitors too, whenever the lobby changes.
 * @param {import("../core/views.js").View} view
 * @param {string | null} me
 * @param {(sending: () => Promise<unknown>) => unknown} attempt Sends one command at a time, and shows a refusal.
 * @returns {import("../core/dom.js").Child}
 */
export function lobby(view, me, attempt) {
  const { game, match_id: matchId, players, seats = 0 } = view;
  if (me === null) return null;
  /** @param {string} label */
  const take = (label) => h("button.primary", { onclick: () => attempt(() => join(game, matchId)) }, label);
  if (view.awaiting?.includes(me)) return take("Check in");
  if (!players.includes(me)) return players.length < seats && take("Take a seat");
  return h("button", { onclick: () => attempt(() => send(game, matchId, { type: "leave" })) }, "Leave");
}
