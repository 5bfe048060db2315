// The verifier as a command, for Node 20 or later.
import { createReadStream } from "node:fs";
import process from "node:process";
import { parseArgs } from "node:util";
import { isKey } from "./crypto.js";
import { keysIn, playersIn } from "./keys.js";
import { checkSize, textOf, Unreadable } from "./reading.js";
import { receiptsIn, verify } from "./verify.js";
import { harmless, inWords } from "./words.js";

const USAGE = `usage: node cli.js FILE [--key KEY]... [--receipt FILE]... [--player NAME=KEY]... [--json]

Checks the hashes and signatures of a log, a tournament's bundle or a proof. - is standard input.
A KEY is 64 hex digits, or a file of such keys.
Exit 0: verified. 1: a check failed. 2: something cannot be read. 3: this Node cannot check it all.`;
const EXIT_CODES = { verified: 0, failed: 1, unreadable: 2, incomplete: 3 };

try {
  process.exitCode = await main();
} catch (error) {
  // Left to Node, any error would exit with 1, which says that a check failed.
  console.error(harmless(error instanceof Error ? error.message : String(error)));
  process.exitCode = EXIT_CODES.unreadable;
}

async function main() {
  const many = /** @type {const} */ ({ type: "string", multiple: true });
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { key: many, receipt: many, player: many, json: { type: "boolean" }, help: { type: "boolean" } },
  });
  if (values.help || positionals.length !== 1) {
    (values.help ? console.log : console.error)(USAGE);
    return values.help ? 0 : EXIT_CODES.unreadable;
  }
  const trust = {
    keys: (await Promise.all((values.key ?? []).map(keysAt))).flat(),
    receipts: (await Promise.all((values.receipt ?? []).map((path) => reading(path, receiptsIn)))).flat(),
    players: await playersIn(values.player ?? [], keysAt),
  };
  const report = await reading(positionals[0], (bytes) => verify(bytes, trust));
  const { headline, problems, facts, incidents, players } = inWords(report);
  const lines = [headline, ...problems, ...facts, ...players, ...incidents];
  if (values.json) console.log(JSON.stringify(report));
  else console.log([...lines, "The rules were not run: `turnlog verify` does that."].join("\n"));
  return EXIT_CODES[report.outcome];
}

/** @param {string} given A key, or a file of them. */
async function keysAt(given) {
  if (isKey(given.trim().toLowerCase())) return keysIn(given);
  return reading(given, async (bytes) => {
    let text = "";
    for await (const slice of textOf(bytes)) text += slice;
    return keysIn(text);
  });
}

/**
 * Names the file in any error.
 * @template T
 * @param {string} path
 * @param {(bytes: Blob) => Promise<T>} use
 */
async function reading(path, use) {
  try {
    const chunks = [];
    let size = 0;
    // A pipe has no size to ask for, and may have no end.
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      checkSize(size);
      chunks.push(chunk);
    }
    return await use(new Blob(chunks));
  } catch (error) {
    throw new Unreadable(`Cannot read ${path}. ${error instanceof Error ? error.message : error}`);
  }
}
