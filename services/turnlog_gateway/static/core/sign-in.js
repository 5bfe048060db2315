// Finds out who is here: from a link, or from what the browser remembers.
import { h, name, update } from "./dom.js";
import { get, Refused } from "./http.js";
import { notify } from "./notices.js";
import { identity, REVOKED, refusedToken, rememberName, resume, signIn, signOut, watchOnly } from "./session.js";
import { browserStore, tabStore } from "./storage.js";

/** A token whose player is not known yet. Release 0.1.0 kept every token under this key. */
const OFFERED = "turnlog.token";
const RECHECK_MS = 15_000;
const NO_WAY_BACK =
  "Sign out? There is no password: to come back you need a link from another device or the organiser.";

export async function identify() {
  addEventListener("hashchange", () => /(token|invite|login)=/.test(location.hash) && location.reload());
  const told = resume();
  const offered = takeFromAddress("token") ?? tabStore.get(OFFERED) ?? browserStore.get(OFFERED);
  const refused = refusedToken();
  if (offered !== null) await accept(offered);
  else if (refused && !told) await signInWith(refused).catch(() => null);
  else notify("session", told);
  if (identity()) recheck();
  showIdentity();
  return identity();
}

/**
 * A link's code that is not used yet. The history keeps it, through a reload and for no other page.
 * @returns {[kind: "invite" | "login", code: string] | undefined}
 */
export function takeOffer() {
  for (const kind of ["invite", "login"]) {
    const code = takeFromAddress(kind);
    if (code !== undefined) history.replaceState({ offer: [kind, code] }, "");
  }
  return history.state?.offer;
}

/** @param {string} key */
function takeFromAddress(key) {
  const address = new URLSearchParams(location.hash.slice(1));
  const given = address.get(key)?.replace(/\W/g, "");
  address.delete(key);
  if (given !== undefined) {
    history.replaceState(null, "", location.pathname + location.search + (address.size ? `#${address}` : ""));
  }
  return given;
}

/** @param {string} token */
async function signInWith(token) {
  const me = await get("/v1/me", { token: token || "none" });
  signIn(me.player ?? null, token, me.name);
}

/** @param {string} token */
async function accept(token) {
  tabStore.set(OFFERED, token);
  try {
    await signInWith(token);
  } catch (error) {
    if (!(error instanceof Refused && error.code === "unauthorized")) throw error;
    watchOnly();
    notify("session", REVOKED);
  }
  for (const store of [tabStore, browserStore]) store.remove(OFFERED);
}

function showIdentity() {
  const who = identity();
  if (!who) return;
  const onclick = () => (!who.player?.startsWith("web:") || confirm(NO_WAY_BACK)) && signOut();
  update(
    /** @type {HTMLElement} */ (document.getElementById("identity")),
    who.player === null ? name(who.name) : h("a", { href: "/me" }, name(who.name)),
    h("button.quiet", { onclick }, "Sign out"),
  );
}

/** Any request finds out that a token was revoked, but a tab may have none to make. */
function recheck() {
  async function ask() {
    const me = !document.hidden && (await get("/v1/me", { patient: false }).catch(() => null));
    if (!me || !identity()) return;
    rememberName(me.name);
    showIdentity();
  }
  setInterval(ask, RECHECK_MS);
  addEventListener("visibilitychange", ask);
}
