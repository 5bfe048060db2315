// What a player is told, above any screen, when a log contradicts their receipt.
import { h, update } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { save } from "../screens/download.js";
import { forget, keptFor } from "./receipts.js";

/** @import { Receipt } from "../verifier/types.js" */

/** @type {Map<string, HTMLElement>} */
const alarms = new Map();

/**
 * @param {string} path
 * @param {string} log As the server now gives it.
 * @param {Receipt[]} receipts
 */
export function raiseAlarm(path, log, receipts) {
  const [{ game, match_id: matchId }] = receipts;
  const alarm = alarms.get(path) ?? h("section.card.alarm", { role: "alert" });
  if (!alarm.isConnected) document.querySelector("main")?.before(alarm);
  alarms.set(path, alarm);
  // On a phone the page scrolls itself to the next move, but the banner stays in sight.
  notify(alarm, "A log does not fit your receipt. The proof is at the top of this page.");
  const file = `${game}-${matchId}.proof.jsonl`;
  const href = `${game === "tournaments" ? "" : "/matches"}/${encodeURIComponent(game)}/${encodeURIComponent(matchId)}`;
  const dismiss = () => {
    if (!confirm("Delete your receipts for it? Unless you have downloaded the proof, it is lost.")) return;
    forget(path);
    alarm.remove();
    notify(alarm, null);
  };
  update(
    alarm,
    h("h2", "History was rewritten"),
    h(
      "p",
      ["The server signed a receipt for your part in ", h("a", { href }, matchId), ", "],
      "and its log no longer fits that. It has changed the record, or lost some of it. ",
      "Download the proof now, and show it to the organiser or the other players.",
    ),
    h("p.faint", "Anyone can check it: ", h("code", `turnlog verify ${file}`)),
    h(
      "div.choices",
      h("button.primary", { onclick: () => saveLines(file, log.trimEnd(), receipts) }, "Download the proof"),
      h("button", { onclick: dismiss }, "Dismiss"),
    ),
  );
}

/**
 * In the form that `verify --receipt` takes.
 * @param {string} path
 */
export function saveReceipts(path) {
  const receipts = keptFor(path)?.receipts;
  if (receipts) saveLines(`${receipts[0].game}-${receipts[0].match_id}.receipts.jsonl`, "", receipts);
}

/**
 * @param {string} file
 * @param {string} log
 * @param {Receipt[]} receipts
 */
function saveLines(file, log, receipts) {
  const lines = [log, ...receipts.map((receipt) => JSON.stringify({ receipt }))].filter(Boolean);
  save(new Blob([`${lines.join("\n")}\n`], { type: "application/x-ndjson" }), file);
}
