// A player's own page: a link for another device, their key and their tokens.
import { card, h, name, put, update } from "../../core/dom.js";
import { get, once } from "../../core/http.js";
import { signOut } from "../../core/session.js";
import { ownSigner } from "../../signing/key.js";
import { aboutKey } from "../../signing/words.js";
import { linkBox } from "../link-box.js";
import { howToGetIn, poll } from "../parts.js";
import { Errands } from "./errands.js";

/** @typedef {{id: string, label: string, created_at: number, expires_at?: number, name?: string}} Grant */

/** @type {import("../../main.js").Screen} */
export async function open(main, me) {
  document.title = "Your account · turnlog";
  main.className = "page welcome stack";
  if (me === null) {
    put(main, h("h1", "Your account"), h("section.card", howToGetIn("have one")));
    return;
  }
  /** @type {[Grant, Grant[]]} */
  let [own, tokens] = await Promise.all([get("/v1/me"), get("/v1/me/tokens")]);
  /** @type {HTMLElement | undefined} */
  let link;
  const key = card("Your key", aboutKey(await ownSigner()));
  const errands = new Errands(draw);

  async function reload() {
    tokens = await get("/v1/me/tokens");
    draw();
  }

  async function makeLink() {
    const { url } = await once("/v1/me/links", { body: {} });
    link = linkBox("Open this on the other device", url);
  }

  /** @param {Grant} token */
  async function revoke({ id }) {
    const here = id === own.id;
    const last = tokens.length === 1 ? " It is your last, so you will need a new link to come back." : "";
    if (!confirm(`Revoke this token? ${here ? "You are" : "Whoever uses it is"} signed out.${last}`)) return;
    await once(`/v1/me/tokens/${id}`, { method: "DELETE" });
    link = undefined; // Revoking voids it.
    if (here) signOut();
    else await reload();
  }

  /** @param {Grant} token */
  function row(token) {
    const life = `Made ${when(token.created_at)}${token.expires_at ? `, until ${when(token.expires_at)}` : ""}`;
    const what = h("span.what", h("b", { dir: "auto" }, token.label || token.id), h("span.faint", life));
    const onclick = () => errands.run(() => revoke(token));
    return h(
      "li.token",
      { "data-key": token.id },
      what,
      token.id === own.id && h("span.tag.ready", "This device"),
      h("button.danger", { onclick, "aria-label": `Revoke ${token.id}` }, "Revoke"),
    );
  }

  function draw() {
    update(
      main,
      h("h1", name(own.name ?? String(me))),
      own.name && h("p.faint", "Logs know you as ", h("code", me), "."),
      h("p", h("a", { href: "/player" }, "Your record and ratings")),
      errands.refusal(),
      card(
        "Another device",
        h("p", "There is no password. A link signs you in once, within ten minutes. Give it to nobody else."),
        h("button.primary", { onclick: () => errands.run(makeLink) }, "Make a link"),
        link,
      ),
      key,
      card("Your tokens", h("p.faint", "Each device or program has one."), h("ul.rows", tokens.map(row))),
    );
  }

  draw();
  poll(reload);
}

/** @param {number} at */
function when(at) {
  return new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
