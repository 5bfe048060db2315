// Talks to the gateway. The token travels only in a header.
import { put } from "./dom.js";

const KEY = "turnlog.token";
const RETRY_MS = 1500;

/** A tab keeps its own player, so that two can play in one browser. A new tab takes the last. */
function stores() {
  try {
    return [sessionStorage, localStorage];
  } catch {
    return [];
  }
}

function takeToken() {
  const address = new URLSearchParams(location.hash.slice(1));
  const given = address.get("token")?.replace(/\W/g, "");
  if (address.has("token")) {
    address.delete("token");
    history.replaceState(null, "", location.pathname + (address.size ? `#${address}` : ""));
  }
  const found = given || stores().map((store) => store.getItem(KEY)).find(Boolean);
  if (found) for (const store of stores().slice(0, given ? 2 : 1)) store.setItem(KEY, found);
  return found;
}

export let token = takeToken();

export function forgetToken() {
  for (const store of stores()) if (store.getItem(KEY) === token) store.removeItem(KEY);
  token = null;
}

export function randomHex() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function trouble(message) {
  put(document.getElementById("trouble"), message).hidden = !message;
}

export class Refused extends Error {
  constructor(status, { code, message }) {
    super(message);
    this.code = code;
    this.passing = status === 0 || status === 429 || status > 500;
  }
}

async function once(path, { query = {}, body, as = "json" }) {
  const pairs = Object.entries(query).flatMap(([key, values]) => [values ?? []].flat().map((value) => [key, value]));
  const options = { headers: token ? { authorization: `Bearer ${token}` } : {} };
  if (body) Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  let response;
  try {
    response = await fetch(pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path, options);
    if (response.ok) return await response[as]();
  } catch {
    throw new Refused(0, { message: "The gateway cannot be reached." });
  }
  const answer = await response.json().catch(() => ({}));
  throw new Refused(response.status, answer.error ?? { message: `The gateway answered ${response.status}.` });
}

/** Waits out passing trouble. That is safe for a command too, as each try has the same id. */
export async function api(path, options = {}) {
  if (options.body) options = { ...options, body: { id: randomHex(), ...options.body } };
  for (let tries = 0; ; tries++) {
    try {
      const answer = await once(path, options);
      if (tries) trouble(null);
      return answer;
    } catch (error) {
      if (!error.passing) {
        if (tries) trouble(null);
        throw error;
      }
      const unknown = options.body && (error.code === "unknown_outcome" || !error.code);
      trouble(unknown ? "It is not known yet whether that went through. Asking again…" : `${error.message} Retrying…`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Calls back with each record after a version, until the last. Browsers allow few connections
 * to one host, so a hidden tab lets go of its own unless `keep()` says otherwise. */
export function follow(path, after, onRecord, keep = () => false) {
  let source = null;
  let ended = false;
  const close = () => {
    source?.close();
    source = null;
  };
  const attend = () => {
    if (ended || (document.hidden && !keep())) return close();
    if (source) return;
    source = new EventSource(`${path}/events?after=${after}`);
    source.onmessage = ({ data }) => {
      const record = JSON.parse(data);
      after = record.version;
      ended = isOver(record);
      if (ended) close();
      onRecord(record);
    };
    source.onerror = () => {
      close();
      setTimeout(attend, RETRY_MS);
    };
  };
  document.addEventListener("visibilitychange", attend);
  addEventListener("pagehide", close);
  addEventListener("pageshow", attend);
  attend();
}

export function isOver({ status }) {
  return status === "finished" || status === "aborted";
}

/** Reads the commitment first: entropy made before it would prove nothing. */
export async function join(path) {
  const { commitment } = await api(path);
  return api(`${path}/join`, { body: { commitment, entropy: randomHex() } });
}
