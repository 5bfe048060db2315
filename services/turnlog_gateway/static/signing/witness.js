// Holds the server to its receipts, and raises the alarm if its history no longer fits them.
import { get, Refused, request } from "../core/http.js";
import { identity } from "../core/session.js";
import { isOver } from "../core/views.js";
import { Unreadable } from "../verifier/reading.js";
import { verify } from "../verifier/verify.js";
import { raiseAlarm } from "./alarm.js";
import { allKept, keepReceipt, keptFor, revise } from "./receipts.js";
import { inOneHistory } from "./records.js";

/** @import { Receipt } from "../verifier/types.js" */

const MOST_A_VISIT = 10;
const CONTRADICTIONS = ["rewritten", "receipt", "chain"];

/**
 * Checks that the receipts, and what is in sight, lie in one history. It reads only the records between.
 * @param {string} path
 * @param {import("./records.js").Point} [shown]
 */
export async function checkLatest(path, shown) {
  const kept = keptFor(path);
  if (!kept || !isSecureContext) return;
  const { receipts, log } = kept;
  if (log === "disagrees" || !(await inOneHistory(path, shown ? [...receipts, shown] : receipts))) await checkLog(path);
  else revise(path, (now) => ({ receipts: uncovered(now.receipts, receipts) }));
}

/**
 * Checks the whole log against the receipts. Says whether it could, and found that they agree.
 * @param {string} path
 */
export async function checkLog(path) {
  // Read first, so that an honest log cannot be the older.
  const receipts = keptFor(path)?.receipts;
  if (!receipts || !isSecureContext) return false;
  /** @type {string} */
  const log = await get(`${path}/log`, { as: "text" });
  const report = await verify(log, { receipts }).catch((error) => {
    if (!(error instanceof Unreadable)) throw error;
  });
  if (report && !report.problems.some(({ check }) => CONTRADICTIONS.includes(check))) {
    const final = !report.problems.some(({ check }) => check === "unfinished");
    revise(path, (now) => ({ receipts: uncovered(now.receipts, receipts), log: final ? "agrees" : undefined }));
    return true;
  }
  revise(path, () => ({ log: "disagrees" }));
  raiseAlarm(path, log, receipts);
  const [summary] = report?.logs ?? [];
  if (summary && !summary.signer) await pinDown(path, log, summary.records);
  return false;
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
