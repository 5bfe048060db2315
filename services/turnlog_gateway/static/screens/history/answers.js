// What history answers with, as `turnlog.history` describes it, and how the screens ask it.
import { h } from "../../core/dom.js";
import { once } from "../../core/http.js";
import { notify } from "../../core/notices.js";
import { coalesced } from "../../core/timing.js";
import { poll, refused } from "../parts.js";

/**
 * @typedef {{game: string, match_id: string, players: string[], names: string[], scores: number[], ranks: number[],
 *   winners: string[], reason: string, ended_at: number, unrated: string | null, set_aside: boolean}} Result
 * @typedef {{rank: number, player: string, name: string, rating: number, played: number,
 *   provisional: boolean}} RatedPlayer
 * @typedef {{played: number, won: number, drawn: number, lost: number, rating: number | null,
 *   provisional: boolean}} GameRecord
 * @typedef {{player: string, name: string, games: Record<string, GameRecord>}} PlayerRecord
 * @typedef {{match_id: string, ended_at: number, rating: number, change: number, played: number,
 *   provisional: boolean}} RatingPoint
 */

export const PROVISIONAL = "A rating is provisional (?) before the tenth rated match.";

/**
 * One try, since `keepLoading` tries again, and says why. Ask one thing at a time: the gateway
 * answers so anyway, and questions would pile up there while the database hangs.
 * @param {string} path
 * @param {Record<string, unknown>} query
 */
export function ask(path, query) {
  return once(path, { query });
}

/**
 * Loads now and then. While history is down, what is in sight stays, under a banner with the cause.
 * @param {() => Promise<unknown>} load
 */
export async function keepLoading(load) {
  const attempt = coalesced(async () => {
    try {
      await load();
      notify("history", null);
    } catch (error) {
      const { passing, message } = refused(error);
      if (!passing) throw error;
      notify("history", `${message} Trying again…`);
    }
  });
  await attempt();
  poll(attempt);
}

/** @param {number} rating */
export function figure(rating) {
  return rating.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 }).replace("-", "−");
}

/** @param {number} change */
export function signed(change) {
  return `${change < 0 ? "" : "+"}${figure(change)}`;
}

/** @param {{rating: number | null, provisional: boolean}} rated */
export function ratingOf({ rating, provisional }) {
  if (rating === null) return h("span.faint", "Unrated");
  const mark = provisional && [h("span", { "aria-hidden": "true" }, "?"), h("span.unseen", " provisional")];
  return h("span.rating", h("b", figure(rating)), h("span.mark", mark));
}
