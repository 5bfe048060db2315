// A tournament's view, as `turnlog.tournament_messages` describes it, and what follows from it.
import { isOver } from "../../core/views.js";

/**
 * @typedef {{player: string, name: string, withdrawn: boolean, group?: string, key?: string}} Entrant
 * @typedef {{reason: string, ranks: number[], scores: number[], absent: string[]}} Outcome
 * @typedef {{match_id: string, players: string[], called_off: boolean, outcome: Outcome | null,
 *   game?: number}} Attempt
 * @typedef {{source: string, ranks: number[], scores: number[], forfeited: string[], games?: number[]}} Result
 * @typedef {{number: number, match_id: string, players: string[], matches: Attempt[], forfeited: string[],
 *   result: Result | null, advancing: string[], third_place: boolean, side?: "winners" | "losers" | "final",
 *   best_of?: number, games?: Result[]}} Table
 * @typedef {{number: number, stage: string, title: string, tables: Table[]}} Round
 * @typedef {Entrant & {rank: number, points: number, tie_breaks: number[], wins: number, draws: number,
 *   losses: number, byes: number, group_rank?: number}} Standing
 * @typedef {{kind: string, match_ids: string[], detail: string, reason: string}} Ruling
 * @typedef {{game: string, title: string, format: string, cut: number | null, tie_breaks: string[] | null,
 *   options: Record<string, unknown>, clock: import("../words.js").TimeControl | null, check_in: number | null,
 *   open: boolean, in_person: boolean, table_size: number, groups?: number, best_of?: number,
 *   best_of_knockout?: number, best_of_final?: number, drawn_series?: string, ends?: number,
 *   unfinished?: string, signed?: boolean}} Settings
 * @typedef {{settings: Settings, entrants: Entrant[], rounds: Round[], standings: Standing[], rulings: Ruling[],
 *   planned_rounds: number | null, bracket_seeds: string[], waiting_for: string | null, entropy?: string,
 *   recut_due?: boolean, time_called?: boolean}} Tournament
 * @typedef {{match_id: string, status: string, awaiting: string[], paused: boolean}} LiveMatch
 */
/**
 * What every part of the page is drawn from.
 * @typedef {Tournament & {view: import("../../core/views.js").View, me: string | null,
 *   live: Map<string, LiveMatch>, nameOf: (player: string) => string,
 *   groupOf: (player: string) => string | undefined}} Cup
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
  const entrants = new Map(tournament.entrants.map((entrant) => [entrant.player, entrant]));
  const nameOf = (/** @type {string} */ player) => entrants.get(player)?.name ?? player;
  const groupOf = (/** @type {string} */ player) => entrants.get(player)?.group;
  const matches = new Map(live.map((match) => [match.match_id, { ...match }]));
  // A match's view has no clock until it starts, so only the rulings tell of a paused check-in.
  for (const { kind, match_ids: ids } of tournament.rulings) {
    if (kind !== "pause" && kind !== "resume") continue;
    for (const match of ids.map((id) => matches.get(id))) {
      if (match?.status === "lobby") match.paused = kind === "pause";
    }
  }
  return { ...tournament, view, me, live: matches, nameOf, groupOf };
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
  if (!now) return live.size < MOST_LIVE ? "starting" : "open";
  if (now.paused) return "paused";
  return now.status === "lobby" ? "check_in" : "live";
}

/**
 * Whether all rounds are open at once.
 * @param {Cup} cup
 */
export function inLeague({ settings, bracket_seeds: seeds }) {
  return settings.format === "league" && !seeds.length;
}

/** @param {Cup} cup */
export function openRounds(cup) {
  return inLeague(cup) ? cup.rounds : cup.rounds.slice(-1);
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
