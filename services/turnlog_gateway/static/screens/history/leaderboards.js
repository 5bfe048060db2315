// The best players: the first few of every game, or all of one, a page at a time.
import { h, update } from "../../core/dom.js";
import { getGames } from "../games.js";
import { playerLink, sheet } from "../parts.js";
import { ask, keepLoading, PROVISIONAL, ratingOf } from "./answers.js";

/** @typedef {{players: import("./answers.js").RatedPlayer[], next: string | null}} Leaderboard */

const SIZES = { each: 10, one: 50 };

/** @type {import("../../main.js").Screen} */
export async function open(main, me, game) {
  const titles = new Map((await getGames()).map(({ name, title }) => [name, title]));
  const games = game ? [game] : [...titles.keys()];
  const after = game ? new URLSearchParams(location.search).get("after") : null;
  const title = game ? `${titles.get(game) ?? game} leaderboard` : "Leaderboards";
  document.title = `${title} · turnlog`;
  main.className = "page narrow stack";
  update(main, h("h1", title));

  /** @param {string} name */
  async function board(name) {
    /** @type {Leaderboard} */
    const { players, next } = await ask(`/v1/${encodeURIComponent(name)}/leaderboard`, {
      limit: game ? SIZES.one : SIZES.each,
      after,
    });
    const rows = players.map((each) => ({
      mine: each.player === me,
      cells: [each.rank, playerLink(each.player, each.name), ratingOf(each), each.played],
    }));
    const label = titles.get(name) ?? name;
    // `_self`, so that a frame turns its own pages.
    const pages = game
      ? [
          after && h("a.button", { href: location.pathname, target: "_self" }, "Top"),
          next && h("a.button", { href: `?after=${next}`, target: "_self" }, "Next"),
        ]
      : next && h("a.button", { href: `/leaderboards/${name}` }, "All players");
    return h(
      "section.card",
      { "data-key": name },
      !game && h("h2", h("a", { href: `/leaderboards/${name}` }, label)),
      rows.length ? sheet(label, ["#", "Player", "Rating", "Played"], rows) : h("p.faint", "No rated match yet."),
      h("div.pager", pages),
    );
  }

  await keepLoading(async () => {
    const note = h("p.faint", `${PROVISIONAL} Matches with bots are not rated.`);
    const boards = [];
    for (const name of games) boards.push(await board(name));
    update(main, h("h1", title), boards, note);
  });
}
