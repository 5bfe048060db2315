// The one way out for commands. Each is signed, stored until it is answered, and sent again as it
// was, after a reload too. So it is neither lost nor played twice.
import { ownSigner } from "../signing/key.js";
import { keepReceipt } from "../signing/receipts.js";
import { recordsAfter } from "../signing/records.js";
import { hexOf } from "../verifier/crypto.js";
import { commandText } from "../verifier/signatures.js";
import { get, Refused, request } from "./http.js";
import { notify } from "./notices.js";
import { identity, ownKey, token } from "./session.js";
import { browserStore } from "./storage.js";
import { pause } from "./timing.js";

/** @import { Point } from "../signing/records.js" */

/**
 * @typedef {object} Pending
 * @property {string} id
 * @property {string} game Or "tournaments".
 * @property {string} matchId
 * @property {{type: string, [field: string]: unknown}} command As its record will hold it: with no defaults.
 * @property {Point} [seen] The history that the player saw. Without it, the latest is signed.
 * @property {boolean} [isMove] Then it stands only after `seen`, or after outages that follow.
 * @property {string} [label] The command in its sender's words.
 * @property {import("../verifier/types.js").Signed | null} [signed] Null if this browser cannot sign.
 * @property {number} [again] How often it has been signed again.
 */

const MOST_SIGNINGS = 50;

/** @type {Set<Pending & {reply: Promise<any>}>} */
const underWay = new Set();

export function randomHex() {
  return hexOf(crypto.getRandomValues(new Uint8Array(16)).buffer);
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
 * @param {Pick<Pending, "seen" | "isMove" | "label">} [details]
 */
export function send(game, matchId, command, details = {}) {
  // Through JSON, so that what is signed is what will be sent.
  return deliver(JSON.parse(JSON.stringify({ id: randomHex(), game, matchId, command, ...details })));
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
  const key = keyOf(pending.id);
  const reply = pursue(pending, key).finally(() => {
    browserStore.remove(key);
    underWay.delete(entry);
  });
  const entry = { ...pending, reply };
  underWay.add(entry);
  return reply;
}

/**
 * @param {Pending} pending
 * @param {string} key Where it is stored.
 */
async function pursue(pending, key) {
  const path = pathOf(pending.game, pending.matchId);
  // Not after signing out, which has taken this player's commands away.
  const store = () => token() && browserStore.set(key, JSON.stringify(pending));
  store();
  for (;;) {
    if (pending.signed === undefined) {
      pending = await withSignature(pending);
      store();
    }
    const { id, again = 0, command, seen, signed } = pending;
    // A refusal is remembered, so each signature has an id of its own. All tabs arrive at the same.
    const body = { id: again ? `${id}.${again}` : id, command, expect_version: seen?.version, include: ["receipt"] };
    try {
      const reply = await request(`${path}/commands`, { body: signed ? { ...body, signed } : body });
      await keepReceipt(path, reply);
      return reply;
    } catch (error) {
      const overtaken = error instanceof Refused && error.code === "version_conflict";
      const next = overtaken && signed && again < MOST_SIGNINGS && (await afterConflict(pending));
      if (!next) throw error;
      pending = { ...next, again: again + 1, signed: undefined };
    }
  }
}

/**
 * @param {Pending} pending
 * @returns {Promise<Pending>}
 */
async function withSignature(pending) {
  const { game, matchId, command, isMove } = pending;
  const [player, { sign }] = [identity()?.player ?? null, await ownSigner()];
  if (!sign) return { ...pending, seen: isMove ? pending.seen : undefined, signed: null };
  const seen = command.type === "create" ? undefined : (pending.seen ?? (await look(pending)));
  try {
    const text = commandText({ game, match_id: matchId, player, prev: seen?.head ?? null, command });
    return { ...pending, seen, signed: await sign(text) };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Refused(400, { code: "malformed", message: `A log cannot hold ${error.message}.` });
  }
}

/**
 * What to sign now that another record has come first. Null if the player must look for themselves.
 * @param {Pending} pending
 * @returns {Promise<Pending | null>}
 */
async function afterConflict(pending) {
  const { game, matchId, seen, isMove, again = 0 } = pending;
  // A crowd that signs up at once must not come back at once.
  await pause(Math.min(100 * again, 2000) * Math.random());
  const latest = await look(pending);
  if (!isMove || !seen) return { ...pending, seen: latest };
  const between = await recordsAfter(pathOf(game, matchId), seen, latest.version);
  const last = between?.every(({ command }) => command.type === "outage") && between.at(-1);
  return last ? { ...pending, seen: { version: last.version, head: last.head } } : null;
}

/**
 * @param {Pending} pending
 * @returns {Promise<Point>}
 */
async function look({ game, matchId }) {
  const { version, head } = await request(`${pathOf(game, matchId)}/commands`, { body: { command: { type: "view" } } });
  return { version, head };
}
