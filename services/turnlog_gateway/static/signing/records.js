// The latest stretch of a log, hashed here, so that no head is taken on the server's word.
import { open } from "../core/http.js";
import { dataOf } from "../core/stream.js";
import { canonical } from "../verifier/canonical.js";
import { Cryptography } from "../verifier/crypto.js";

const SILENCE_MS = 4000;

/** @typedef {{version: number, head: string}} Point A place in a history: a version, and that record's hash. */

/**
 * The records after `start`, up to version `last`. Null unless they can be read, and follow from it.
 * @param {string} path The match's or the tournament's.
 * @param {Point} start
 * @param {number} last
 */
export async function recordsAfter(path, start, last) {
  /** @type {(Point & {command: {type: string}})[]} */
  const found = [];
  if (last <= start.version) return found;
  const [stop, cryptography] = [new AbortController(), new Cryptography()];
  try {
    const response = await open(`${path}/events`, { query: { after: start.version } }, SILENCE_MS, stop);
    for await (const record of dataOf(response)) {
      const before = found.at(-1) ?? start;
      if (record.prev !== before.head || record.version !== before.version + 1) break;
      const head = String(await cryptography.hash(canonical(record)));
      found.push({ version: record.version, head, command: record.command });
      if (record.version === last) return found;
    }
  } catch {
    // The stream was refused or fell silent.
  } finally {
    stop.abort();
  }
  return null;
}

/**
 * Whether these all lie in one history.
 * @param {string} path
 * @param {Point[]} points
 */
export async function inOneHistory(path, points) {
  const [first, ...later] = points.toSorted((a, b) => a.version - b.version);
  const records = await recordsAfter(path, first, later.at(-1)?.version ?? 0);
  const line = [first, ...(records ?? [])];
  return later.every(({ version, head }) => line[version - first.version]?.head === head);
}
