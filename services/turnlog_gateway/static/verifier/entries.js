// Tells records, seals and receipts apart, and makes sure of their fields.
import { canonical } from "./canonical.js";
import { objectsIn, Unreadable } from "./reading.js";

/** @import { Entry } from "./types.js" */
/** @typedef {Record<string, (value: any) => boolean>} Fields */

const isText = (/** @type {unknown} */ value) => typeof value === "string";
const isTextOrNull = (/** @type {unknown} */ value) => value === null || isText(value);
const isTyped = (/** @type {any} */ value) => isText(value?.type);
const isSigned = (/** @type {any} */ value) => isText(value?.key) && isText(value.signature);

/** @type {Fields} */
const SEAL_FIELDS = { head: isText, key: isText, signature: isText };
/** @type {Fields} */
const PLACE_FIELDS = { game: isText, match_id: isText, version: Number.isSafeInteger };
/** @type {Fields} */
const RECEIPT_FIELDS = { ...PLACE_FIELDS, ...SEAL_FIELDS };
/** @type {Fields} */
const RECORD_FIELDS = {
  ...PLACE_FIELDS,
  at: Number.isSafeInteger,
  command_id: isText,
  player: isTextOrNull,
  command: isTyped,
  events: (events) => Array.isArray(events) && events.every(isTyped),
  prev: isTextOrNull,
  signed: (signed) => signed === undefined || isSigned(signed),
  via: (via) => via === undefined || isText(via),
};

/**
 * Throws `Unreadable` at the first object that is none of them.
 * @param {import("./reading.js").Source} source
 * @returns {AsyncGenerator<Entry>}
 */
export async function* entriesIn(source) {
  for await (const { value, line } of objectsIn(source)) {
    try {
      const entry = entryOf(value);
      if (entry) yield entry;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new Unreadable(`Line ${line} has ${error.message}.`);
    }
  }
}

/**
 * Null for a reply that brought no receipt.
 * @param {any} value
 * @returns {Entry | null}
 */
function entryOf(value) {
  if ("command" in value || "prev" in value)
    return { record: having(RECORD_FIELDS, value, "record"), text: canonical(value) };
  if ("seal" in value) return { seal: having(SEAL_FIELDS, value.seal, "seal") };
  if (value.receipt || "signature" in value)
    return { receipt: having(RECEIPT_FIELDS, value.receipt ?? value, "receipt") };
  if ("ok" in value) return null;
  throw new RangeError("no record, seal or receipt of turnlog's");
}

/**
 * @param {Fields} fields
 * @param {any} value
 * @param {string} kind
 */
function having(fields, value, kind) {
  const wrong = Object.keys(fields).find((field) => !fields[field](value?.[field]));
  if (wrong) throw new RangeError(`a ${kind} with no proper "${wrong}"`);
  return value;
}
