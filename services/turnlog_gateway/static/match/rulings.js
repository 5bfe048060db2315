// What a tournament's arbiter has ruled on one of its matches. The match's own log cannot say:
// it never changes once it has ended.
import { pathOf } from "../core/commands.js";
import { h } from "../core/dom.js";
import { get, Refused } from "../core/http.js";
import { watch } from "../core/live.js";
import { coalesced, pause } from "../core/timing.js";
import { isOver } from "../core/views.js";

/** @import { View } from "../core/views.js" */
/** @typedef {{kind: string, match_ids: string[], detail: string, reason: string}} Ruling */
/** @typedef {{match_id: string, matches: {match_id: string}[], result?: {source: string}}} Table */

/** A large tournament's view is large, and changes often. */
const REST_MS = 3000;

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
 * @param {(note: import("../core/dom.js").Child, setAside: boolean) => void} show
 */
export async function followRulings(match, show) {
  const id = tournamentOf(match);
  if (id === null) return;
  const look = async () => {
    /** @type {View} */
    const tournament = await get(pathOf("tournaments", id));
    show(...rulingsOn(match, tournament.table));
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
 * @param {View} match
 * @param {{rounds: {tables: Table[]}[], rulings: Ruling[]}} tournament
 * @returns {[import("../core/dom.js").Child, boolean]}
 */
function rulingsOn({ game, match_id: id, status }, { rounds, rulings }) {
  const table = rounds.flatMap((round) => round.tables).find((each) => each.matches.some((m) => m.match_id === id));
  const own = rulings.filter((ruling) => ruling.match_ids.includes(id));
  if (!own.length) return [null, false];
  // Where others played on after a forfeit, the match's result is the one that counts.
  const overruled = ["ruling", "forfeit"].includes(table?.result?.source ?? "");
  const setAside = status === "finished" && (overruled || own.some((ruling) => ruling.kind !== "forfeit"));
  const next = table?.matches.at(-1)?.match_id ?? id;
  const note = h(
    "div.ruling",
    setAside && h("p", h("b", "This result does not count.")),
    own.map(({ detail, reason }) => h("p", "The arbiter ruled: ", h("bdi", detail), ". Reason: ", h("bdi", reason))),
    next !== id && h("a", { href: `/matches/${game}/${next}` }, "Go to this table's latest match"),
  );
  return [note, setAside];
}
