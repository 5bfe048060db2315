// A match or a tournament as a line of a list.
import { h } from "../../core/dom.js";
import { nameIn } from "../../core/names.js";
import { unusualOptions } from "../games.js";
import { person, stateTag } from "../parts.js";
import { ago, clockInWords, counted, timeLeft } from "../words.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/**
 * @typedef {Omit<import("../../core/views.js").View, "table"> &
 *   {seats: number, awaiting: string[], created_at: number, title?: string, paused?: boolean,
 *    names?: import("../../core/names.js").Names}} Summary
 */

/**
 * What a match waits for that player to do, if anything.
 * @param {Summary} match
 * @param {string | null} me
 */
export function dueOf(match, me) {
  if (me === null || match.paused) return null;
  if (match.status === "lobby") return match.awaiting.includes(me) ? "Check in" : null;
  return match.status === "playing" && match.to_move === me ? "Your move" : null;
}

/**
 * @param {Summary} match
 * @param {import("../games.js").Game} game
 * @param {string | null} me
 */
export function matchRow(match, game, me) {
  const waiting = match.status === "lobby";
  const free = waiting ? match.seats - match.players.length : 0;
  // A ruling may have overturned a tournament's match, and only the tournament would know.
  const winners = match.match_id.startsWith("t.") ? [] : match.winners;
  const people = match.players.map((player, seat) =>
    person(nameIn(match.names, player), winners.includes(player), !waiting && h("b", match.scores[seat])),
  );
  const due = dueOf(match, me);
  const state = match.paused ? h("span.tag.paused", "Paused") : stateTag(match.status);
  const seats = free > 0 && h("span.faint", counted(free, "open seat"));
  return row(
    match,
    `/matches/${match.game}/${match.match_id}`,
    game.title,
    [people, seats, terms(match, game)],
    due ? h("span.tag.due", due) : state,
  );
}

/**
 * @param {Summary} match
 * @param {import("../games.js").Game} game
 */
function terms({ status, options = {}, time_control: clock, deadline }, game) {
  const left = deadline && `${timeLeft(deadline)} left to ${status === "lobby" ? "join" : "move"}`;
  const parts = [clock && clockInWords(clock), ...unusualOptions(game, options), left].filter(Boolean);
  return parts.length > 0 && h("span.faint.terms", parts.join(" · "));
}

/** @param {Summary} entry */
export function tournamentRow(entry) {
  const winners = entry.winners.slice(0, 3).map((player) => person(nameIn(entry.names, player), true));
  const people = [winners, h("span.faint", counted(entry.players.length, "entrant"))];
  return row(entry, `/tournaments/${entry.match_id}`, entry.title ?? entry.match_id, people, stateTag(entry.status));
}

/**
 * @param {Summary} entry
 * @param {string} href
 * @param {string} title
 * @param {Child} people
 * @param {Child} tag
 */
function row(entry, href, title, people, tag) {
  const what = h(
    "span.what",
    h("b", { dir: "auto" }, title),
    h("span.faint", `${ago(entry.created_at)} · ${entry.match_id}`),
  );
  return h("li", { "data-key": href }, h("a.row", { href }, what, h("span.people", people), tag));
}
