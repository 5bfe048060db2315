// A report in sentences, for a page or a terminal.

/** @import { Problem, Report, Tally } from "./types.js" */

const HEADLINES = { verified: "✓ Verified", failed: "✗ Not verified", incomplete: "? Not fully checked" };
const LACKS = {
  WebCrypto:
    "No hash or signature could be checked: not the chain, the commitment, the seal, commands or receipts. " +
    "That needs WebCrypto, which browsers give only to pages on https, on localhost or in a file.",
  Ed25519:
    "No signature could be checked: not the seal's, nor those of commands or receipts. " +
    "That needs Ed25519 in WebCrypto, which newer browsers have.",
};
const DEALS = {
  fair: "A player added entropy to the seed after the commitment.",
  server: "No player added entropy to the seed, so the server could have chosen the deal.",
  fixed: "The deal was fixed, not shuffled.",
};

/**
 * Control characters, and those that turn text around, are spelled out.
 * @param {string} text
 */
export function harmless(text) {
  const spelled = (/** @type {string} */ found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const short = text.length > 600 ? `${text.slice(0, 600)}…` : text;
  return short.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, spelled);
}

/** @param {Report} report */
export function inWords(report) {
  const { outcome, lacks, logs } = report;
  const located = (/** @type {Omit<Problem, "check">} */ { game, match_id, version, message }) => {
    const alone = logs.length === 1 && logs[0].match_id === match_id;
    const place = [!alone && `${game}/${match_id}`, version !== null && `${alone ? "Record" : "record"} ${version}`];
    return harmless([place.filter(Boolean).join(", "), message].filter(Boolean).join(": "));
  };
  return {
    headline: HEADLINES[outcome],
    // A proof's log is often unfinished, which matters less.
    problems: report.problems.toSorted((one, other) => isRewrite(other) - isRewrite(one)).map(located),
    facts: (lacks ? [LACKS[lacks]] : factsOf(report)).map(harmless),
    incidents: report.incidents.map(located),
    players: lacks ? [] : report.players.map(tallyInWords).map(harmless),
  };
}

/** @param {Problem} problem */
function isRewrite({ check }) {
  return Number(check === "rewritten");
}

/** @param {Report} report */
function factsOf({ outcome, logs, receipts, signer_checked }) {
  if (outcome === "failed") return [];
  const records = logs.reduce((sum, log) => sum + log.records, 0);
  const [{ game, match_id, deal }] = logs;
  const what = `${game}/${match_id}${logs.length > 1 ? ` and ${counted(logs.length - 1, "more log")}` : ""}`;
  const signers = [...new Set(logs.flatMap(({ signer }) => signer ?? []))];
  const trust = signer_checked ? ", which you trust." : ". Compare it with the organiser's: anyone can make a key.";
  return [
    `${what}: ${counted(records, "record")} in an unbroken chain, and the secret that was committed to.`,
    ...(logs.length === 1 && deal && game !== "tournaments" ? [DEALS[deal]] : []),
    ...signers.map((key) => `Sealed by the key ${key}${trust}`),
    ...(logs.some(({ signer }) => !signer) ? ["An imported match has no seal, so nobody vouches for it."] : []),
    ...(receipts ? [`It agrees with ${counted(receipts, "receipt")}.`] : []),
  ];
}

/** @param {Tally} tally */
function tallyInWords({ player, commands, signed, keys, relayed }) {
  const more = keys.length > 3 ? ` and ${counted(keys.length - 3, "more key")}` : "";
  const by = keys.length ? `, by ${keys.slice(0, 3).join(", ")}${more}` : "";
  const relays = relayed ? `; the operator relayed ${relayed}` : "";
  return `${player}: ${signed} of ${counted(commands, "command")} signed${by}${relays}.`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
