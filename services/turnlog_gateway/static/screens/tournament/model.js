// A tournament's view, as `turnlog.tournament_messages` describes it, and what follows from it.
import { isOver } from "../../core/views.js";

/**
 * @typedef {{player: string, name: string, withdrawn: boolean}} Entrant
 * @typedef {{reason: string, ranks: number[], scores: number[], absent: string[]}} Outcome
 * @typedef {{match_id: string, players: string[], called_off: boolean, outcome: Outcome | null}} Attempt
 * @typedef {{source: string, ranks: number[], scores: number[], forfeited: string[]}} Result
 * @typedef {{number: number, match_id: string, players: string[], matches: Attempt[], forfeited: string[],
 *   result: Result | null, advancing: string[], third_place: boolean, best_of?: number}} Table
 * @typedef {{number: number, stage: string, title: string, tables: Table[]}} Round
 * @typedef {Entrant & {rank: number, points: number, tie_breaks: number[], wins: number, draws: number,
 *   losses: number, byes: number}} Standing
 * @typedef {{kind: string, match_ids: string[], detail: string, reason: string}} Ruling
 * @typedef {{game: string, title: string, format: string, cut: number | null, tie_breaks: string[] | null,
 *   options: Record<string, unknown>, clock: import("../words.js").TimeControl | null, check_in: number | null,
 *   open: boolean, in_person: boolean}} Settings
 * @typedef {{settings: Settings, entrants: Entrant[], rounds: Round[], standings: Standing[], rulings: Ruling[],
 *   planned_rounds: number | null, bracket_seeds: string[], waiting_for: string | null}} Tournament
 * @typedef {{match_id: string, status: string, awaiting: string[], paused: boolean}} LiveMatch
 */
/**
 * What every part of the page is drawn from.
 * @typedef {Tournament & {view: import("../../core/views.js").View, me: string | null,
 *   live: Map<string, LiveMatch>, nameOf: (player: string) => string}} Cup
 */

/** The gateway tells of no more matches than this. */
const MOST_LIVE = 1000;

/**
 * @param {import("../../core/views.js").View} view
 * @param {LiveMatch[]} live
 * @param {string | null} me
 * @returns {Cup}
 */
export function cupOf(view, live, me) {
  /** @type {Tournament} */
  const tournament = view.table;
  const names = new Map(tournament.entrants.map(({ player, name }) => [player, name]));
  const nameOf = (/** @type {string} */ player) => names.get(player) ?? player;
  return { ...tournament, view, me, live: new Map(live.map((match) => [match.match_id, match])), nameOf };
}

/**
 * Where a table stands. One with a result is named by that result's source.
 * @param {Table} table
 * @param {Cup} cup
 */
export function stateOf({ players, matches, result }, { view, live, settings }) {
  const last = matches.at(-1);
  if (!players.length) return "empty";
  if (result) return result.source;
  if (last?.called_off || isOver(view)) return "called_off";
  if (!last) return settings.in_person ? "in_person" : "starting";
  const now = live.get(last.match_id);
  if (last.outcome?.reason === "aborted" || now?.status === "aborted") return "aborted";
  if (last.outcome || now?.status === "finished") return "ended";
  if (!now) return live.size < MOST_LIVE ? "starting" : "live";
  if (now.status === "lobby") return "check_in";
  return now.paused ? "paused" : "live";
}

/** @param {Cup} cup */
export function openTables({ rounds }) {
  return rounds.flatMap(({ tables }) => tables.filter((table) => !table.result));
}

/** @param {Table} table */
export function tableTitle({ third_place, number }) {
  return third_place ? "Third place" : `Table ${number}`;
}

/**
 * @param {Cup} cup
 * @param {Attempt} match
 */
export function addressOf({ settings }, { match_id }) {
  return `/matches/${settings.game}/${match_id}`;
}
