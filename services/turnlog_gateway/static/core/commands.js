// The one way out for commands. Each is stored until it is answered, and sent again under the same
// id, after a reload too. So it is neither lost nor played twice.
import { get, Refused, request } from "./http.js";
import { notify } from "./notices.js";
import { ownKey } from "./session.js";
import { browserStore } from "./storage.js";

/**
 * @typedef {object} Pending
 * @property {string} id
 * @property {string} game Or "tournaments".
 * @property {string} matchId
 * @property {{type: string, [field: string]: unknown}} command
 * @property {number} [expectVersion]
 * @property {string} [label] The command in its sender's words.
 */

/** @type {Set<Pending & {reply: Promise<any>}>} */
const underWay = new Set();

export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Where the gateway serves a match or a tournament.
 * @param {string} game
 * @param {string} matchId
 */
export function pathOf(game, matchId) {
  const [kind, id] = [game, matchId].map(encodeURIComponent);
  return game === "tournaments" ? `/v1/tournaments/${id}` : `/v1/${kind}/matches/${id}`;
}

/**
 * Gives the reply, however long that takes, or throws `Refused`.
 * @param {string} game
 * @param {string} matchId
 * @param {Pending["command"]} command
 * @param {Pick<Pending, "expectVersion" | "label">} [details]
 */
export function send(game, matchId, command, details = {}) {
  const pending = { id: randomHex(), game, matchId, command, ...details };
  browserStore.set(keyOf(pending.id), JSON.stringify(pending));
  return deliver(pending);
}

/**
 * Takes a seat or checks in. It reads the commitment first: entropy made before it would prove nothing.
 * @param {string} game
 * @param {string} matchId
 */
export async function join(game, matchId) {
  const { commitment } = await get(pathOf(game, matchId));
  return send(game, matchId, { type: "join", commitment, entropy: randomHex() });
}

/**
 * The commands to a match that have no reply yet.
 * @param {string} game
 * @param {string} matchId
 */
export function pendingFor(game, matchId) {
  return [...underWay].filter((each) => each.game === game && each.matchId === matchId);
}

/** Sends what this player's earlier pages left unanswered. */
export function sendLeftovers() {
  for (const key of browserStore.keys(keyOf(""))) {
    /** @type {Pending | null} */
    const pending = JSON.parse(browserStore.get(key) ?? "null");
    if (!pending) continue; // Another tab has just had its reply.
    deliver(pending).catch((error) => {
      if (!(error instanceof Refused)) throw error;
      notify(key, `“${pending.label ?? pending.command.type}” was refused: ${error.message}`);
    });
  }
}

/** @param {string} id */
function keyOf(id) {
  return ownKey(`pending:${id}`);
}

/** @param {Pending} pending */
function deliver(pending) {
  const { id, game, matchId, command, expectVersion } = pending;
  const key = keyOf(id);
  const body = { id, command, expect_version: expectVersion };
  const reply = request(`${pathOf(game, matchId)}/commands`, { body }).finally(() => {
    browserStore.remove(key);
    underWay.delete(entry);
  });
  const entry = { ...pending, reply };
  underWay.add(entry);
  return reply;
}
