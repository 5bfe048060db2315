// What a match's page shows until the match starts.
import { join, pathOf, send } from "../core/commands.js";
import { h, name, update } from "../core/dom.js";
import { get } from "../core/http.js";
import { nameIn } from "../core/names.js";
import { fullAddress } from "../core/screen.js";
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
/** @type {Promise<any>} */
let created;
const buttons = h("div.choices", { "data-key": "buttons" });

/**
 * It is drawn with `update`, for visitors too, whenever the lobby changes.
 * @param {View} view
 * @param {string | null} me
 * @param {Attempt} attempt
 * @param {Names} [names]
 * @returns {import("../core/dom.js").Child}
 */
export function lobby(view, me, attempt, names) {
  created ??= get(`${pathOf(view.game, view.match_id)}/settings`);
  if (me !== null) created.then(({ creator }) => update(buttons, choices(view, me, creator, attempt)));
  lasting ??= [settings(view), linkBox("Link to this match", fullAddress)];
  const { players, seats = 0, awaiting = [] } = view;
  const mayJoin = players.length < seats || awaiting.length > 0;
  const hosting = me !== null && players.includes(me) && players.length < seats;
  if (hosting) newcomers ??= friends(view);
  return [seatList(view, names), me === null ? mayJoin && howToGetIn("play") : buttons, lasting, hosting && newcomers];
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
 * @param {string | null} creator
 * @param {Attempt} attempt
 */
function choices({ game, match_id: matchId, players, seats = 0, awaiting = [], labels = {} }, me, creator, attempt) {
  /** @param {string} label */
  const take = (label) => h("button.primary", { onclick: () => attempt(() => join(game, matchId)) }, label);
  /**
   * @param {string} label
   * @param {Parameters<typeof send>[2]} command
   * @param {string} [question]
   */
  const out = (label, command, question) => {
    const onclick = () => (!question || confirm(question)) && attempt(() => send(game, matchId, command, { label }));
    return h("button", { onclick }, label);
  };
  const own = me === creator;
  if (own && labels.seek) return [awaiting.includes(me) && take("Check in"), out("Stop seeking", { type: "abort" })];
  const callOff = own && out("Call it off", { type: "abort" }, "Call this match off for everyone?");
  if (awaiting.includes(me)) {
    const decline = out("Decline", { type: "leave", decline: true }, "Decline, and so call this match off?");
    return [take("Check in"), callOff || (!matchId.startsWith("t.") && decline)];
  }
  if (players.includes(me)) return [out("Leave", { type: "leave" }), callOff];
  return [players.length < seats ? take("Take a seat") : h("p.faint", "Every seat is taken or reserved."), callOff];
}

/** @param {View} view */
function settings({ game }) {
  const list = h("dl.settings", { "data-key": "settings" });
  Promise.all([created, getGames()]).then(([terms, games]) => {
    const closes = new Date(terms.created_at + 1000 * terms.check_in);
    const rows = [
      ["Clock", clockInWords(terms.clock)],
      ...settingsInWords(
        games.find((each) => each.name === game),
        terms.options,
      ),
    ];
    if (terms.fixed_deal) rows.push(["Deal", "Fixed by the operator"]);
    if (terms.check_in) rows.push(["Join by", closes.toLocaleString([], { dateStyle: "medium", timeStyle: "short" })]);
    update(
      list,
      rows.map(([title, value]) => [h("dt", title), h("dd", value)]),
    );
  });
  return list;
}
