// The arbiter's rulings, each with the matches that it was about.
import { card, h } from "../../core/dom.js";
import { addressOf, tableTitle } from "./model.js";

/** @typedef {import("./model.js").Cup} Cup */

/** A pause can be about every table. */
const MOST_NAMED = 4;

/** @param {Cup} cup */
export function rulings(cup) {
  if (!cup.rulings.length) return null;
  /** @type {Map<string, () => HTMLElement>} */
  const places = new Map();
  for (const round of cup.rounds) {
    for (const table of round.tables) {
      const title = `${round.title}, ${tableTitle(table).toLowerCase()}`;
      // A bye, or a table at a real board, has an id but no match.
      places.set(table.match_id, () => h("span", place(title, table.players, cup)));
      for (const match of table.matches) {
        places.set(match.match_id, () =>
          h(
            "a",
            { href: addressOf(cup, match) },
            place(match.game ? `${title}, game ${match.game}` : title, match.players, cup),
          ),
        );
      }
    }
  }
  /** @param {string[]} ids */
  const about = (ids) => {
    const links = ids.map((id) => h("p", places.get(id)?.() ?? id));
    return ids.length > MOST_NAMED ? h("details", h("summary", `${ids.length} matches`), links) : links;
  };
  const lines = cup.rulings.map(({ match_ids: ids, detail, reason }) =>
    h("li", about(ids), h("p", "Ruled: ", h("bdi", detail), "."), h("p.faint", "Reason: ", h("bdi", reason))),
  );
  return card("Rulings", h("ol.rulings", lines));
}

/**
 * @param {string} title
 * @param {string[]} players
 * @param {Cup} cup
 */
function place(title, players, { nameOf }) {
  return [title, players.map((player, seat) => [seat ? " v " : ": ", h("bdi", nameOf(player))])];
}
