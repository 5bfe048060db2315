// @ts-nocheck
// The lists of matches and tournaments.
import { card, h, name, put } from "../core/dom.js";
import { get } from "../core/http.js";
import { coalesced } from "../core/timing.js";
import { isOver } from "../core/views.js";
import { newMatch } from "./new-match.js";

const POLL_MS = 4000;
const STATES = { lobby: "Waiting", playing: "Live", finished: "Finished", aborted: "Called off" };

export function stateTag(status) {
  return h(`span.tag.${status}`, STATES[status]);
}

function ago(at) {
  const minutes = Math.floor((Date.now() - at) / 60_000);
  if (minutes >= 24 * 60) return new Date(at).toLocaleDateString();
  return minutes < 1 ? "just now" : minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}

function row(href, title, note, entry, people, tag) {
  return h("li", h("a.row", { href },
    h("span.what", h("b", title), h("span.faint", `${ago(entry.created_at)} · ${note}`)),
    h("span.people", people), tag));
}

function matchRow(match, titles, me) {
  const free = match.status === "lobby" ? match.seats - match.players.length : 0;
  const people = match.players.map((player, seat) =>
    h(match.winners.includes(player) ? "span.person.winner" : "span.person", name(player), match.status !== "lobby" && h("b", match.scores[seat])));
  const due = me && !isOver(match) && ((match.to_move === me && "Your move") || (match.awaiting.includes(me) && "Check in"));
  const seats = free > 0 && h("span.faint", `${free} free seat${free > 1 ? "s" : ""}`);
  return row(`/matches/${match.game}/${match.match_id}`, titles[match.game], match.match_id, match, [people, seats], due ? h("span.tag.due", due) : stateTag(match.status));
}

function tournamentRow(entry) {
  const winners = entry.winners.slice(0, 3).map((player) => h("span.person.winner", name(player)));
  const people = [winners, h("span.faint", `${entry.players.length} entrant${entry.players.length === 1 ? "" : "s"}`)];
  return row(`/tournaments/${entry.match_id}`, entry.match_id, "tournament", entry, people, stateTag(entry.status));
}

/** One page of a list, which keeps itself fresh. */
function listing(path, query, toRow, onLoad) {
  const element = h("div");
  let cursors = [];
  let shown = "";
  const turn = (label, to) => h("button", { onclick: () => ((cursors = to), load()) }, label);
  const load = coalesced(async () => {
    const { matches, next } = await get(path, { query: { ...query, after: cursors.at(-1) } });
    const fresh = h("div", h("ul.rows", matches.map(toRow)), h("div.pager",
      cursors.length > 0 && turn("Newer", cursors.slice(0, -1)), next && turn("Older", [...cursors, next])));
    if (shown !== (shown = fresh.innerHTML)) put(element, fresh);
    onLoad(matches.length + cursors.length > 0);
  });
  setInterval(() => document.hidden || load(), POLL_MS);
  load();
  const filter = (change) => {
    Object.assign(query, change);
    cursors = [];
    load();
  };
  return { element, filter };
}

/** A list that is left out while it is empty. */
function optional(title, path, query, toRow) {
  const section = card(title, listing(path, query, toRow, (any) => (section.hidden = !any)).element);
  section.hidden = true;
  return section;
}

export async function open(main, me) {
  const games = await get("/v1/games");
  const titles = Object.fromEntries(games.map((game) => [game.name, game.title]));
  const toRow = (match) => matchRow(match, titles, me);
  const none = h("p.faint", { hidden: true }, "No matches here yet.");
  const all = listing("/v1/matches", { limit: 20 }, toRow, (any) => (none.hidden = any));
  const filter = (key, any, labels) => h("select", { "aria-label": `Filter by ${key}`, onchange: ({ target }) => all.filter({ [key]: target.value || null }) },
    h("option", { value: "" }, any), Object.entries(labels).map(([value, label]) => h("option", { value }, label)));
  const watching = card("Want to play?",
    h("p", "Anyone may watch. To play, open your own link, which the organiser makes with"),
    h("p", h("code", "turnlog token new NAME")));
  main.className = "page home";
  put(main,
    h("div.stack",
      me && optional("Your matches", "/v1/matches", { player: me, status: ["lobby", "playing"], limit: 20 }, toRow),
      optional("Tournaments", "/v1/tournaments", { limit: 5 }, tournamentRow),
      h("section.card", h("div.spread", h("h2", "Matches"), h("div.filters", filter("game", "All games", titles), filter("status", "Any state", STATES))), none, all.element)),
    h("aside", me ? newMatch(games, me) : watching));
}
