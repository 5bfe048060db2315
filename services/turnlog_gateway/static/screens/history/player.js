// A player's page: their record, their rating over time, and their results, or those against one other.
import { card, h, name, update } from "../../core/dom.js";
import { getGames } from "../games.js";
import { playerCalled } from "../members/lookup.js";
import { playerAddress, playerLink, sheet } from "../parts.js";
import { ask, keepLoading, PROVISIONAL, ratingOf } from "./answers.js";
import { ratingPlot } from "./rating-plot.js";
import { resultRow } from "./result-row.js";

/** @import { PlayerRecord, RatingPoint, Result } from "./answers.js" */

const SIZES = { results: 20, ratings: 200, opponents: 8 };

/** @type {import("../../main.js").Screen} */
export async function open(main, me) {
  const address = new URLSearchParams(location.search);
  const [player, versus, after] = [address.get("id") ?? me, address.get("versus") || null, address.get("after")];
  const titles = new Map((await getGames()).map((game) => [game.name, game.title]));
  const titleOf = (/** @type {string} */ game) => titles.get(game) ?? game;
  if (!player) return location.replace("/leaderboards");
  main.className = "page narrow stack";
  let drawn = "";

  await keepLoading(async () => {
    /** @type {PlayerRecord} */
    const record = await ask("/v1/players", { player, versus });
    /** @type {{results: Result[], next: string | null}} */
    const page = await ask("/v1/results", { player, opponent: versus, after, limit: SIZES.results });
    const seen = JSON.stringify([record, page]);
    if (seen === drawn) return;
    /** @type {PlayerRecord | null} */
    const rival = versus && (await ask("/v1/players", { player: versus }));
    /** @type {Map<string, RatingPoint[]>} */
    const points = new Map();
    for (const [game, { rating }] of Object.entries(record.games)) {
      if (rating === null || !titles.has(game)) continue;
      points.set(game, (await ask(`/v1/${game}/ratings`, { player, limit: SIZES.ratings })).ratings);
    }
    drawn = seen;

    /** @param {Result} result */
    const row = (result) => {
      const point = points.get(result.game)?.find((each) => each.match_id === result.match_id);
      return resultRow(result, titleOf(result.game), player, point?.change);
    };
    const here = playerAddress(player, versus);
    const plots = [...points].map(([game, each]) => ratingPlot(titleOf(game), each.toReversed()));
    document.title = `${record.name}${rival ? ` against ${rival.name}` : ""} · turnlog`;
    update(
      main,
      h(
        "header.spread",
        h(
          "h1",
          rival
            ? [playerLink(player, record.name), " against ", playerLink(rival.player, rival.name)]
            : name(record.name),
        ),
        h("a", { href: `/?${new URLSearchParams({ player })}` }, "Current matches"),
      ),
      card(rival ? "Their meetings" : "Record", records(record, titleOf, rival !== null)),
      !rival && plots.length > 0 && h("div.plots", plots),
      card("Head to head", rivals(player, versus, me, page.results)),
      card(
        "Results",
        page.results.length ? h("ul.rows", page.results.map(row)) : h("p.faint", "None here."),
        h(
          "div.pager",
          after && h("a.button", { href: here }, "Newest"),
          page.next && h("a.button", { href: `${here}&after=${page.next}` }, "Older"),
        ),
      ),
    );
  });
}

/**
 * @param {PlayerRecord} record
 * @param {(game: string) => string} titleOf
 * @param {boolean} meetings
 */
function records({ games }, titleOf, meetings) {
  const rows = Object.entries(games).map(([game, each]) => {
    const link = h("a", { href: `/leaderboards/${game}` }, titleOf(game));
    return {
      cells: [link, each.played, `${each.won}–${each.drawn}–${each.lost}`, ...(meetings ? [] : [ratingOf(each)])],
    };
  });
  if (!rows.length) return h("p.faint", "No finished match yet.");
  const provisional = Object.values(games).some((each) => each.rating !== null && each.provisional);
  return [
    h("div.tally", sheet("Record", ["Game", "Played", "W–D–L", ...(meetings ? [] : ["Rating"])], rows)),
    meetings
      ? h("p.faint", "At a larger table, ranking above the other is a win.")
      : provisional && h("p.faint", PROVISIONAL),
  ];
}

/**
 * Ways to another head to head: the reader, those in the results in sight, and anyone by name.
 * @param {string} player
 * @param {string | null} versus
 * @param {string | null} me
 * @param {Result[]} results
 */
function rivals(player, versus, me, results) {
  /** @type {Map<string, string>} */
  const met = new Map(me === null ? [] : [[me, "You"]]);
  for (const { players, names } of results) {
    for (const [seat, other] of players.entries()) if (!met.has(other)) met.set(other, names[seat]);
  }
  const links = [...met]
    .filter(([other]) => other !== player && other !== versus)
    .slice(0, SIZES.opponents)
    .map(([other, shown]) => h("a.button", { href: playerAddress(player, other) }, name(shown)));
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  async function onsubmit(event) {
    event.preventDefault();
    const other = await playerCalled(String(new FormData(event.currentTarget).get("versus")).trim());
    location.assign(playerAddress(player, other.player === player ? null : other.player));
  }
  const field = { name: "versus", required: true, maxlength: 128, autocapitalize: "off" };
  const label = "An opponent’s name";
  return [
    h("div.choices.rivals", links),
    h(
      "form.typed",
      { onsubmit },
      h("input", { ...field, "aria-label": label, placeholder: label }),
      h("button", "Compare"),
    ),
  ];
}
