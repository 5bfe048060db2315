// Search by player. The server finds a whole id or name; part of one is looked for among recent players.
import { h, name } from "../../core/dom.js";
import { get } from "../../core/http.js";
import { nameIn } from "../../core/names.js";
import { asked, select } from "./address.js";

const RECENT_MATCHES = 1000;
const MOST_SUGGESTED = 8;

/** @type {Promise<string[]> | undefined} */
let recent;

/**
 * Recent players whose name, or else id, holds that text, in any case.
 * @param {string} text
 */
export async function playersLike(text) {
  recent ??= get("/v1/matches", { query: { limit: RECENT_MATCHES } }).then(({ matches }) => [
    ...new Set(
      /** @type {import("./rows.js").Summary[]} */ (matches).flatMap(({ players, names }) =>
        players.map((player) => nameIn(names, player)),
      ),
    ),
  ]);
  const like = (await recent).filter((player) => player !== text && player.toLowerCase().includes(text.toLowerCase()));
  return like.slice(0, MOST_SUGGESTED);
}

/** @param {string[]} suggestions */
export function searchForm(suggestions) {
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    select({ player: String(new FormData(event.currentTarget).get("player")).trim() });
    event.currentTarget.scrollIntoView();
  };
  const field = { type: "search", name: "player", value: asked("player"), maxlength: 128, autocapitalize: "off" };
  /** @param {string} player */
  const suggestion = (player) => h("button", { type: "button", onclick: () => select({ player }) }, name(player));
  return h(
    "form.search.stack",
    { name: "search", role: "search", onsubmit },
    h(
      "div.typed",
      h("input", { ...field, "aria-label": "Search by player", placeholder: "Search by player" }),
      h("button", "Search"),
      asked("player") && h("button", { type: "button", onclick: () => select({ player: "" }) }, "Clear"),
    ),
    suggestions.length > 0 && h("div.choices", h("span", "Did you mean"), suggestions.map(suggestion)),
  );
}
