// Requests to the gateway, each with a time limit. The token travels only in a header.
import { notify } from "./notices.js";
import { token as ownToken, revoked } from "./session.js";
import { pause, Watchdog } from "./timing.js";

export const AWAY = "The server is not answering, so this page may be out of date. Trying again…";
export const RETRY_MS = 1000;
/** How long a try may hear nothing. It grows with each try, so that a slow answer arrives at last. */
const SILENCE_MS = { first: 4000, more: 2000, most: 30_000 };

/**
 * @typedef {object} Options
 * @property {Record<string, unknown>} [query] A list is repeated, and null is left out.
 * @property {"json" | "text" | "blob"} [as]
 * @property {string} [token] In place of the session's.
 * @property {boolean} [patient] If false, passing trouble is thrown, and not waited out.
 * @property {object} [body] Makes it a POST. Commands go through `commands.js`.
 * @property {"DELETE"} [method]
 */

export class Refused extends Error {
  /**
   * @param {number} status 0 if no answer came.
   * @param {{code?: string, message: string}} error
   */
  constructor(status, { code = "unavailable", message }) {
    super(message);
    this.code = code;
    this.status = status;
    this.passing = [0, 408, 429].includes(status) || status > 500;
  }
}

/**
 * Waits out passing trouble, and says so meanwhile. Throws `Refused` for any other.
 * @param {string} path
 * @param {Omit<Options, "body">} [options]
 */
export function get(path, options) {
  return request(path, options);
}

/**
 * Like `get`. A body must be safe to send twice, unless `patient` is false.
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function request(path, options = {}) {
  const cause = Symbol();
  try {
    for (let tries = 0; ; tries++) {
      try {
        const response = await open(
          path,
          options,
          Math.min(SILENCE_MS.first + SILENCE_MS.more * tries, SILENCE_MS.most),
        );
        return await response[options.as ?? "json"]().catch(unreachable);
      } catch (error) {
        if (!(error instanceof Refused && error.passing) || options.patient === false) throw error;
        notify(cause, error.status === 429 ? `${error.message} Trying again…` : AWAY);
        await pause(RETRY_MS);
      }
    }
  } finally {
    notify(cause, null);
  }
}

/**
 * For what must not be sent twice: a single try, which waits long.
 * @param {string} path
 * @param {Options} options
 * @returns {Promise<any>}
 */
export async function once(path, options) {
  return (await open(path, options, SILENCE_MS.most)).json().catch(unreachable);
}

/**
 * One try. It fails, before or during the body, once nothing has come for `silenceMs`.
 * @param {string} path
 * @param {Options} options
 * @param {number} silenceMs
 */
export async function open(path, { query = {}, body, token, method }, silenceMs, stop = new AbortController()) {
  const bearer = token ?? ownToken();
  const search = new URLSearchParams();
  for (const [key, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) search.append(key, String(value));
  }
  const watchdog = new Watchdog(silenceMs, () => stop.abort());
  watchdog.feed();
  const response = await fetch(search.size ? `${path}?${search}` : path, {
    method: method ?? (body ? "POST" : "GET"),
    body: body && JSON.stringify(body),
    headers: bearer ? { authorization: `Bearer ${bearer}` } : {},
    signal: stop.signal,
  }).catch(unreachable);
  const watched = new TransformStream({
    transform(chunk, stream) {
      watchdog.feed();
      stream.enqueue(chunk);
    },
    flush: () => watchdog.stop(),
  });
  const answer = new Response(response.body?.pipeThrough(watched), { headers: response.headers });
  if (response.ok) return answer;
  const { error } = (await answer.json().catch(() => null)) ?? {};
  if (error?.code === "unauthorized" && bearer && !token) revoked(bearer);
  throw new Refused(response.status, error ?? { message: `The server answered ${response.status}.` });
}

/** @returns {never} */
function unreachable() {
  throw new Refused(0, { message: "The server cannot be reached." });
}
