// What a tournament's arbiter has ruled on one of its matches. The match's own log cannot say:
// it never changes once it has ended.
import { pathOf } from "../core/commands.js";
import { h } from "../core/dom.js";
import { get, Refused } from "../core/http.js";
import { watch } from "../core/live.js";
import { coalesced, pause } from "../core/timing.js";
import { isOver } from "../core/views.js";
import { isSetAside } from "../screens/tournament/counting.js";

/** @import { Child } from "../core/dom.js" */
/** @import { View } from "../core/views.js" */
/** @import { Tournament } from "../screens/tournament/model.js" */

/** A large tournament's view is large, and changes often. */
const REST_MS = 3000;
const ON_CLOCKS = ["pause", "resume", "add_time"];

/**
 * Anyone may set a label, but only a tournament makes an id that starts so.
 * @param {View} view
 */
export function tournamentOf({ match_id, labels }) {
  return (match_id.startsWith("t.") && labels?.tournament) || null;
}

/**
 * Calls back now, and whenever the tournament moves on.
 * @param {View} match One that has ended.
 * @param {string | null} me
 * @param {(note: Child, setAside: boolean, next?: Child) => void} show
 */
export async function followRulings(match, me, show) {
  const id = tournamentOf(match);
  if (id === null) return;
  const look = async () => {
    /** @type {View} */
    const tournament = await get(pathOf("tournaments", id));
    show(...rulingsOn(match, tournament.table), nextMatch(match, me, tournament.table));
    return tournament;
  };
  try {
    const first = await look();
    const again = coalesced(() => look().then(() => pause(REST_MS)));
    if (!isOver(first)) watch("tournaments", id, first.version, again);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    show(
      h("p.ruling", `Any ruling on this match is unknown, since its tournament cannot be read: ${error.message}`),
      false,
    );
  }
}

/**
 * Its check-in runs while a player still looks at the last. A league's can wait, but for the same series.
 * @param {View} match
 * @param {string | null} me
 * @param {Tournament} tournament
 */
function nextMatch({ game, match_id: id, players }, me, { rounds, settings }) {
  if (me === null || !players.includes(me)) return null;
  const next = rounds
    .flatMap(({ stage, tables }) =>
      settings.format === "league" && stage !== "knockout"
        ? tables.filter(({ matches }) => matches.some((each) => each.match_id === id))
        : tables,
    )
    .flatMap(({ matches, forfeited }) => (forfeited.includes(me) ? [] : matches))
    .find((each) => !each.outcome && !each.called_off && each.match_id !== id && each.players.includes(me));
  return next && h("a.button.primary", { href: `/matches/${game}/${next.match_id}` }, "Go to your next match");
}

/**
 * @param {View} match
 * @param {Tournament} tournament
 * @returns {[Child, boolean]}
 */
function rulingsOn({ game, match_id: id, status }, { rounds, rulings }) {
  const table = rounds.flatMap((round) => round.tables).find((each) => each.matches.some((m) => m.match_id === id));
  const match = table?.matches.find((each) => each.match_id === id);
  if (!table || !match) return [null, false];
  const replaced = isSetAside(table, match);
  // A ruling on a whole series names only its latest game.
  const ids = replaced && match.game ? table.matches.map((each) => each.match_id) : [id];
  // Those on clocks stand among the moves.
  const own = rulings.filter(
    ({ kind, match_ids }) => !ON_CLOCKS.includes(kind) && ids.some((each) => match_ids.includes(each)),
  );
  const setAside = status === "finished" && replaced;
  const next = table.matches.at(-1) ?? match;
  const onward =
    next !== match &&
    h(
      "a",
      { href: `/matches/${game}/${next.match_id}` },
      next.game ? `Go to game ${next.game}` : "Go to this table's latest match",
    );
  const lines = [
    setAside && h("p", h("b", "This result does not count.")),
    ...own.map(({ detail, reason }) => h("p", "The arbiter ruled: ", h("bdi", detail), ". Reason: ", h("bdi", reason))),
  ].filter(Boolean);
  const series = match.game && h("p.series", `Game ${match.game} of a best of ${table.best_of}. `, onward);
  return [[lines.length > 0 && h("div.ruling", lines, !series && onward), series], setAside];
}
