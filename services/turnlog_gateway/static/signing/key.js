// The player's Ed25519 key. The browser makes it, lets no script read its private half, and keeps
// it in IndexedDB. It outlasts signing out, since a signed tournament takes no other.
import { identity } from "../core/session.js";
import { hexOf } from "../verifier/crypto.js";

/** @import { Signed } from "../verifier/types.js" */
/** @typedef {{key: string, sign: (text: string) => Promise<Signed>, lack?: undefined}} Signer */
/** @typedef {{key?: undefined, sign?: undefined, lack: string}} NoSigner `lack` says why there is no key. */

const [DATABASE, KEYS] = ["turnlog", "keys"];
const ALGORITHM = { name: "Ed25519" };
/** Storage can hang without failing, and a move cannot wait for it. */
const PATIENCE_MS = 10_000;

/** @type {Map<string, Promise<Signer | NoSigner>>} */
const signers = new Map();

/** For the player who is signed in. The key is made when it is first asked for. */
export function ownSigner() {
  const player = identity()?.player ?? "";
  const signer = signers.get(player) ?? load(player);
  signers.set(player, signer);
  return signer;
}

/**
 * @param {string} player
 * @returns {Promise<Signer | NoSigner>}
 */
async function load(player) {
  if (!isSecureContext) return { lack: "the page is not served over HTTPS" };
  const fresh = await crypto.subtle.generateKey(ALGORITHM, false, ["sign"]).catch(() => null);
  if (!fresh) return { lack: "it is too old for Ed25519" };
  const pair = await firstKept(player, /** @type {CryptoKeyPair} */ (fresh)).catch(() => null);
  if (!pair) return { lack: "it does not let this site store a key" };
  const key = hexOf(await crypto.subtle.exportKey("raw", pair.publicKey));
  return {
    key,
    async sign(text) {
      const bytes = new TextEncoder().encode(text);
      return { key, signature: hexOf(await crypto.subtle.sign(ALGORITHM, pair.privateKey, bytes)) };
    },
  };
}

/**
 * The player's stored pair, which is `fresh` if they had none. One transaction, so that tabs agree.
 * @param {string} player
 * @param {CryptoKeyPair} fresh
 * @returns {Promise<CryptoKeyPair>}
 */
function firstKept(player, fresh) {
  return new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE_MS);
    const opening = indexedDB.open(DATABASE, 1);
    opening.onerror = reject;
    opening.onupgradeneeded = () => opening.result.createObjectStore(KEYS);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(KEYS, "readwrite", { durability: "strict" });
      const store = transaction.objectStore(KEYS);
      const found = store.get(player);
      found.onsuccess = () => found.result === undefined && store.add(fresh, player);
      transaction.oncomplete = () => resolve(found.result ?? fresh);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}
