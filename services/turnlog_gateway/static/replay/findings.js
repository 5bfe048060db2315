// Shows what this browser's own verifier found.
import { h } from "../core/dom.js";
import { Unreadable } from "../verifier/reading.js";
import { verify } from "../verifier/verify.js";
import { harmless, inWords } from "../verifier/words.js";

/**
 * @typedef {object} Checked
 * @property {import("../verifier/types.js").Report | Unreadable} report
 * @property {import("../core/dom.js").Child} [note]
 * @property {import("./types.js").Audit} [audit] What `turnlog verify` said, by the word of `auditor`.
 * @property {string} [auditor]
 */

const MOST_LINES = 200;

/**
 * Like `verify`, but gives its refusal as a value.
 * @param {Parameters<typeof verify>} given
 */
export function examine(...given) {
  return verify(...given).catch((error) => {
    if (error instanceof Unreadable) return error;
    throw error;
  });
}

/**
 * @param {Checked} checked
 * @param {string} file
 */
export function findings({ report, note, audit, auditor }, file) {
  if (report instanceof Unreadable)
    return h("div.findings", h("p.verdict.bad", "✗ Cannot be read"), h("p", harmless(report.message)));
  // Someone else's word cannot verify a log, but their own doubt of it counts.
  const doubted = audit?.verdict.ok === false;
  const outcome = doubted ? "failed" : report.outcome;
  const { headline, problems, facts, incidents, players } = inWords({ ...report, outcome });
  const command = h("code", `turnlog verify ${harmless(file)}`);
  return h(
    "div.findings",
    h("p.verdict", { class: { verified: "good", failed: "bad", incomplete: null }[outcome] }, headline),
    paragraphs("p.bad", problems),
    paragraphs("p", facts),
    note && h("p", note),
    paragraphs("p.incident", incidents),
    paragraphs("p", players),
    h("p.faint", "This browser checks hashes and signatures. It does not run the rules: ", command, " does."),
    audit &&
      h(
        "details",
        { open: doubted },
        h("summary", `The word of ${auditor}: ${doubted ? "it fails" : "the moves keep the rules"}`),
        paragraphs("p", audit.lines),
      ),
  );
}

/**
 * @param {string} selector
 * @param {string[]} lines
 */
function paragraphs(selector, lines) {
  const more = lines.length > MOST_LINES ? [`And ${lines.length - MOST_LINES} more.`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].map((line) => h(selector, line));
}
