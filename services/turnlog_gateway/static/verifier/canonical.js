// The one text of a JSON value that is hashed and signed: RFC 8785.

/**
 * Throws `RangeError` for half a surrogate pair, and for a number that readers would round in different ways.
 * @param {unknown} value A field that is `undefined` is left out, as in `JSON.stringify`.
 * @returns {string}
 */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (typeof value === "object" && value !== null) {
    // The RFC sorts by UTF-16 code units, as `<` does.
    const fields = Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1));
    const given = fields.filter(([, field]) => field !== undefined);
    return `{${given.map(([key, field]) => `${canonical(key)}:${canonical(field)}`).join(",")}}`;
  }
  if (typeof value === "string" && /\p{Surrogate}/u.test(value)) throw new RangeError("half a surrogate pair");
  if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))
    throw new RangeError("a number of 2^53 or more");
  return JSON.stringify(value ?? null);
}
