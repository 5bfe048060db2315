// A second verifier, made from docs/log-format.md. It shares no code with `turnlog verify`, and runs no rules.
import { BundleCheck, TOURNAMENTS } from "./bundle.js";
import { Cryptography } from "./crypto.js";
import { entriesIn } from "./entries.js";
import { LogCheck } from "./log.js";
import { Unreadable } from "./reading.js";
import { disputeOver } from "./receipts.js";
import { SignatureCheck } from "./signatures.js";

/** @import { Source } from "./reading.js" */
/** @import { LogRecord, Problem, Receipt, Report, Seal, Trust } from "./types.js" */

/**
 * Checks a log, or a tournament's bundle. Receipts may stand in the same file, which makes it a proof.
 * Throws `Unreadable` if it is none of these.
 * @param {Source} source
 * @param {Trust} [trust]
 * @returns {Promise<Report>}
 */
export async function verify(source, { keys = [], receipts = [], players = {} } = {}) {
  const check = new FileCheck(keys, players);
  for await (const entry of entriesIn(source)) {
    if ("record" in entry) await check.addRecord(entry.record, entry.text);
    else if ("seal" in entry) check.addSeal(entry.seal);
    else check.receipts.push(entry.receipt);
  }
  for (const receipt of Array.isArray(receipts) ? receipts : await receiptsIn(receipts)) check.receipts.push(receipt);
  return check.finish();
}

/**
 * From a file of receipts, of the replies that brought them, or from a proof.
 * @param {Source} source
 */
export async function receiptsIn(source) {
  const receipts = [];
  for await (const entry of entriesIn(source)) if ("receipt" in entry) receipts.push(entry.receipt);
  if (!receipts.length) throw new Unreadable("It holds no receipt.");
  return receipts;
}

class FileCheck {
  /** @type {Receipt[]} */
  receipts = [];
  /** @type {LogCheck[]} */
  #logs = [];
  /** @type {BundleCheck | null} */
  #bundle = null;
  #cryptography = new Cryptography();
  #signatures;
  #keys;

  /**
   * @param {string[]} keys
   * @param {Record<string, string[]>} players
   */
  constructor(keys, players) {
    this.#keys = keys;
    this.#signatures = new SignatureCheck(players, this.#cryptography);
  }

  /**
   * @param {LogRecord} record
   * @param {string} text
   */
  async addRecord(record, text) {
    let log = this.#logs.at(-1);
    if (!log || (record.version === 1 && (log.seal || labelOf(log) !== labelOf(record)))) {
      log = new LogCheck(record, this.#cryptography);
      if (this.#logs.push(log) === 1 && log.game === TOURNAMENTS) this.#bundle = new BundleCheck(log);
    }
    if (log.seal) log.fail("seal", null, "A record comes after the seal.");
    await log.add(record, text);
    await this.#signatures.add(log, record);
    if (log === this.#bundle?.tournament) this.#bundle.add(record);
  }

  /** @param {Seal} seal */
  addSeal(seal) {
    const log = this.#logs.at(-1);
    if (!log) throw new Unreadable("It has a seal before any record.");
    if (log.seal) log.fail("seal", null, "The log has two seals.");
    log.seal ??= seal;
  }

  /** @returns {Promise<Report>} */
  async finish() {
    if (!this.#logs.length) throw new Unreadable("It holds no log.");
    const logs = [];
    for (const log of this.#logs) logs.push(await log.finish(this.#keys));
    const missing = this.#bundle?.finish(this.#logs.slice(1)) ?? [];
    const disputes = await this.#disputes();
    for (const player of this.#signatures.strangers)
      this.#logs[0].fail("signature", null, `A key was given for ${player}, who has no command in this file.`);
    const problems = [...this.#logs.flatMap((log) => log.problems), ...missing, ...disputes];
    const lacks = await this.#cryptography.lacks();
    const passed = lacks ? "incomplete" : "verified";
    return {
      outcome: problems.length ? "failed" : passed,
      lacks,
      problems,
      incidents: this.#signatures.incidents,
      logs,
      players: this.#signatures.tallies,
      receipts: lacks ? 0 : this.receipts.length - disputes.length,
      signer_checked: this.#keys.length > 0,
    };
  }

  async #disputes() {
    /** @type {Map<string, LogCheck>} */
    const logs = new Map();
    /** @type {Problem[]} */
    const disputes = [];
    for (const log of this.#logs) {
      if (logs.has(labelOf(log))) log.fail("bundle", null, "The file has two logs of this match.");
      else logs.set(labelOf(log), log);
    }
    for (const receipt of this.receipts) {
      const { game, match_id, version } = receipt;
      const dispute = await disputeOver(receipt, logs.get(labelOf(receipt)), this.#keys, this.#cryptography);
      if (dispute) disputes.push({ check: dispute[0], game, match_id, version, message: dispute[1] });
    }
    return disputes;
  }
}

/** @param {{game: string, match_id: string}} match */
export function labelOf({ game, match_id }) {
  return `${game}/${match_id}`;
}
