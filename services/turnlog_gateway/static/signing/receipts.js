// The server's signed word on each command, kept to hold it to. Receipts are public, so they are
// the browser's and not a player's, and outlast signing out. A match is named by its path.
import { get } from "../core/http.js";
import { notify } from "../core/notices.js";
import { browserStore } from "../core/storage.js";
import { Cryptography } from "../verifier/crypto.js";
import { receiptText } from "../verifier/receipts.js";

/** @import { Receipt } from "../verifier/types.js" */
/**
 * @typedef {object} Kept
 * @property {Receipt[]} receipts The oldest first. One goes only once a later one is known to cover it.
 * @property {number} at When this was last written.
 * @property {"agrees" | "disagrees" | "elsewhere"} [log] What the final log, or any that contradicts them, was
 *   found to do. `elsewhere` if they are of another server's match.
 */

const PREFIX = "turnlog.receipts:";
const MOST = { matches: 300, receipts: 8 };
const WORTHLESS = "The server gave no valid receipt for your command, so you could not prove it if history changed.";

/** @type {string[]} */
let serverKeys = [];
/** Each new receipt is an event here, named by its path. */
export const arrivals = new EventTarget();

/**
 * @param {string} path
 * @returns {Kept | null}
 */
export function keptFor(path) {
  return JSON.parse(browserStore.get(PREFIX + path) ?? "null");
}

/** @param {Receipt[]} receipts */
export function latestOf(receipts) {
  return Math.max(...receipts.map(({ version }) => version));
}

/** The longest untouched first. */
export function allKept() {
  const paths = browserStore.keys(PREFIX).map((key) => key.slice(PREFIX.length));
  return paths.map((path) => ({ path, at: 0, ...keptFor(path) })).sort((a, b) => a.at - b.at);
}

/**
 * @param {string} path
 * @param {(kept: Kept) => Partial<Kept>} change
 */
export function revise(path, change) {
  const kept = keptFor(path);
  if (kept) write(path, { ...kept, ...change(kept) });
}

/** @param {string} path */
export function forget(path) {
  browserStore.remove(PREFIX + path);
}

/**
 * Keeps an accepted command's receipt, or says that it has none that counts.
 * @param {string} path
 * @param {Omit<Receipt, "key" | "signature"> & {receipt?: Receipt}} reply
 */
export async function keepReceipt(path, { game, match_id, version, head, receipt: given }) {
  const receipt = { game, match_id, version, head, key: given?.key ?? "", signature: given?.signature ?? "" };
  const valid = (await new Cryptography().holds(receipt, receiptText(receipt))) !== false;
  notify(PREFIX, valid ? null : WORTHLESS);
  if (!valid) return;
  const { receipts = [], log } = keptFor(path) ?? {};
  const others = receipts.filter(({ signature }) => signature !== receipt.signature).slice(0, MOST.receipts - 1);
  write(path, { receipts: [...others, receipt], log: log === "disagrees" ? log : undefined });
  if (!receipts.length) makeRoom();
  // A key that the server does not own to would bind it to nothing.
  isListed(receipt.key).then((listed) => listed || notify(PREFIX, WORTHLESS));
  if (log !== "disagrees") arrivals.dispatchEvent(new Event(path));
}

/**
 * Moves those that this server did not sign out of the way of those that it will.
 * @param {string} path
 * @param {string} key Their signer.
 * @returns {string} The path under which they are now.
 */
export function setAside(path, key) {
  const [aside, receipts] = [`${path}#${key}`, keptFor(path)?.receipts ?? []];
  const [theirs, rest] = [receipts.filter((each) => each.key === key), receipts.filter((each) => each.key !== key)];
  if (theirs.length) write(aside, { receipts: theirs, log: "elsewhere" });
  if (rest.length) write(path, { receipts: rest });
  else forget(path);
  return aside;
}

/**
 * Whether the server gives this key as one of its own.
 * @param {string} key
 */
export async function isListed(key) {
  if (!serverKeys.includes(key)) ({ keys: serverKeys } = await get("/v1/keys"));
  return serverKeys.includes(key);
}

/**
 * @param {string} path
 * @param {Omit<Kept, "at">} kept
 */
function write(path, kept) {
  browserStore.set(PREFIX + path, JSON.stringify({ ...kept, at: Date.now() }));
}

/** Those that have done their work go first, and evidence last. */
function makeRoom() {
  const worth = (/** @type {Partial<Kept>} */ { log }) => ["agrees", "elsewhere", undefined, "disagrees"].indexOf(log);
  const all = allKept().sort((a, b) => worth(a) - worth(b));
  for (const { path } of all.slice(0, -MOST.matches)) forget(path);
}
