// Verifies files from the reader's own disk. Nothing is sent anywhere.
import { h, put, update } from "../../core/dom.js";
import { coalesced } from "../../core/timing.js";
import { examine, findings } from "../../replay/findings.js";
import { entriesIn } from "../../verifier/entries.js";
import { keysIn, playersIn } from "../../verifier/keys.js";
import { Unreadable } from "../../verifier/reading.js";
import { labelOf, receiptsIn } from "../../verifier/verify.js";
import { harmless } from "../../verifier/words.js";

/** @import { Receipt } from "../../verifier/types.js" */

/** @type {import("../../main.js").Screen} */
export async function open(main) {
  /** @type {File[]} */
  let files = [];
  const results = h("div.stack", { role: "status" });
  const plain = { rows: 2, spellcheck: "false", autocapitalize: "off", onchange: () => check() };
  const keys = h("textarea", { ...plain, placeholder: "64 hex digits" });
  const players = h("textarea", { ...plain, placeholder: "NAME=KEY, one to a line" });
  /** @type {HTMLInputElement} */
  const chooser = h("input", { type: "file", multiple: true, onchange: () => add(chooser.files) });

  /** @param {FileList | null | undefined} chosen */
  function add(chosen) {
    const fresh = [...(chosen ?? [])];
    files = [...files.filter((old) => !fresh.some(({ name }) => name === old.name)), ...fresh];
    chooser.value = "";
    check();
  }

  /** @param {File} file */
  function heading(file) {
    const onclick = () => {
      files = files.filter((other) => other !== file);
      check();
    };
    const name = harmless(file.name);
    return h("div.spread", h("b", name), h("button.quiet", { onclick, "aria-label": `Remove ${name}` }, "Remove"));
  }

  /** @param {(file: File) => import("../../core/dom.js").Child} about */
  function draw(about, refusal = "") {
    const cards = files.map((file) => h("section.card", { "data-key": file.name }, heading(file), about(file)));
    update(results, refusal && h("p.card.refusal", refusal), cards);
  }

  const check = coalesced(async () => {
    draw(() => h("p", "Checking…"));
    try {
      const trust = {
        keys: keys.value.trim() ? keysIn(keys.value) : [],
        players: await playersIn(players.value.split("\n").filter((line) => line.trim())),
      };
      const found = await checkAll(files, trust);
      draw((file) => found.get(file) ?? h("p", "Checking…"));
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof DOMException)) throw error;
      draw(() => h("p", "Not checked."), error.message);
    }
  });

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    add(event.dataTransfer.files);
  });
  document.title = "Verify a log · turnlog";
  main.className = "page verify stack";
  put(
    main,
    h("h1", "Verify a log"),
    h(
      "section.card",
      h("p", "This browser checks the file. Nothing is uploaded."),
      h("label.drop", "Drop or choose a log, a tournament’s bundle or a proof, and any receipts", chooser),
      h("label.field", h("span", "The server’s keys, if you have them from the organiser"), keys),
      h("label.field", h("span", "Players’ keys, if you have them from the players"), players),
      h("button", { onclick: check }, "Check again"),
    ),
    results,
    h("p.faint", "This page’s code comes from the server. If you doubt that server, use another’s page, or Node."),
  );
}

/**
 * Each log is held to all the receipts, in any of the files, that are for its matches.
 * @param {File[]} files
 * @param {import("../../verifier/types.js").Trust} trust
 */
async function checkAll(files, trust) {
  /** @type {Map<File, import("../../core/dom.js").Child>} */
  const found = new Map();
  /** @type {Map<File, Receipt[]>} */
  const loose = new Map();
  /** @type {Map<File, Set<string>>} */
  const logs = new Map();
  for (const file of files) {
    try {
      const matches = await matchesIn(file);
      if (matches.size) logs.set(file, matches);
      else loose.set(file, await receiptsIn(file));
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      found.set(file, findings({ report: error }, file.name));
    }
  }
  const all = [...loose.values()].flat();
  for (const [file, matches] of logs) {
    const receipts = all.filter((receipt) => matches.has(labelOf(receipt)));
    found.set(file, findings({ report: await examine(file, { ...trust, receipts }) }, file.name));
  }
  for (const [file, receipts] of loose) {
    const unused = receipts.filter((receipt) => ![...logs.values()].some((matches) => matches.has(labelOf(receipt))));
    const lacking = unused.length > 0 && `Unchecked: ${unused.length}. Add the log of ${harmless(labelOf(unused[0]))}.`;
    found.set(file, [h("p", `Receipts: ${receipts.length}.`), lacking && h("p.bad", lacking)]);
  }
  return found;
}

/** @param {File} file */
async function matchesIn(file) {
  const matches = new Set();
  for await (const entry of entriesIn(file)) if ("record" in entry) matches.add(labelOf(entry.record));
  return matches;
}
