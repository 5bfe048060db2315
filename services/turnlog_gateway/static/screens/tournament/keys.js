// The public key of each entrant of a signed tournament.
import { h } from "../../core/dom.js";

/** @param {import("./model.js").Cup} cup */
export function keys({ settings, entrants }) {
  if (!settings.signed || !entrants.length) return null;
  const lines = entrants.map(({ name, key }) => [
    h("dt", h("bdi", name)),
    h("dd.faint", key ? h("code", key) : "A built-in bot, which signs nothing."),
  ]);
  return h("details.card", { "data-key": "keys" }, h("summary", "The players’ keys"), h("dl.keys", lines));
}
