// The standings, or until the start the entrants.
import { card, h } from "../../core/dom.js";
import { person, playerLink, sheet } from "../parts.js";

/** @typedef {import("./model.js").Cup} Cup */

/** @type {Record<string, string>} */
const TIE_BREAKS = {
  buchholz: "Buchholz",
  buchholz_cut: "Buchholz cut",
  sonneborn_berger: "Sonneborn-Berger",
  head_to_head: "Head to head",
  score_difference: "Score ±",
  score: "Score",
  wins: "Wins",
  games_won: "Games won",
  game_difference: "Games ±",
};

/** @param {Cup} cup */
export function entrants(cup) {
  const people = cup.entrants.map(({ name }) => person(name, false));
  return card("Entrants", people.length ? h("div.people", people) : h("p.faint", "Nobody yet."));
}

/**
 * Each group has its own. All together are ranked once the groups have been played.
 * @param {Cup} cup
 */
export function standings(cup) {
  const { standings: rows, settings, bracket_seeds: seeds, view } = cup;
  const groups = [...new Set(rows.flatMap(({ group }) => group ?? []))].sort((a, b) =>
    a.localeCompare(b, "en", { numeric: true }),
  );
  const cut = settings.cut !== null && seeds.length > 0;
  const note = cut && h("p.faint", "The bracket ranks those who made the cut. All figures are from before it.");
  return [
    (!groups.length || cut || view.status === "finished") && card("Standings", table("Standings", rows, cup), note),
    groups.map((group) => {
      const members = rows.filter((row) => row.group === group).map((row) => ({ ...row, rank: row.group_rank ?? 0 }));
      members.sort((one, other) => one.rank - other.rank);
      return card(`Group ${group}`, table(`Group ${group}`, members, cup));
    }),
  ];
}

/**
 * @param {string} label
 * @param {import("./model.js").Standing[]} rows
 * @param {Cup} cup
 */
function table(label, rows, { settings, me }) {
  // In a bracket they decide nothing, and the runner-up may have the most.
  const points = !["knockout", "double_elimination"].includes(settings.format);
  const byes = rows.some((row) => row.byes > 0);
  const tieBreaks = (settings.tie_breaks ?? []).map((kind) => TIE_BREAKS[kind] ?? kind.replaceAll("_", " "));
  const heads = ["#", "Player", ...(points ? ["Points"] : []), "W–D–L", ...(byes ? ["Byes"] : []), ...tieBreaks];
  const lines = rows.map((row) => {
    const who = h("span.person", playerLink(row.player, row.name), row.withdrawn && h("span.tag", "Withdrew"));
    const cells = [
      row.rank,
      who,
      ...(points ? [h("b", row.points)] : []),
      `${row.wins}–${row.draws}–${row.losses}`,
      ...(byes ? [row.byes] : []),
      ...row.tie_breaks,
    ];
    return { cells, mine: row.player === me };
  });
  return sheet(label, heads, lines);
}
