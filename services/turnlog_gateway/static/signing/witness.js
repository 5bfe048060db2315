// Holds the server to its receipts, and raises the alarm if its history no longer fits them.
import { get, Refused, request } from "../core/http.js";
import { identity } from "../core/session.js";
import { coalesced } from "../core/timing.js";
import { isOver } from "../core/views.js";
import { Unreadable } from "../verifier/reading.js";
import { verify } from "../verifier/verify.js";
import { raiseAlarm } from "./alarm.js";
import { allKept, arrivals, keepReceipt, keptFor, revise } from "./receipts.js";
import { inOneHistory } from "./records.js";

/** @import { Receipt } from "../verifier/types.js" */
/** @import { Point } from "./records.js" */

const MOST_A_VISIT = 10;
const CONTRADICTIONS = ["rewritten", "receipt", "chain"];

/** Checks a match or tournament whose page is open: at each new receipt, and whenever it is told of a change. */
export class Witness {
  /** @type {Point | undefined} */
  #shown;
  #ended = false;
  #check;

  /**
   * @param {string} path
   * @param {() => void} [checked]
   */
  constructor(path, checked) {
    this.#check = coalesced(async () => {
      await (this.#ended ? checkLog(path) : checkLatest(path, this.#shown));
      checked?.();
    });
    arrivals.addEventListener(path, this.#check);
  }

  /** @param {Point} [shown] */
  see(shown) {
    this.#shown = shown;
    this.#check();
  }

  finish() {
    this.#ended = true;
    this.#check();
  }
}

/**
 * Checks that the receipts, and what is in sight, lie in one history. It reads only the records between.
 * @param {string} path
 * @param {Point} [shown]
 */
async function checkLatest(path, shown) {
  const kept = keptFor(path);
  if (!kept || !isSecureContext) return;
  const { receipts, log } = kept;
  if (log === "disagrees" || !(await inOneHistory(path, shown ? [...receipts, shown] : receipts))) await checkLog(path);
  else revise(path, (now) => ({ receipts: uncovered(now.receipts, receipts) }));
}

/** @param {string} path */
async function checkLog(path) {
  // Read first, so that an honest log cannot be the older.
  const receipts = keptFor(path)?.receipts;
  if (!receipts || !isSecureContext) return;
  /** @type {string} */
  const log = await get(`${path}/log`, { as: "text" });
  const report = await verify(log, { receipts }).catch((error) => {
    if (!(error instanceof Unreadable)) throw error;
  });
  if (report && !report.problems.some(({ check }) => CONTRADICTIONS.includes(check))) {
    const final = !report.problems.some(({ check }) => check === "unfinished");
    revise(path, (now) => ({ receipts: uncovered(now.receipts, receipts), log: final ? "agrees" : undefined }));
    return;
  }
  revise(path, () => ({ log: "disagrees" }));
  raiseAlarm(path, log, receipts);
  const [summary] = report?.logs ?? [];
  if (summary && !summary.signer) await pinDown(path, log, summary.records);
}

/** For matches that ended while their page was closed. Each visit takes the longest unchecked. */
export async function checkEnded() {
  const unsettled = allKept().filter(({ log }) => log !== "agrees");
  for (const { path, log } of unsettled.slice(0, MOST_A_VISIT)) {
    revise(path, () => ({}));
    try {
      if (log === "disagrees" || isOver(await get(path))) await checkLog(path);
    } catch (error) {
      if (!(error instanceof Refused)) throw error; // Such as one that has been archived.
    }
  }
}

/**
 * Anyone could make up a log with no seal. A receipt for it shows that it is the server's.
 * @param {string} path
 * @param {string} log
 * @param {number} version Its last.
 */
async function pinDown(path, log, version) {
  if (!identity()) return;
  const body = { command: { type: "view", version }, include: ["receipt"] };
  await keepReceipt(path, await request(`${path}/commands`, { body }));
  const kept = keptFor(path);
  if (kept) raiseAlarm(path, log, kept.receipts);
}

/**
 * @param {Receipt[]} receipts
 * @param {Receipt[]} agreeing Those found to lie in one history, of which the latest covers the rest.
 */
function uncovered(receipts, agreeing) {
  const latest = Math.max(...agreeing.map(({ version }) => version));
  const covered = agreeing.filter(({ version }) => version < latest).map(({ signature }) => signature);
  return receipts.filter(({ signature }) => !covered.includes(signature));
}
