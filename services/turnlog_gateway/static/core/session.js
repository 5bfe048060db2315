// Who is signed in. The browser holds one token for each player, and a tab holds only a player's
// name. So two can play in one browser, and taking a token away signs all of its tabs out.
import { browserStore, tabStore } from "./storage.js";

/** In a tab: its player. In the browser: the player of new tabs. The operator's name is empty. */
const PLAYER = "turnlog.player";
const ENDED = "turnlog.ended";
export const REVOKED = "Your link is not valid any more, so you are only watching. Ask the organiser for a new one.";

/** @type {string | null} */
let player = null;

/**
 * The key of something that belongs to a player, and goes when they sign out.
 * @param {string} what
 */
export function ownKey(what, owner = player) {
  return `turnlog.of:${JSON.stringify(owner)}:${what}`;
}

export function token() {
  return player === null ? null : browserStore.get(ownKey("token"));
}

/** Null for a visitor. The operator's `player` is null. */
export function identity() {
  if (player === null) return null;
  return { player: player || null, name: browserStore.get(ownKey("name")) ?? (player || "Operator") };
}

/** @param {string} [shown] The player's display name, if they have one. */
export function rememberName(shown) {
  if (shown) browserStore.set(ownKey("name"), shown);
  else browserStore.remove(ownKey("name"));
}

/**
 * Makes this tab, and new ones, that player's.
 * @param {string | null} name Null for the operator.
 * @param {string} secret
 * @param {string} [shown]
 */
export function signIn(name, secret, shown) {
  player = name ?? "";
  browserStore.set(ownKey("token"), secret);
  browserStore.remove(ownKey("refused"));
  rememberName(shown);
  for (const store of [tabStore, browserStore]) store.set(PLAYER, player);
}

/** Makes this tab nobody's, whoever else is signed in. */
export function watchOnly() {
  player = null;
  tabStore.set(PLAYER, "\0");
}

/** Takes up this tab's session, and watches for its end. Gives what its player should be told. */
export function resume() {
  const name = tabStore.get(PLAYER) ?? browserStore.get(PLAYER);
  const told = tabStore.get(ENDED);
  tabStore.remove(ENDED);
  if (name !== null) tabStore.set(PLAYER, name);
  player = browserStore.get(ownKey("token", name)) ? name : null;
  // A tab that was frozen, or kept for the Back button, has missed the first of these.
  for (const event of ["storage", "pageshow", "visibilitychange"]) {
    addEventListener(event, () => player !== null && !token() && leave("You have been signed out."));
  }
  return told;
}

export function signOut() {
  for (const key of browserStore.keys(ownKey(""))) browserStore.remove(key);
  // Or whoever opens the next tab would find another player's hand in it.
  browserStore.remove(PLAYER);
  leave("");
}

/** @param {string} secret A token that the gateway has refused. */
export function revoked(secret) {
  if (secret !== token()) return;
  browserStore.remove(ownKey("token"));
  // A server that has yet to be restored refuses it too, and a member has no other.
  browserStore.set(ownKey("refused"), secret);
  rememberName();
  leave(REVOKED);
}

/** The token of this tab's last player, if the gateway has refused it. */
export function refusedToken() {
  return browserStore.get(ownKey("refused", tabStore.get(PLAYER)));
}

/** @param {string} why */
function leave(why) {
  player = null;
  tabStore.set(ENDED, why);
  // At once, since on a poor network the old page stays in sight while the new one loads.
  document.querySelector("main")?.remove();
  location.reload();
}
