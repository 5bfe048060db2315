// One table: who sits there, how it stands, and what counts.
import { h } from "../../core/dom.js";
import { person } from "../parts.js";
import { addressOf, stateOf, tableTitle } from "./model.js";

/** @typedef {import("./model.js").Table} Table */
/** @typedef {import("./model.js").Cup} Cup */

/** Each state's label, and the colour of its tag. A table that was simply played has none.
 * @type {Record<string, [string, string?]>} */
const LABELS = {
  starting: ["Starting", "lobby"],
  check_in: ["Check-in", "lobby"],
  in_person: ["No result yet", "lobby"],
  live: ["Live", "playing"],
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

/**
 * @param {Table} table
 * @param {Cup} cup
 */
export function tableBox(table, cup) {
  const [state, last] = [stateOf(table, cup), table.matches.at(-1)];
  const [label, colour] = LABELS[state] ?? [];
  const href = last && state !== "starting" && addressOf(cup, last);
  return h(
    "div.table",
    { "data-key": table.number, class: cup.me !== null && table.players.includes(cup.me) && "mine" },
    h(
      href ? "a" : "div",
      { href },
      h("span.spread.faint", h("span", tableTitle(table)), label && h("span.tag", { class: colour }, label)),
      table.players.map((player, seat) => seatLine(table, player, seat, cup)),
    ),
    state === "aborted" && h("p.faint", "It waits for a ruling."),
    setAside(table, cup),
    earlierMatches(table, cup),
  );
}

/**
 * @param {Table} table
 * @param {string} player
 * @param {number} seat
 * @param {Cup} cup
 */
function seatLine({ result, advancing, forfeited, matches }, player, seat, cup) {
  const gone = (result?.forfeited ?? forfeited).includes(player);
  const alone = result?.ranks.filter((rank) => rank === 1).length === 1;
  const won = advancing.length ? advancing.includes(player) : alone && result.ranks[seat] === 1 && !gone;
  const absent = matches.some(({ outcome, called_off }) => !called_off && outcome?.absent.includes(player));
  const awaited = !result && cup.live.get(matches.at(-1)?.match_id ?? "")?.awaiting.includes(player);
  const note = gone ? (absent ? "absent" : "forfeited") : awaited && "awaited";
  return person(cup.nameOf(player), won, note && h("small.faint", note), h("b", result?.scores[seat]));
}

/**
 * The match's own page still tells how it was played, so the table says that this does not count.
 * @param {Table} table
 * @param {Cup} cup
 */
function setAside({ result, matches, best_of: series }, { nameOf }) {
  if (series) return null;
  const last = matches.at(-1);
  if (!result || result.source === "played" || !last?.outcome?.ranks.length || last.outcome.absent.length) return null;
  const { ranks, scores } = last.outcome;
  const first = last.players.filter((_, seat) => ranks[seat] === 1);
  const ending = first.length === 1 ? [h("bdi", nameOf(first[0])), " won"] : "a draw";
  return h("p.faint", "A ruling replaced the played result: ", ending, `, ${scores.join(" to ")}.`);
}

/**
 * @param {Table} table
 * @param {Cup} cup
 */
function earlierMatches({ players, matches }, cup) {
  return matches.slice(0, -1).map((match, at) => {
    const { called_off, outcome } = match;
    // In the table's order, whoever started that match.
    const scores = players.flatMap((player) => outcome?.scores[match.players.indexOf(player)] ?? []);
    const played = outcome?.ranks.length && !outcome.absent.length;
    const fate = called_off ? "set aside" : played ? scores.join(" to ") : "not played";
    return h("p", h("a.earlier", { href: addressOf(cup, match) }, `Match ${at + 1}: ${fate}`));
  });
}
