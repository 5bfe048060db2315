// Holds logs to what the server signed while they were being written.

/** @import { Cryptography } from "./crypto.js" */
/** @import { LogCheck } from "./log.js" */
/** @import { Check, Receipt } from "./types.js" */

/** @param {Receipt} receipt */
export function receiptText({ game, match_id, version, head }) {
  return `turnlog-receipt-v1:${game}:${match_id}:${version}:${head}`;
}

/**
 * What is wrong, if anything.
 * @param {Receipt} receipt
 * @param {LogCheck | undefined} log
 * @param {string[]} keys Those that are trusted, if any.
 * @param {Cryptography} cryptography
 * @returns {Promise<[Check, string] | null>}
 */
export async function disputeOver(receipt, log, keys, cryptography) {
  const { version, head, key } = receipt;
  const good = await cryptography.holds(receipt, receiptText(receipt));
  if (good === false) return ["receipt", "The receipt's signature is wrong."];
  if (keys.length && !keys.includes(key)) return ["receipt", `The receipt's key is not one that you trust: ${key}`];
  if (!log) return ["receipt", "There is a receipt for this match, but no log of it."];
  const hash = log.hashes[version - 1];
  if (hash === head || hash === null) return null;
  if (hash === undefined && !log.ended) return ["receipt", "The log stops before the record that a receipt is for."];
  if (!good) return ["receipt", "A receipt disagrees with the log. Its signature could not be checked here."];
  if (!keys.length && log.seal && log.seal.key !== key)
    return ["receipt", `A receipt disagrees with the log, but another key than the seal's signed it: ${key}`];
  return ["rewritten", "History was rewritten: the server signed a receipt for a record that this log does not have."];
}
