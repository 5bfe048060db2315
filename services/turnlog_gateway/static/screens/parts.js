// Small pieces that several screens show.
import { h, name, update } from "../core/dom.js";
import { Refused } from "../core/http.js";
import { embedded, fullAddress } from "../core/screen.js";
import { identity } from "../core/session.js";

/** @typedef {import("../core/dom.js").Child} Child */

export const STATES = { lobby: "Waiting", playing: "Live", finished: "Finished", aborted: "Called off" };
const POLL_MS = 4000;

/** @param {keyof typeof STATES} status */
export function stateTag(status) {
  return h(`span.tag.${status}`, STATES[status]);
}

/**
 * @param {string} text
 * @param {boolean} won
 * @param {Child[]} more
 */
export function person(text, won, ...more) {
  return h(won ? "span.person.winner" : "span.person", name(text), won && h("span.unseen", " (won) "), more);
}

/**
 * The id is in the query, since a path cannot hold every text.
 * @param {string} id
 * @param {string | null} [versus]
 */
export function playerAddress(id, versus) {
  return `/player?${new URLSearchParams(versus ? { id, versus } : { id })}`;
}

/**
 * @param {string} player
 * @param {string} shown
 */
export function playerLink(player, shown) {
  return h("a.player", { href: playerAddress(player) }, name(shown));
}

/**
 * A table of figures, whose second column takes the spare width.
 * @param {string} label
 * @param {string[]} heads
 * @param {{cells: Child[], mine?: boolean}[]} rows
 */
export function sheet(label, heads, rows) {
  /**
   * @param {string} tag
   * @param {{cells: Child[], mine?: boolean}} row
   */
  const line = (tag, { cells, mine }) => h("tr", { class: mine && "mine" }, ...cells.map((cell) => h(tag, cell)));
  const body = rows.map((row) => line("td", row));
  const table = h("table.standings", h("thead", line("th", { cells: heads })), h("tbody", body));
  return h("div.scroller", { tabindex: 0, role: "group", "aria-label": label }, table);
}

/**
 * A menu that `redraw` keeps at `chosen`.
 * @param {[value: string, label: string, disabled?: boolean][]} choices
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 * @param {import("../core/dom.js").Attributes} [attributes]
 */
export function menu(choices, chosen, choose, attributes) {
  return h(
    "select",
    { ...attributes, "data-value": chosen, onchange: (event) => choose(event.currentTarget.value) },
    choices.map(([value, label, disabled]) => h("option", { value, disabled }, label)),
  );
}

/**
 * Like `update`, for children with a `menu`: once a user has chosen, no attribute changes a menu.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function redraw(element, ...children) {
  for (const select of update(element, children).querySelectorAll("select")) {
    const { value = select.value } = select.dataset;
    if (select.value !== value) select.value = value;
  }
}

/**
 * For what no stream tells of. A hidden tab rests, and catches up when it is seen again.
 * @param {() => Promise<unknown>} load
 */
export function poll(load) {
  const ifSeen = () => document.hidden || load();
  setInterval(ifSeen, POLL_MS);
  addEventListener("visibilitychange", ifSeen);
}

/** @param {unknown} error Thrown again unless it is the server's refusal. */
export function refused(error) {
  if (error instanceof Refused) return error;
  throw error;
}

/** @param {string} deed What a player could do here, such as "play". */
export function howToGetIn(deed) {
  if (embedded) return h("p", `To ${deed}, `, h("a", { href: fullAddress }, "open this in turnlog"), ".");
  const policy = document.querySelector("main")?.dataset.signUp;
  const command = h("code", policy === "off" ? "turnlog token new NAME" : "turnlog invite new");
  if (identity()) return h("p", `An operator has no seat. To ${deed}, open a link made with `, command, ".");
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const pasted = String(new FormData(event.currentTarget).get("link")).trim();
    const [, named, secret] = /^(?:.*(token|invite|login)=)?(.*)$/.exec(pasted) ?? [];
    const kind = named ?? (/^[0-9a-f]{40}$/.test(secret) ? "invite" : "token");
    location.replace(`#${kind}=${encodeURIComponent(secret)}`);
  };
  const field = { name: "link", required: true, autocomplete: "off", autocapitalize: "off" };
  const way =
    policy === "open"
      ? [h("a", { href: "#invite=" }, "choose a name"), ". If you have a link of your own, paste it here."]
      : ["ask the organiser for a link, made with ", command, ". Open it, or paste it here."];
  return h(
    "div.stack",
    h("p", `Anyone may watch. To ${deed}, `, way),
    h(
      "form.typed",
      { onsubmit },
      h("input", { ...field, "aria-label": "Your link", placeholder: "Your link" }),
      h("button", "Sign in"),
    ),
  );
}
