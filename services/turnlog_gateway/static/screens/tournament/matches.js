// What became of each of a table's matches: the games of a series, and what a ruling replaced.
import { h } from "../../core/dom.js";
import { isSetAside, neededGames } from "./counting.js";
import { addressOf, stateOf } from "./model.js";

/** @import { Attempt, Cup, Table } from "./model.js" */

/**
 * @param {Table} table
 * @param {Cup} cup
 */
export function matchLines(table, cup) {
  return table.best_of ? games(table, cup) : [replacedResult(table, cup), earlierMatches(table, cup)];
}

/**
 * The match's own page still tells how it was played, so the table says that this does not count.
 * @param {Table} table
 * @param {Cup} cup
 */
function replacedResult(table, cup) {
  const last = table.matches.at(-1);
  if (!table.result || !last?.outcome?.ranks.length || last.outcome.absent.length || !isSetAside(table, last))
    return null;
  return h("p.faint", "A ruling replaced the played result: ", inWords(last.players, last.outcome, table, cup), ".");
}

/**
 * @param {Table} table
 * @param {Cup} cup
 */
function earlierMatches(table, cup) {
  return table.matches.slice(0, -1).map((match, at) => matchLine(`Match ${at + 1}`, table, match, cup));
}

/**
 * Each match of a series, and each game whose result the arbiter gave.
 * @param {Table} table
 * @param {Cup} cup
 */
function games(table, cup) {
  const played = table.matches.map((match) => ({
    game: match.game ?? 0,
    line: matchLine(`Game ${match.game}`, table, match, cup),
  }));
  const ruled = neededGames(table).flatMap((result, at) => {
    const line = h(
      "p",
      `Game ${at + 1}: `,
      inWords(table.players, result, table, cup),
      !cup.settings.in_person && ", by ruling",
    );
    return result.source === "ruling" ? [{ game: at + 1, line }] : [];
  });
  return [...played, ...ruled].sort((one, other) => one.game - other.game).map(({ line }) => line);
}

/**
 * @param {string} title
 * @param {Table} table
 * @param {Attempt} match
 * @param {Cup} cup
 */
function matchLine(title, table, match, cup) {
  const href = (match.outcome || stateOf(table, cup) !== "starting") && addressOf(cup, match);
  return h("p", h(href ? "a.earlier" : "span", { href }, `${title}: `, fate(table, match, cup)));
}

/**
 * @param {Table} table
 * @param {Attempt} match
 * @param {Cup} cup
 */
function fate(table, match, cup) {
  const { outcome, players } = match;
  if (isSetAside(table, match)) return "set aside";
  if (!outcome) return "to be played";
  if (outcome.absent.length) return "not played";
  return outcome.ranks.length ? inWords(players, outcome, table, cup) : "not finished";
}

/**
 * A game's winner, who may have the lower score, and the scores in the table's order.
 * @param {string[]} seats The order of `ranks` and `scores`.
 * @param {{ranks: number[], scores: number[]}} result
 * @param {Table} table
 * @param {Cup} cup
 */
function inWords(seats, { ranks, scores }, { players }, { nameOf }) {
  const first = seats.filter((_, seat) => ranks[seat] === 1);
  const figures = players.flatMap((player) => scores[seats.indexOf(player)] ?? []);
  const ending = first.length === 1 ? [h("bdi", nameOf(first[0])), " won"] : "a draw";
  return [ending, figures.length > 0 && `, ${figures.join(" to ")}`];
}
