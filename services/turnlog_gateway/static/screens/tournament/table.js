// One table: who sits there, how it stands, and what counts.
import { h } from "../../core/dom.js";
import { person } from "../parts.js";
import { gamesWon } from "./counting.js";
import { matchLines } from "./matches.js";
import { addressOf, stateOf, tableTitle } from "./model.js";

/** @import { Cup, Table } from "./model.js" */

/** Each state's label, and the colour of its tag. A table that was simply played has none.
 * @type {Record<string, [string, string?]>} */
const LABELS = {
  starting: ["Starting", "lobby"],
  check_in: ["Check-in", "lobby"],
  in_person: ["No result yet", "lobby"],
  live: ["Live", "playing"],
  open: ["Open"],
  paused: ["Paused", "paused"],
  ended: ["Ended"],
  aborted: ["Aborted", "stuck"],
  called_off: ["Called off"],
  empty: ["Empty"],
  bye: ["Bye"],
  forfeit: ["Forfeit"],
  ruling: ["By ruling"],
  unfinished: ["Unfinished"],
};

/** @param {string} state */
export function tableTag(state) {
  const [label, colour] = LABELS[state] ?? [];
  return label && h("span.tag", { class: colour }, label);
}

/**
 * @param {Table} table
 * @param {Cup} cup
 * @param {string} [group]
 */
export function tableBox(table, cup, group) {
  const [state, last] = [stateOf(table, cup), table.matches.at(-1)];
  const href = last && state !== "starting" && addressOf(cup, last);
  const series = table.best_of && table.players.length > 1 && `best of ${table.best_of}`;
  const title = [tableTitle(table), group && `group ${group}`, series].filter(Boolean).join(", ");
  return h(
    "div.table",
    { "data-key": table.number, class: cup.me !== null && table.players.includes(cup.me) && "mine" },
    h(
      href ? "a" : "div",
      { href },
      h("span.spread.faint", h("span", title), tableTag(state)),
      table.players.map((player, seat) => seatLine(table, player, seat, cup)),
    ),
    state === "aborted" && h("p.faint", "It waits for a ruling."),
    tieNote(table, cup),
    matchLines(table, cup),
  );
}

/**
 * @param {Table} table
 * @param {string} player
 * @param {number} seat
 * @param {Cup} cup
 */
function seatLine(table, player, seat, cup) {
  const { result, advancing, forfeited, matches, players } = table;
  const gone = (result?.forfeited ?? forfeited).includes(player);
  const alone = result?.ranks.filter((rank) => rank === 1).length === 1;
  const won = advancing.length ? advancing.includes(player) : alone && result.ranks[seat] === 1 && !gone;
  const absent = matches.some(({ outcome, called_off }) => !called_off && outcome?.absent.includes(player));
  const awaited = !result && cup.live.get(matches.at(-1)?.match_id ?? "")?.awaiting.includes(player);
  const note = gone ? (absent ? "absent" : "forfeited") : awaited && "awaited";
  const figures = table.games && players.length > 1 ? (result?.games ?? gamesWon(table.games)) : result?.scores;
  return person(cup.nameOf(player), won, note && h("small.faint", note), h("b", figures?.[seat]));
}

/**
 * Why one of two who are level is marked as the winner.
 * @param {Table} table
 * @param {Cup} cup
 */
function tieNote({ result, players, advancing, games }, { nameOf }) {
  if (!result || result.forfeited.length || players.length !== 2) return null;
  const [one, other] = result.ranks;
  if (one === other)
    return advancing.length > 0 && h("p.faint", "The tie goes to ", h("bdi", nameOf(advancing[0])), ".");
  const level = games && result.games?.[0] === result.games?.[1] && result.scores.length > 0;
  return level && h("p.faint", `Decided by total score: ${result.scores.join(" to ")}.`);
}
