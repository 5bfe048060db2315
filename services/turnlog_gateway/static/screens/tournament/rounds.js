// The rounds: those of a knockout as a bracket, and the others as lists of tables.
import { card, h } from "../../core/dom.js";
import { openRounds } from "./model.js";
import { tableBox } from "./table.js";

/** @import { Cup, Round, Table } from "./model.js" */

/** @type {[Table["side"], string][]} */
const SIDES = [
  ["final", "Finals"],
  ["winners", "Winners' bracket"],
  ["losers", "Losers' bracket"],
  [undefined, "Bracket"],
];
/** A league with more tables than this starts with its rounds folded. */
const MOST_UNFOLDED = 100;

/** Whether each round is unfolded. An open one starts so, and only its reader folds it again.
 * @type {Map<number, boolean>} */
const unfolded = new Map();

/** @param {Cup} cup */
export function brackets(cup) {
  const knockout = cup.rounds.filter(({ stage }) => stage === "knockout");
  return SIDES.map(([side, label]) => {
    // Only where neighbours' winners meet can lines join the tables, and those need the empty ones too.
    const tree = side !== "losers" && side !== "final" && cup.settings.table_size === 2;
    const columns = knockout.flatMap(({ title, tables }) => {
      const ties = tables
        .filter((table) => table.side === side && (tree || table.players.length > 0))
        .map((table) => h(table.third_place ? "div.third" : "div.tie", tableBox(table, cup)));
      return ties.length ? [h("div.column", h("h3", title), h("div.ties", ties))] : [];
    });
    const attributes = { class: tree && "tree", tabindex: 0, role: "group", "aria-label": label };
    return columns.length > 0 && card(label, h("div.bracket", attributes, columns));
  });
}

/**
 * @param {Cup} cup
 * @param {() => void} draw
 */
export function rounds(cup, draw) {
  const current = openRounds(cup);
  if (current.length === 1 || current.flatMap(({ tables }) => tables).length <= MOST_UNFOLDED) {
    for (const { number } of current) if (!unfolded.has(number)) unfolded.set(number, true);
  }
  const panels = cup.rounds.filter(({ stage }) => stage !== "knockout").map((round) => panel(round, cup, draw));
  return panels.length > 0 && card("Rounds", cup.settings.format === "league" ? panels : panels.toReversed());
}

/**
 * @param {Round} round
 * @param {Cup} cup
 * @param {() => void} draw
 */
function panel({ number, title, tables }, cup, draw) {
  const open = unfolded.get(number) ?? false;
  /** @param {{currentTarget: HTMLDetailsElement}} event */
  const ontoggle = ({ currentTarget }) => {
    if (!currentTarget.isConnected || currentTarget.open === open) return;
    unfolded.set(number, currentTarget.open);
    draw();
  };
  // A large field has thousands of tables, so a folded round draws none.
  const boxes = open && tables.map((table) => tableBox(table, cup, cup.groupOf(table.players[0])));
  return h("details", { "data-key": number, open, ontoggle }, h("summary", title), boxes && h("div.tables", boxes));
}
