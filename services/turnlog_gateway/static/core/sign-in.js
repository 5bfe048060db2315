// Finds out who is here: from a link, or from what the browser remembers.
import { get, Refused } from "./http.js";
import { notify } from "./notices.js";
import { identity, REVOKED, resume, signIn, watchOnly } from "./session.js";
import { browserStore, tabStore } from "./storage.js";

/** A token whose player is not known yet. Release 0.1.0 kept every token under this key. */
const OFFERED = "turnlog.token";
const RECHECK_MS = 15_000;

export async function identify() {
  addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());
  const told = resume();
  const offered = takeFromAddress() ?? tabStore.get(OFFERED) ?? browserStore.get(OFFERED);
  if (offered !== null) await accept(offered);
  else notify("session", told);
  if (identity()) recheck();
  return identity();
}

function takeFromAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const given = address.get("token")?.replace(/\W/g, "");
  address.delete("token");
  if (given !== undefined) {
    history.replaceState(null, "", location.pathname + location.search + (address.size ? `#${address}` : ""));
  }
  return given;
}

/** @param {string} token */
async function accept(token) {
  tabStore.set(OFFERED, token);
  try {
    signIn((await get("/v1/me", { token: token || "none" })).player ?? null, token);
  } catch (error) {
    if (!(error instanceof Refused && error.code === "unauthorized")) throw error;
    watchOnly();
    notify("session", REVOKED);
  }
  for (const store of [tabStore, browserStore]) store.remove(OFFERED);
}

/** Any request finds out that a token was revoked, but a tab may have none to make. */
function recheck() {
  const ask = () => document.hidden || get("/v1/me", { patient: false }).catch(() => {});
  setInterval(ask, RECHECK_MS);
  addEventListener("visibilitychange", ask);
}
