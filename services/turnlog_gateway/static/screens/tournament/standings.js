// The standings, or until the start the entrants.
import { card, h } from "../../core/dom.js";
import { person } from "../parts.js";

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
};

/** @param {Cup} cup */
export function entrants(cup) {
  const people = cup.entrants.map(({ name }) => person(name, false));
  return card("Entrants", people.length ? h("div.people", people) : h("p.faint", "Nobody yet."));
}

/** @param {Cup} cup */
export function standings({ standings: rows, settings, bracket_seeds: seeds, me }) {
  const byes = rows.some((row) => row.byes > 0);
  const tieBreaks = (settings.tie_breaks ?? []).map((kind) => TIE_BREAKS[kind] ?? kind.replaceAll("_", " "));
  const heads = ["#", "Player", "Points", "W–D–L", ...(byes ? ["Byes"] : []), ...tieBreaks];
  const lines = rows.map((row) => {
    const who = person(row.name, false, row.withdrawn && h("span.tag", "Withdrew"));
    const cells = [
      row.rank,
      who,
      h("b", row.points),
      `${row.wins}–${row.draws}–${row.losses}`,
      ...(byes ? [row.byes] : []),
      ...row.tie_breaks,
    ];
    return h(
      "tr",
      { class: row.player === me && "mine" },
      cells.map((cell) => h("td", cell)),
    );
  });
  const table = h(
    "table.standings",
    h(
      "thead",
      h(
        "tr",
        heads.map((head) => h("th", head)),
      ),
    ),
    h("tbody", lines),
  );
  const cut = settings.cut !== null && seeds.length > 0;
  return card(
    "Standings",
    h("div.scroller", { tabindex: 0, role: "group", "aria-label": "Standings" }, table),
    cut && h("p.faint", "The bracket ranks those who made the cut. All figures are from before it."),
  );
}
