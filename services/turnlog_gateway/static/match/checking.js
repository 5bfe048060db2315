// Verifies a match that has ended, in this browser.
import { pathOf } from "../core/commands.js";
import { h } from "../core/dom.js";
import { get } from "../core/http.js";
import { examine } from "../replay/findings.js";
import { Unreadable } from "../verifier/reading.js";

/**
 * @param {import("../core/views.js").View} view
 * @param {import("../verifier/types.js").Receipt[]} [receipts]
 * @returns {Promise<import("../replay/findings.js").Checked>}
 */
export async function checkHere({ game, match_id: matchId, version }, receipts) {
  const path = pathOf(game, matchId);
  const [report, audit, { keys }] = await Promise.all([
    get(`${path}/log`, { as: "blob" }).then((log) => examine(log, { receipts })),
    get(`${path}/verdict`),
    get("/v1/keys"),
  ]);
  if (report instanceof Unreadable) return { report };
  const [log] = report.logs;
  if (log.game !== game || log.match_id !== matchId || log.records !== version)
    return { report: new Unreadable("The server sent another log than that of the match which it shows.") };
  // The server's list of its keys is its own word too, so they are not passed as trusted.
  const note = [
    log.signer && `This server ${keys.includes(log.signer) ? "lists" : "does not list"} that key as its own. `,
    h("a", { href: "/verify", target: "_blank" }, "Check a log against keys that you trust"),
    ".",
  ];
  return { report, note: report.outcome === "verified" && audit.verdict.ok && note, audit, auditor: "this server" };
}
