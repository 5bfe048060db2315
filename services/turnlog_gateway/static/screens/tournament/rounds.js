// The rounds: those of a knockout as a bracket, and the others as lists of tables.
import { card, h } from "../../core/dom.js";
import { tableBox } from "./table.js";

/** @typedef {import("./model.js").Cup} Cup */

/** Whether each round is unfolded. The latest starts so, and only its reader folds it again.
 * @type {Map<number, boolean>} */
const unfolded = new Map();

/** @param {Cup} cup */
export function bracket(cup) {
  const columns = cup.rounds
    .filter(({ stage }) => stage === "knockout")
    .map(({ title, tables }) => {
      const ties = tables.map((table) => h(table.third_place ? "div.third" : "div.tie", tableBox(table, cup)));
      return h("div.column", h("h3", title), h("div.ties", ties));
    });
  return (
    columns.length > 0 &&
    card("Bracket", h("div.bracket", { tabindex: 0, role: "group", "aria-label": "Bracket" }, columns))
  );
}

/**
 * @param {Cup} cup
 * @param {() => void} draw
 */
export function rounds(cup, draw) {
  const panels = cup.rounds
    .filter(({ stage }) => stage !== "knockout")
    .map((round) => {
      const { number, title, tables } = round;
      if (round === cup.rounds.at(-1) && !unfolded.has(number)) unfolded.set(number, true);
      const open = unfolded.get(number) ?? false;
      /** @param {{currentTarget: HTMLDetailsElement}} event */
      const ontoggle = ({ currentTarget }) => {
        if (!currentTarget.isConnected || currentTarget.open === open) return;
        unfolded.set(number, currentTarget.open);
        draw();
      };
      // A large field has thousands of tables, so a folded round draws none.
      const boxes =
        open &&
        h(
          "div.tables",
          tables.map((table) => tableBox(table, cup)),
        );
      return h("details", { "data-key": number, open, ontoggle }, h("summary", title), boxes);
    });
  return panels.length > 0 && card("Rounds", panels.toReversed());
}
