// The way from a match to its players' pages.
import { card, h } from "../core/dom.js";
import { nameIn } from "../core/names.js";
import { playerAddress, playerLink } from "../screens/parts.js";

/** @param {import("../replay/types.js").Story} story */
export function playersCard({ players, names }) {
  const links = players.map((player) => playerLink(player, nameIn(names, player)));
  const meetings = players.length === 2 && h("a", { href: playerAddress(players[0], players[1]) }, "Head to head");
  return card("Records and ratings", h("div.people", links, meetings));
}
