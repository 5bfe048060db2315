// Ties a tournament's log to the logs of its matches.
import { canonical } from "./canonical.js";

/** @import { LogCheck } from "./log.js" */
/** @import { LogRecord, Problem } from "./types.js" */

export const TOURNAMENTS = "tournaments";

export class BundleCheck {
  /** For each match that was ordered, the head that was reported, if any.
   * @type {Map<string, string | null>} */
  #heads = new Map();
  /** @type {Map<string, unknown>} */
  #keys = new Map();
  #game = "";

  /** @param {LogCheck} tournament */
  constructor(tournament) {
    this.tournament = tournament;
  }

  /** @param {LogRecord} record Of the tournament's own log. */
  add({ events }) {
    for (const { type, settings, match_id, keys, outcome } of events) {
      if (type === "tournament_created") this.#game = settings?.game;
      if (type === "match_ordered") this.#heads.set(match_id, null);
      if (type === "match_ordered" && keys?.some?.(Boolean)) this.#keys.set(match_id, keys);
      if (type === "match_reported") this.#heads.set(outcome?.match_id, outcome?.head);
    }
  }

  /**
   * @param {LogCheck[]} matches
   * @returns {Problem[]} Those that belong to no log.
   */
  finish(matches) {
    const missing = new Set(this.#heads.keys());
    for (const log of matches) {
      const [reported, head] = [this.#heads.get(log.match_id), log.hashes.at(-1)];
      const fail = (/** @type {string} */ why) => log.fail("bundle", null, why);
      if (log.game !== this.#game || !missing.delete(log.match_id)) fail("The tournament did not order this match.");
      if (log.created.imported_from) fail("It was imported, not played.");
      if (log.created.labels?.tournament_commitment !== this.tournament.created.commitment)
        fail("It was made for another tournament.");
      if (canonical(log.created.keys) !== canonical(this.#keys.get(log.match_id)))
        fail("Its seats have other keys than the tournament ordered.");
      if (reported && head && reported !== head) fail("It is not the log that the tournament counted.");
    }
    const message = "It is missing from the bundle.";
    return Array.from(missing, (match_id) => ({ check: "bundle", game: this.#game, match_id, version: null, message }));
  }
}
