// Which of a table's matches count, by the rule of `Table.sets_aside` in `turnlog.tournament_messages`.

/** @import { Attempt, Result, Table } from "./model.js" */

/** @param {Result[]} games */
export function gamesWon(games) {
  return [0, 1].map((seat) => games.filter(({ ranks }) => ranks[seat] < ranks[1 - seat]).length);
}

/**
 * A series' games up to the one that decided it. A correction can leave others after that.
 * @param {Table} table
 */
export function neededGames({ games = [], best_of: most = 1 }) {
  const decider = games.findIndex((_, at) => {
    const [one, other] = gamesWon(games.slice(0, at + 1));
    return Math.abs(one - other) > Math.max(0, most - at - 1);
  });
  return decider < 0 ? games : games.slice(0, decider + 1);
}

/**
 * Whether a ruling called a match off, or took the place of its result.
 * @param {Table} table
 * @param {Attempt} match
 */
export function isSetAside(table, { called_off: calledOff, outcome, game }) {
  const { result } = table;
  if (calledOff) return true;
  if (outcome?.absent.length) return result?.source === "ruling";
  if (!outcome?.ranks.length) return false;
  if (!game) return result !== null && result.source !== "played";
  const games = neededGames(table);
  if (games[game - 1]?.source !== "played") return true;
  if (result?.source !== "ruling") return false;
  // A ruling on another game of the series leaves this one standing.
  return games.every(({ source }) => source === "played") || `${result.games}` !== `${gamesWon(games)}`;
}
