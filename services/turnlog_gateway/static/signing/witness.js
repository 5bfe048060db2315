// Holds the server to its receipts, and raises the alarm if its history no longer fits them.
import { get, Refused, request } from "../core/http.js";
import { identity } from "../core/session.js";
import { coalesced } from "../core/timing.js";
import { isOver } from "../core/views.js";
import { examine } from "../replay/findings.js";
import { Unreadable } from "../verifier/reading.js";
import { raiseAlarm, tellOfOtherServer } from "./alarm.js";
import { allKept, arrivals, isListed, keepReceipt, keptFor, latestOf, revise, setAside } from "./receipts.js";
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
    return this.#check();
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

/**
 * @param {string} path
 * @returns {Promise<void>}
 */
async function checkLog(path) {
  // Read first, so that an honest log cannot be the older.
  const receipts = keptFor(path)?.receipts;
  if (!receipts || !isSecureContext) return;
  /** @type {string} */
  const log = (await get(`${path}/log`, { as: "text" }).catch(unlessUnknown)) ?? "";
  const found = await examine(log, { receipts });
  const report = found instanceof Unreadable ? null : found;
  if (report && !report.problems.some(({ check }) => CONTRADICTIONS.includes(check))) {
    const final = !report.problems.some(({ check }) => check === "unfinished");
    revise(path, (now) => ({ receipts: uncovered(now.receipts, receipts), log: final ? "agrees" : undefined }));
    return;
  }
  for (const { key } of receipts) {
    if (await isListed(key)) continue;
    if (!log) return; // Another server's match, and none here that it could be taken for.
    tellOfOtherServer(setAside(path, key));
    return checkLog(path);
  }
  revise(path, () => ({ log: "disagrees" }));
  const [summary] = report?.logs ?? [];
  const alarm = () => raiseAlarm(path, log, keptFor(path)?.receipts ?? receipts, report);
  alarm();
  if (summary && !summary.signer && identity()) await pinDown(path, summary.records).then(alarm);
}

/** For matches whose page is closed: those that have ended, or are gone. Each visit takes the longest unchecked. */
export async function checkEnded() {
  const unsettled = allKept().filter(({ log }) => log !== "agrees");
  for (const { path, log } of unsettled.slice(0, MOST_A_VISIT)) {
    revise(path, () => ({}));
    try {
      if (log === "elsewhere") tellOfOtherServer(path);
      else if (log === "disagrees" || !(await goesOn(path))) await checkLog(path);
    } catch (error) {
      if (!(error instanceof Refused)) throw error; // Such as an archived one that history has no copy of.
    }
  }
}

/** @param {string} path */
async function goesOn(path) {
  const view = await get(path).catch(unlessUnknown);
  return view && !isOver(view);
}

/** @param {unknown} error */
function unlessUnknown(error) {
  if (!(error instanceof Refused && error.code === "unknown_match")) throw error;
}

/**
 * Anyone could make up a log with no seal. A receipt for it shows that it is the server's.
 * @param {string} path
 * @param {number} version Its last.
 */
async function pinDown(path, version) {
  const body = { command: { type: "view", version }, include: ["receipt"] };
  await keepReceipt(path, await request(`${path}/commands`, { body }));
}

/**
 * @param {Receipt[]} receipts
 * @param {Receipt[]} agreeing Those found to lie in one history, of which the latest covers the rest.
 */
function uncovered(receipts, agreeing) {
  const latest = latestOf(agreeing);
  const covered = agreeing.filter(({ version }) => version < latest).map(({ signature }) => signature);
  return receipts.filter(({ signature }) => !covered.includes(signature));
}
