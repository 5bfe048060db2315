// What kind of tournament it is, and what it is waiting for.
import { h, name } from "../../core/dom.js";
import { isOver } from "../../core/views.js";
import { settingsInWords } from "../games.js";
import { stateTag } from "../parts.js";
import { clockInWords, counted, duration } from "../words.js";
import { inLeague, openTables, stateOf } from "./model.js";

/** @typedef {import("./model.js").Cup} Cup */

/** @type {Record<string, string>} */
const WAITING = {
  start: "Waiting for the organiser to start it.",
  pairing: "Waiting for the next round to be paired.",
  next_round: "Waiting for the organiser to call the next round.",
  close: "All is played. Waiting for the organiser to close it.",
  matches: "Closing: waiting for the matches that were called off to end.",
};
const RECUT_DUE = " A correction has changed who qualifies: unless a knockout move was played, a new cut follows.";
/** @type {Record<string, string>} */
const LEVEL_SERIES = { score: "a level series goes by total score", extra_game: "a level series plays on" };
/** @type {Record<string, string>} */
const HELD_UP = { check_in: "at check-in", paused: "paused", aborted: "aborted, in need of a ruling" };

/**
 * @param {Cup} cup
 * @param {import("../games.js").Game | undefined} game
 */
export function heading(cup, game) {
  const { settings } = cup;
  return [
    title(cup),
    h("p.faint", facts(cup, game).filter(Boolean).join(" · ")),
    h("p.faint", "Each match: ", terms(cup, game).filter(Boolean).join(" · ")),
    settings.signed &&
      h("p.faint", "Signed: each player’s own key must sign their commands. Only a ruling replaces one."),
    settings.ends && h("p.faint", leagueEnd(settings.ends, cup)),
    cup.entropy && h("p.faint", "The lots were drawn with “", h("bdi", cup.entropy), "”."),
    h("p.progress", { role: "status" }, progress(cup), cup.recut_due && RECUT_DUE),
  ];
}

/** @param {Cup} cup */
export function title({ view, settings }) {
  return h("header.title", h("h1", h("bdi", settings.title || view.match_id)), stateTag(view.status));
}

/**
 * @param {Cup} cup
 * @param {import("../games.js").Game | undefined} game
 */
function facts({ settings, entrants, planned_rounds: rounds }, game) {
  const { format, cut, groups } = settings;
  return [
    game?.title ?? settings.game,
    format[0].toUpperCase() + format.slice(1).replaceAll("_", " "),
    rounds && counted(rounds, "round"),
    groups && counted(groups, "group"),
    cut && `top ${cut}`,
    settings.best_of && `best of ${settings.best_of}`,
    settings.best_of_knockout && `knockout best of ${settings.best_of_knockout}`,
    settings.best_of_final && `final best of ${settings.best_of_final}`,
    LEVEL_SERIES[settings.drawn_series ?? ""],
    counted(entrants.length, "entrant"),
  ];
}

/**
 * @param {Cup} cup
 * @param {import("../games.js").Game | undefined} game
 */
function terms(cup, game) {
  const { settings } = cup;
  const { clock, check_in: checkIn, options } = settings;
  const online = [
    clockInWords(clock),
    checkIn && (inLeague(cup) ? "starts when both have checked in" : `${duration(checkIn)} to check in`),
  ];
  return [
    ...(settings.in_person ? ["Played in person"] : online),
    ...settingsInWords(game, options).map((pair) => pair.join(": ")),
  ];
}

/**
 * @param {number} ends
 * @param {Cup} cup
 */
function leagueEnd(ends, cup) {
  const when = new Date(ends).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  if (cup.time_called) return `The league ended on ${when}.`;
  if (isOver(cup.view) || !inLeague(cup)) return `The league was to end on ${when}.`;
  const absent = cup.settings.in_person || !cup.settings.check_in ? "" : "who has not checked in forfeits, and ";
  const rest = cup.settings.unfinished === "forfeit" ? "a forfeit by both" : "a draw";
  return `Play in any order until ${when}. Then ${absent}an unfinished game counts as ${rest}.`;
}

/** @param {Cup} cup */
function progress(cup) {
  const { view, waiting_for: waiting, rulings, nameOf } = cup;
  if (waiting === "results") return awaitedResults(cup);
  if (waiting) return WAITING[waiting] ?? `Waiting for: ${waiting.replaceAll("_", " ")}.`;
  const early = rulings.findLast(({ kind }) => kind === "abort" || kind === "close");
  const winners = view.winners.map((player) => name(nameOf(player)));
  return [
    winners.length > 0 && h("span.champion", "Won by ", winners),
    early && [early.kind === "abort" ? "Called off: " : "Closed early: ", h("bdi", early.reason)],
  ];
}

/** @param {Cup} cup */
function awaitedResults(cup) {
  const states = openTables(cup).map((table) => stateOf(table, cup));
  const causes = Object.entries(HELD_UP).flatMap(([state, words]) => {
    const count = states.filter((each) => each === state).length;
    return count ? [`${count} ${words}`] : [];
  });
  const results = counted(states.length, "result");
  if (cup.settings.in_person) return `Waiting for the organiser to enter ${results}.`;
  return `Waiting for ${results}${causes.length ? `: ${causes.join("; ")}` : ""}.`;
}
