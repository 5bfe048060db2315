// A result as a line of one player's list.
import { h } from "../../core/dom.js";
import { person, STATES } from "../parts.js";
import { ago } from "../words.js";
import { signed } from "./answers.js";

/** @import { Result } from "./answers.js" */

/** @type {Record<string, string>} */
const REMARKS = {
  resigned: "By resignation",
  timeout: "On time",
  forfeit: "By forfeit",
  imported: "Not rated: imported",
  fixed_deal: "Not rated: a fixed deal",
  bot: "Not rated: with a bot",
  label: "Not rated",
  alone: "Not rated: played alone",
  set_aside: "A ruling took this result’s place",
};

/**
 * @param {Result} result
 * @param {string} title The game's.
 * @param {string} player
 * @param {number} [change] In their rating.
 */
export function resultRow(result, title, player, change) {
  const { players, names, scores, ranks, winners, set_aside: setAside } = result;
  const href = `/matches/${result.game}/${result.match_id}`;
  const people = players.map((each, seat) =>
    person(names[seat], !setAside && winners.includes(each), ranks.length > 0 && h("b", scores[seat])),
  );
  const remarks = [
    REMARKS[result.reason],
    REMARKS[result.unrated ?? ""],
    change !== undefined && `Rating ${signed(change)}`,
  ].filter(Boolean);
  return h(
    "li",
    { "data-key": href },
    h(
      "a.row",
      { href },
      h("span.what", h("b", title), h("span.faint", `${ago(result.ended_at)} · ${result.match_id}`)),
      h("span.people", people, remarks.length > 0 && h("span.faint.terms", remarks.join(" · "))),
      outcome(result, player),
    ),
  );
}

/**
 * As their record counts it: a shared first place is a draw.
 * @param {Result} result
 * @param {string} player
 */
function outcome({ players, ranks, set_aside: setAside }, player) {
  if (setAside) return h("span.tag.stuck", "Set aside");
  if (!ranks.length) return h("span.tag", STATES.aborted);
  if (ranks[players.indexOf(player)] > 1) return h("span.tag", "Lost");
  return ranks.filter((rank) => rank === 1).length > 1 ? h("span.tag.paused", "Drawn") : h("span.tag.ready", "Won");
}
