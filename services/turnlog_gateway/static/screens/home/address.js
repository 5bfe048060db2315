// The search, the filters and each list's page live in the address, so Back, a reload and a link keep them.

/** The parameters that hold a list's cursor. */
const CURSORS = ["after", "tournaments_after"];

/** @param {string} key */
export function asked(key) {
  return new URLSearchParams(location.search).get(key) ?? "";
}

/** @param {Record<string, string>} changes An empty value takes its parameter away. */
function addressWith(changes) {
  const entries = Object.entries({ ...Object.fromEntries(new URLSearchParams(location.search)), ...changes });
  const query = new URLSearchParams(entries.filter(([, value]) => value));
  return query.size ? `/?${query}` : "/";
}

/**
 * Goes to the first page of another selection.
 * @param {Record<string, string>} changes
 */
export function select(changes) {
  go(addressWith({ ...changes, ...Object.fromEntries(CURSORS.map((key) => [key, ""])) }), {});
}

/**
 * The ways on from a list's page. Cursors lead only to older entries, so the history keeps the way back.
 * @param {string} key The list's parameter.
 * @param {string | null} next
 */
export function pagesAround(key, next) {
  /** @type {string[]} */
  const trail = history.state?.[key] ?? [];
  /**
   * @param {string} label
   * @param {string} cursor
   * @param {string[]} way
   */
  const page = (label, cursor, way) => ({
    label,
    go: () => go(addressWith({ [key]: cursor }), { ...history.state, [key]: way }),
  });
  const pages = [];
  if (asked(key)) pages.push(page(trail.length ? "Newer" : "Newest", trail.at(-1) ?? "", trail.slice(0, -1)));
  if (next) pages.push(page("Older", next, [...trail, asked(key)]));
  return pages;
}

/**
 * @param {string} address
 * @param {object} state
 */
function go(address, state) {
  if (address !== location.pathname + location.search) history.pushState(state, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
