// What a match's page shows until the match starts.
import { join, pathOf, send } from "../core/commands.js";
import { h, name, update } from "../core/dom.js";
import { get } from "../core/http.js";
import { nameIn } from "../core/names.js";
import { getGames, settingsInWords } from "./games.js";
import { linkBox } from "./link-box.js";
import { friends } from "./members/friends.js";
import { howToGetIn } from "./parts.js";
import { clockInWords } from "./words.js";

/** @typedef {import("../core/names.js").Names} Names */
/** @typedef {import("../core/views.js").View} View */
/** @typedef {(sending: () => Promise<unknown>) => unknown} Attempt Sends one command at a time, and shows a refusal. */

/** The parts that stay the same while players come and go.
 * @type {HTMLElement[] | undefined} */
let lasting;
/** @type {HTMLElement | undefined} */
let newcomers;

/**
 * It is drawn with `update`, for visitors too, whenever the lobby changes.
 * @param {View} view
 * @param {string | null} me
 * @param {Attempt} attempt
 * @param {Names} [names]
 * @returns {import("../core/dom.js").Child}
 */
export function lobby(view, me, attempt, names) {
  lasting ??= [settings(view), linkBox("Link to this match", location.origin + location.pathname)];
  const { players, seats = 0, awaiting = [] } = view;
  const mayJoin = players.length < seats || awaiting.length > 0;
  const hosting = me !== null && players.includes(me) && players.length < seats;
  if (hosting) newcomers ??= friends(view);
  return [
    seatList(view, names),
    me === null ? mayJoin && howToGetIn("play") : button(view, me, attempt),
    lasting,
    hosting && newcomers,
  ];
}

/**
 * @param {View} view
 * @param {Names} [names]
 */
function seatList({ players, seats = 0, awaiting = [] }, names) {
  /** @param {string | undefined} player */
  const seat = (player) => {
    if (player === undefined) return h("span.faint", "Open seat");
    return [
      name(nameIn(names, player)),
      awaiting.includes(player) ? h("span.tag.lobby", "Not checked in") : h("span.tag.ready", "Ready"),
    ];
  };
  return h(
    "ol.seats",
    { "aria-label": "Seats" },
    Array.from({ length: seats }, (_, at) => h("li", h("span.faint", at + 1), seat(players[at]))),
  );
}

/**
 * @param {View} view
 * @param {string} me
 * @param {Attempt} attempt
 */
function button({ game, match_id: matchId, players, seats = 0, awaiting = [] }, me, attempt) {
  /** @param {string} label */
  const take = (label) => h("button.primary", { onclick: () => attempt(() => join(game, matchId)) }, label);
  if (awaiting.includes(me)) return take("Check in");
  if (!players.includes(me))
    return players.length < seats ? take("Take a seat") : h("p.faint", "Every seat is taken or reserved.");
  return h("button", { onclick: () => attempt(() => send(game, matchId, { type: "leave" })) }, "Leave");
}

/** @param {View} view */
function settings({ game, match_id: matchId }) {
  const list = h("dl.settings", { "data-key": "settings" });
  Promise.all([get(`${pathOf(game, matchId)}/settings`), getGames()]).then(([created, games]) => {
    const closes = new Date(created.created_at + 1000 * created.check_in);
    const rows = [
      ["Clock", clockInWords(created.clock)],
      ...settingsInWords(
        games.find((each) => each.name === game),
        created.options,
      ),
    ];
    if (created.fixed_deal) rows.push(["Deal", "Fixed by the operator"]);
    if (created.check_in)
      rows.push(["Join by", closes.toLocaleString([], { dateStyle: "medium", timeStyle: "short" })]);
    update(
      list,
      rows.map(([title, value]) => [h("dt", title), h("dd", value)]),
    );
  });
  return list;
}
