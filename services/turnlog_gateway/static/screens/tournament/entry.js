// A player's own part: signing up, their match, and withdrawing.
import { pathOf, randomHex } from "../../core/commands.js";
import { card, h } from "../../core/dom.js";
import { request } from "../../core/http.js";
import { identity } from "../../core/session.js";
import { isOver } from "../../core/views.js";
import { fingerprint, lockedOut } from "../../signing/words.js";
import { howToGetIn } from "../parts.js";
import { addressOf, inLeague, openTables, stateOf } from "./model.js";
import { tableTag } from "./table.js";

/** @typedef {import("./model.js").Cup} Cup */
/** @typedef {(command: {type: string, name?: string, entropy?: string}, label: string) => unknown} Send */

const PLAYABLE = ["check_in", "live", "paused", "open"];

/**
 * The rules alone know who may still enter, so they are asked, unless the answer is plain.
 * @param {Cup} cup
 */
export async function maySignUp(cup) {
  if (cup.me === null || isOver(cup.view) || !cup.settings.open || entrantOf(cup)) return false;
  const body = { command: { type: "view" }, include: ["legal"] };
  /** @type {{legal: {type: string}[]}} */
  const { legal } = await request(`${pathOf("tournaments", cup.view.match_id)}/commands`, { body });
  return legal.some(({ type }) => type === "sign_up");
}

/**
 * @param {Cup} cup
 * @param {boolean | null} welcome What `maySignUp` said, or null until it has.
 * @param {Send} send
 */
export function entry(cup, welcome, send) {
  const { me, view, settings } = cup;
  if (isOver(view) || cup.waiting_for === "matches") return null;
  if (me === null) return settings.open && view.status === "lobby" && h("div.card", howToGetIn("sign up"));
  const entrant = entrantOf(cup);
  if (!entrant) {
    // The gateway cannot add a member's name to what has been signed.
    const name = identity()?.name === me ? undefined : identity()?.name;
    const signUp = () => {
      // Or the browser may drop the key when it runs short of room.
      if (settings.signed) navigator.storage?.persist().catch(() => {});
      send({ type: "sign_up", name, entropy: randomHex() }, "Sign up");
    };
    return welcome ? h("button.primary", { onclick: signUp }, "Sign up") : welcome === false && h("p", whyNot(cup));
  }
  if (entrant.withdrawn) return [ownMatches(cup), h("p", "You have withdrawn. Only the organiser can bring you back.")];
  const withdraw = () => confirm(warning(cup)) && send({ type: "withdraw" }, "Withdraw");
  // A league has no current round.
  const tables = inLeague(cup) ? [] : (cup.rounds.at(-1)?.tables ?? []);
  const bye = tables.some(({ players, result }) => result?.source === "bye" && players.includes(me));
  return [
    view.status === "lobby" && h("p", "You are signed up."),
    bye && h("p", "You have a bye in this round."),
    ownMatches(cup),
    cup.waiting_for !== "close" && h("button.danger", { "data-key": "withdraw", onclick: withdraw }, "Withdraw"),
  ];
}

/**
 * What this browser's key, or its lack, means for a player in a signed tournament.
 * @param {Cup} cup
 * @param {import("../../signing/key.js").Signer | import("../../signing/key.js").NoSigner} signer
 */
export function keyNote(cup, signer) {
  if (isOver(cup.view)) return null;
  const entrant = entrantOf(cup);
  if (entrant) return lockedOut(signer, entrant.key, true);
  if (!cup.settings.open) return null;
  if (!signer.key)
    return h("p.locked", `To sign up you need a browser that can sign. This one cannot, since ${signer.lack}.`);
  return h(
    "p.faint",
    "Sign up on the device that you will play on: only its key, ",
    fingerprint(signer.key),
    ", will count.",
  );
}

/** @param {Cup} cup */
function entrantOf({ entrants, me }) {
  return entrants.find(({ player }) => player === me);
}

/** @param {Cup} cup */
function ownTables(cup) {
  const me = cup.me ?? "";
  return openTables(cup).filter(({ players, forfeited }) => players.includes(me) && !forfeited.includes(me));
}

/** @param {Cup} cup */
function ownMatches(cup) {
  const tables = ownTables(cup);
  if (inLeague(cup))
    return (
      tables.length > 0 &&
      card(
        "Your matches",
        h(
          "ul.fixtures",
          tables.map((table) => fixture(table, cup)),
        ),
      )
    );
  return tables.map((table) => {
    const [state, match] = [stateOf(table, cup), table.matches.at(-1)];
    if (state === "aborted") return h("p", "Your match was aborted. The organiser will rule on it.");
    if (state === "in_person") return h("p", `You play at table ${table.number}.`);
    if (!match || !PLAYABLE.includes(state)) return null;
    const label = ["Go to your match", match.game && `: game ${match.game}`];
    return h("a.button.primary", { "data-key": match.match_id, href: addressOf(cup, match) }, label);
  });
}

/**
 * One of a league's tables, which are played in any order.
 * @param {import("./model.js").Table} table
 * @param {Cup} cup
 */
function fixture(table, cup) {
  const [state, match] = [stateOf(table, cup), table.matches.at(-1)];
  const opponent = cup.nameOf(table.players.find((player) => player !== cup.me) ?? "");
  const href = match && PLAYABLE.includes(state) && addressOf(cup, match);
  const awaited = (state === "check_in" && cup.live.get(table.match_id)?.awaiting) || [];
  const tag =
    awaited.length !== 1
      ? tableTag(state)
      : awaited[0] === cup.me
        ? h("span.tag.due", "Waits for you")
        : h("span.tag", "Checked in");
  const label = ["Against ", h("bdi", opponent), match?.game && `, game ${match.game}`];
  return h(
    "li",
    { "data-key": table.match_id },
    h(href ? "a.spread" : "div.spread", { href }, h("span.against", label), tag),
  );
}

/** @param {Cup} cup */
function whyNot({ settings, entrants }) {
  if (!settings.open) return "Only the organiser enters players in this tournament.";
  const taken = entrants.some(({ name }) => name.toLowerCase() === identity()?.name.toLowerCase());
  return taken ? "Another entrant has your name. Ask the organiser to enter you." : "It takes no more entries.";
}

/** @param {Cup} cup */
function warning(cup) {
  const started = cup.view.status !== "lobby";
  return [
    "Withdraw from this tournament?",
    started && !inLeague(cup) && "You will play no further round.",
    !started && cup.settings.open ? "You can sign up again until it starts." : "Only the organiser can bring you back.",
    costOfLeaving(cup),
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Cup} cup */
function costOfLeaving(cup) {
  const [table] = ownTables(cup);
  if (!table) return null;
  if (inLeague(cup)) return "You forfeit at once every match that has no result, those under way too.";
  if (table.best_of) return "Your current game goes on. Unless it decides the series, you then forfeit that.";
  return "Your current match goes on: play it out, or resign it.";
}
