// What a player is told, above any screen, when a log contradicts their receipt.
import { h, update } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { save } from "../screens/download.js";
import { forget, keptFor, latestOf } from "./receipts.js";
import { fingerprint } from "./words.js";

/** @import { Receipt } from "../verifier/types.js" */

/** @type {Map<string, HTMLElement>} */
const cards = new Map();

/**
 * @param {string} path
 * @param {string} log As the server now gives it. Empty if it knows no such match.
 * @param {Receipt[]} receipts
 * @param {import("../verifier/types.js").Report | null} report Of that log, if it can be read.
 */
export function raiseAlarm(path, log, receipts, report) {
  const [{ game, match_id: matchId }] = receipts;
  const disputed = report?.problems.find(({ check }) => check === "rewritten" || check === "receipt");
  const [signed, last] = [disputed?.version ?? latestOf(receipts), report?.logs[0].records ?? Infinity];
  const file = `${game}-${matchId}.proof.jsonl`;
  const href = `${game === "tournaments" ? "" : "/matches"}/${encodeURIComponent(game)}/${encodeURIComponent(matchId)}`;
  const now = last < signed ? `its log now ends at version ${last}` : "its log no longer fits that";
  const card = show(
    path,
    "alarm",
    log && last >= signed ? "History was rewritten" : "History was lost",
    [
      h(
        "p",
        [`The server signed a receipt for version ${signed} of `, h("a", { href }, matchId), ", but "],
        log ? now : "it now knows of no such match",
        ". It may have been restored from an older backup, or someone may have changed the record. ",
        "Download the proof now, and show it to the organiser or the other players.",
      ),
      log !== "" && h("p.faint", "Anyone can check it: ", h("code", `turnlog verify ${file}`)),
    ],
    h("button.primary", { onclick: () => saveLines(file, log.trimEnd(), receipts) }, "Download the proof"),
  );
  // On a phone the page scrolls itself to the next move, but the banner stays in sight.
  notify(card, "A log does not fit your receipt. The proof is at the top of this page.");
}

/**
 * No alarm, since one address may serve one server after another.
 * @param {string} path Of receipts that were set aside.
 */
export function tellOfOtherServer(path) {
  const [receipt] = keptFor(path)?.receipts ?? [];
  if (!receipt) return;
  const words = h(
    "p",
    [`This browser has a receipt for a different ${receipt.match_id}, signed by the key `, fingerprint(receipt.key)],
    ", which this server does not list. If another server had this address before, that is harmless. ",
    "If not, this one has changed its key and rewritten the match.",
  );
  const button = h("button", { onclick: () => saveReceipts(path) }, "Download that receipt");
  show(path, "aside", "A receipt from another server", words, button);
}

/**
 * @param {string} path
 * @param {"alarm" | "aside"} kind
 * @param {string} heading
 * @param {import("../core/dom.js").Child} words
 * @param {HTMLElement} download
 */
function show(path, kind, heading, words, download) {
  const card = cards.get(path) ?? h(`section.card.${kind}`, { role: kind === "alarm" ? "alert" : "status" });
  if (!card.isConnected) document.querySelector("main")?.before(card);
  cards.set(path, card);
  const dismiss = () => {
    if (!confirm("Delete these receipts? Unless you have downloaded them, they are lost.")) return;
    forget(path);
    card.remove();
    notify(card, null);
  };
  update(card, h("h2", heading), words, h("div.choices", download, h("button", { onclick: dismiss }, "Dismiss")));
  return card;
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
