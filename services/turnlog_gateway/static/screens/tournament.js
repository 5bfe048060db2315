// @ts-nocheck
// A tournament's page: the bracket, the standings, each round's tables and the rulings.
import { randomHex, send as sendTo } from "../core/commands.js";
import { card, h, name, put } from "../core/dom.js";
import { get } from "../core/http.js";
import { watch } from "../core/live.js";
import { coalesced } from "../core/timing.js";
import { isOver } from "../core/views.js";
import { stateTag } from "./home.js";

const FORMATS = { swiss: "Swiss", round_robin: "Round robin", double_round_robin: "Double round robin", knockout: "Knockout" };
const TIE_BREAKS = {
  buchholz: "Buchholz",
  buchholz_cut: "Buchholz cut",
  sonneborn_berger: "Sonneborn-Berger",
  head_to_head: "Head to head",
  score_difference: "Score ±",
  score: "Score",
  wins: "Wins",
};
const PAUSE_MS = 300;

function tableBox(table, { names, game, me }) {
  const { players, result, advancing } = table;
  const match = table.matches.at(-1);
  const live = match && !match.called_off && !match.outcome;
  const won = (player, seat) => (advancing.length ? advancing.includes(player) : result?.ranks[seat] === 1 && !result.forfeited.includes(player));
  const note = live ? "Live" : { bye: "Bye", forfeit: "Forfeit", ruling: "By ruling" }[result?.source];
  return h(match ? "a.table" : "div.table", { href: match && `/matches/${game}/${match.match_id}`, class: players.includes(me) && "mine" },
    h("span.spread.faint", h("span", table.third_place ? "Third place" : `Table ${table.number}`), note && h(live ? "span.tag.playing" : "span", note)),
    players.map((player, seat) => h(won(player, seat) ? "span.person.winner" : "span.person", name(names.get(player) ?? player), h("b", result?.scores[seat]))));
}

function bracket(rounds, context) {
  const tie = (table) => h(table.third_place ? "div.third" : "div.tie", tableBox(table, context));
  return card("Bracket", h("div.bracket", rounds.map((round) => h("div.column", h("h3", round.title), h("div.ties", round.tables.map(tie))))));
}

function standings({ standings: rows, settings, bracket_seeds: seeds }, me) {
  const heads = ["Points", "W–D–L", ...(settings.tie_breaks ?? []).map((kind) => TIE_BREAKS[kind] ?? kind)];
  return card("Standings", h("div.scroller", h("table.standings",
    h("thead", h("tr", h("th", "#"), h("th", "Player"), heads.map((head) => h("th", head)))),
    h("tbody", rows.map((row) => h("tr", { class: row.player === me && "mine" },
      h("td", row.rank),
      h("td", h("span.person", name(row.name), row.withdrawn && h("span.tag", "Withdrew"))),
      h("td", h("b", row.points)),
      h("td", `${row.wins}–${row.draws}–${row.losses}`),
      row.tie_breaks.map((value) => h("td", value))))))),
    settings.cut && seeds.length > 0 && h("p.faint", "The bracket ranks those who made the cut. All figures are from before it."));
}

function summary({ settings, entrants, planned_rounds }, title) {
  const rounds = settings.format !== "knockout" && planned_rounds && `${planned_rounds} round${planned_rounds > 1 ? "s" : ""}`;
  const facts = [title, FORMATS[settings.format], rounds, settings.cut && `top ${settings.cut}`, `${entrants.length} entrant${entrants.length === 1 ? "" : "s"}`];
  return facts.filter(Boolean).join(" · ");
}

export async function open(main, me, id) {
  const path = `/v1/tournaments/${id}`;
  const games = await get("/v1/games");
  const opened = new Map();
  const refusal = h("p.refusal", { role: "alert" });
  const send = (command) => sendTo("tournaments", id, command).then(() => put(refusal), (error) => put(refusal, error.message));

  function entry(view) {
    const { entrants, settings } = view.table;
    if (!me || isOver(view)) return null;
    if (entrants.some(({ player, withdrawn }) => player === me && !withdrawn)) {
      return h("button.danger", { onclick: () => confirm("Withdraw from this tournament?") && send({ type: "withdraw" }) }, "Withdraw");
    }
    const takesEntries = settings.open && (view.status === "lobby" || (settings.format === "swiss" && !view.table.bracket_seeds.length));
    return takesEntries && h("button.primary", { onclick: () => send({ type: "sign_up", entropy: randomHex() }) }, "Sign up");
  }

  function roundPanel(round, current, context) {
    const panel = h("details", { open: opened.get(round.number) ?? current },
      h("summary", { onclick: () => opened.set(round.number, !panel.open) }, round.title),
      h("div.tables", round.tables.map((table) => tableBox(table, context))));
    return panel;
  }

  function render(view) {
    const { settings, entrants, rounds, rulings } = view.table;
    const context = { names: new Map(entrants.map((each) => [each.player, each.name])), game: settings.game, me };
    const [knockout, earlier] = [true, false].map((wanted) => rounds.filter((round) => (round.stage === "knockout") === wanted));
    const mine = rounds.at(-1)?.tables.find((table) => table.players.includes(me) && !table.result)?.matches.at(-1);
    document.title = settings.title || id;
    main.className = "page narrow stack";
    put(main,
      h("header.title", h("h1", h("bdi", settings.title || id)), stateTag(view.status)),
      h("p.faint", summary(view.table, games.find((game) => game.name === settings.game)?.title ?? settings.game)),
      view.winners.length > 0 && h("p.champion", "Won by ", view.winners.map((player) => name(context.names.get(player) ?? player))),
      h("div.choices",
        mine && h("a.button.primary", { href: `/matches/${settings.game}/${mine.match_id}` }, "Go to your match"),
        entry(view),
        h("a.button", { href: `${path}/bundle`, download: true }, "Download the bundle")),
      refusal,
      knockout.length > 0 && bracket(knockout, context),
      view.status === "lobby"
        ? card("Entrants", entrants.length ? h("div.people", entrants.map((each) => h("span.person", name(each.name)))) : h("p.faint", "Nobody yet."))
        : standings(view.table, me),
      earlier.length > 0 && card("Rounds", earlier.toReversed().map((round) => roundPanel(round, round === rounds.at(-1), context))),
      rulings.length > 0 && card("Rulings", rulings.map((ruling) => h("p", h("bdi", ruling.detail), " ", h("bdi.faint", `Reason: ${ruling.reason}`)))));
  }

  const first = await get(path);
  render(first);
  if (isOver(first)) return;
  watch("tournaments", id, first.version, coalesced(async () => {
    render(await get(path));
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }));
}
