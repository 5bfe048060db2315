// The home page: what waits for the player, then everyone's tournaments and matches.
import { card, h, name } from "../../core/dom.js";
import { get } from "../../core/http.js";
import { coalesced } from "../../core/timing.js";
import { checkEnded } from "../../signing/witness.js";
import { getGames } from "../games.js";
import { playerCalled } from "../members/lookup.js";
import { howToGetIn, menu, playerAddress, poll, redraw, refused, STATES } from "../parts.js";
import { asked, pagesAround, select } from "./address.js";
import { dueOf, matchRow, tournamentRow } from "./rows.js";
import { playersLike, searchForm } from "./search.js";

/** @typedef {import("./rows.js").Summary} Summary */
/** @typedef {{matches: Summary[], next: string | null, archived?: boolean, refusal?: string}} Page */

const SIZES = { matches: 20, tournaments: 5, past: 20, own: 1000, notDue: 5, lobbies: 200, seeks: 10 };

/** @type {import("../../main.js").Screen} */
export async function open(main, me) {
  const games = Object.fromEntries((await getGames()).map((game) => [game.name, game]));
  const titles = Object.fromEntries(Object.values(games).map((game) => [game.name, game.title]));
  /** @param {Summary} match */
  const toRow = (match) => matchRow(match, games[match.game], me);

  const load = coalesced(async () => {
    const address = location.search;
    const { player = "", name: shown = "" } = asked("player") ? await playerCalled(asked("player")) : {};
    const past = asked("past") !== "" && !player;
    const [own, lobbies, tournaments, matches] = await Promise.all([
      me === null ? null : list("/v1/matches", { player: me, status: ["lobby", "playing"], limit: SIZES.own }),
      me === null ? null : list("/v1/matches", { status: "lobby", limit: SIZES.lobbies }),
      list(past ? "/v1/results/tournaments" : "/v1/tournaments", {
        player,
        after: asked("tournaments_after"),
        limit: past ? SIZES.past : SIZES.tournaments,
      }),
      list("/v1/matches", {
        player,
        game: asked("game"),
        status: asked("status"),
        after: asked("after"),
        limit: SIZES.matches,
      }),
    ]);
    const suggestions = player && !matches.matches.length ? await playersLike(shown) : [];
    if (address !== location.search) return;
    const due = own?.matches.filter((match) => dueOf(match, me)) ?? [];
    const others = own?.matches.filter((match) => !due.includes(match)) ?? [];
    const seeks = (lobbies?.matches ?? [])
      .filter(({ labels, players, seats }) => labels?.seek && players.length < seats && !players.includes(me ?? ""))
      .slice(0, SIZES.seeks);
    const of = player && [" of ", name(shown)];
    const filters = h("div.filters", filter("game", "All games", titles), filter("status", "Any state", STATES));
    document.title = due.length ? `● Your turn (${due.length}) · turnlog` : "turnlog";
    main.className = "page narrow stack";
    redraw(
      main,
      h("h1.unseen", "Matches and tournaments"),
      me === null
        ? card("Want to play?", howToGetIn("play"))
        : [yourTurn(due.map(toRow)), yourOthers(others.map(toRow), me)],
      seeks.length > 0 && card("Looking for an opponent", h("ul.rows", seeks.map(toRow))),
      searchForm(suggestions),
      player !== "" && h("p", h("a", { href: playerAddress(player) }, "Record and ratings", of)),
      (tournaments.matches.length > 0 || past || asked("tournaments_after") !== "") &&
        listing(
          "tournaments_after",
          h("h2", past ? "Past tournaments" : "Tournaments", of),
          tournaments,
          tournamentRow,
        ),
      tournaments.archived &&
        h("p", "Older tournaments are archived. ", h("a", { href: "/?past=1" }, "All past tournaments")),
      listing("after", [h("h2", "Matches", of), filters], matches, toRow),
      matches.archived && whereArchived(player, shown),
      h("p.faint", "Anyone can check a finished match or tournament. ", h("a", { href: "/verify" }, "Verify a log")),
    );
  });

  await load();
  poll(load);
  checkEnded();
  // The form goes back to what the address says.
  addEventListener("popstate", () => load().then(() => document.forms.namedItem("search")?.reset()));
}

/**
 * An address can be mistyped or out of date, and the rest of the page should outlive that.
 * @param {string} path
 * @param {Record<string, unknown>} query
 * @returns {Promise<Page>}
 */
function list(path, query) {
  const given = Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ""));
  return get(path, { query: given }).catch((error) => ({ matches: [], next: null, refusal: refused(error).message }));
}

/**
 * @param {string} player
 * @param {string} shown
 */
function whereArchived(player, shown) {
  const link = player
    ? h("a", { href: playerAddress(player) }, "All results of ", name(shown))
    : h("a", { href: "/leaderboards" }, "Each player’s page has them");
  return h("p", "Older matches are archived. ", link);
}

/** @param {HTMLElement[]} rows */
function yourTurn(rows) {
  return h(
    "section.card",
    { "data-key": "due" },
    h("div.spread", h("h2", "Your turn"), h("a.button.primary", { href: "/new" }, "New match")),
    rows.length ? h("ul.rows", rows) : h("p.faint", "Nothing is waiting for you."),
  );
}

/**
 * @param {HTMLElement[]} rows
 * @param {string} me
 */
function yourOthers(rows, me) {
  const all =
    rows.length > SIZES.notDue && h("a", { href: `/?${new URLSearchParams({ player: me })}` }, "All your matches");
  return rows.length > 0 && card("Waiting for others", h("ul.rows", rows.slice(0, SIZES.notDue)), all && h("p", all));
}

/**
 * @param {string} key
 * @param {string} any
 * @param {Record<string, string>} labels
 */
function filter(key, any, labels) {
  return menu([["", any], ...Object.entries(labels)], asked(key), (value) => select({ [key]: value }), {
    "aria-label": `Filter by ${key}`,
  });
}

/**
 * @param {string} key The parameter that holds its cursor.
 * @param {import("../../core/dom.js").Child} heading
 * @param {Page} page
 * @param {(entry: Summary) => HTMLElement} toRow
 */
function listing(key, heading, { matches, next, refusal }, toRow) {
  const buttons = pagesAround(key, next).map(({ label, go }) => {
    /** @param {{currentTarget: HTMLElement}} event */
    const onclick = ({ currentTarget }) => {
      const section = currentTarget.closest("section");
      go();
      // The new page is read from its top, and this button may not be on it.
      section?.focus({ preventScroll: true });
      section?.scrollIntoView();
    };
    return h("button", { onclick }, label);
  });
  const none = refusal
    ? h("p.refusal", refusal, " ", h("a", { href: "/" }, "Show everything"))
    : h("p.faint", "None here.");
  return h(
    "section.card.listing",
    { "data-key": key, tabindex: -1 },
    h("div.spread", heading),
    matches.length ? h("ul.rows", matches.map(toRow)) : none,
    h("div.pager", buttons),
  );
}
