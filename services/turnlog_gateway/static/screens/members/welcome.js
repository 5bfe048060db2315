// What an invitation's link, or a link for another device, opens: at whatever address it points to.
import { join } from "../../core/commands.js";
import { h, name, update } from "../../core/dom.js";
import { once } from "../../core/http.js";
import { identity, signIn } from "../../core/session.js";
import { refused } from "../parts.js";
import { Errands } from "./errands.js";

/** @import { Child } from "../../core/dom.js" */
/** @typedef {{player: string, name: string, token: string}} Admitted */

/** @type {import("../../main.js").Screen} */
export async function open(main, _, kind, code) {
  document.title = `${kind === "invite" ? "Sign up" : "Sign in"} · turnlog`;
  main.className = "page welcome";
  /** @type {() => Child} */
  let body = () => null;
  const draw = () => update(main, h("section.card.stack", body()));
  const errands = new Errands(draw);
  try {
    body = await (kind === "invite" ? signUp(code || null, errands) : logIn(code, errands));
  } catch (error) {
    const why = refused(error);
    body = () => [
      h("h1", why.passing ? "Try again in a moment" : "This link does not work"),
      h("p", why.message),
      h("div.choices", why.passing && h("button.primary", { onclick: () => location.reload() }, "Try again"), away()),
    ];
  }
  draw();
  main.querySelector("input")?.focus();
}

/**
 * @param {string | null} invite
 * @param {Errands} errands
 */
async function signUp(invite, errands) {
  /** @type {{host?: string, game?: string, match_id?: string}} */
  const { host, game, match_id: matchId } = await once("/v1/members/preview", { body: { invite } });
  const lobby = game && matchId ? `/matches/${game}/${matchId}` : undefined;
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const body = { name: new FormData(event.currentTarget).get("name"), invite };
    errands.run(async () => {
      admit(await once("/v1/members", { body }));
      // If the seat has gone meanwhile, the match's page shows that.
      if (game && matchId) await join(game, matchId).catch(refused);
      leave(lobby);
    });
  };
  const field = { name: "name", required: true, autocomplete: "nickname", dir: "auto" };
  const current = identity();
  return () => [
    h("h1", host ? [name(host), " invites you to a match"] : "Welcome"),
    current && h("p", "You are signed in as ", name(current.name), ". Sign up only if you are someone else."),
    h(
      "form.stack",
      { onsubmit },
      h("label.field", h("span", "Your name"), h("input", field)),
      h("p.faint", "Anyone can see it beside your matches. There is no password: this browser remembers you."),
      errands.refusal(),
      h("div.choices", h("button.primary", { "aria-disabled": errands.busy && "true" }, "Sign up"), away(lobby)),
    ),
  ];
}

/**
 * It asks first, or a stranger's link could make you play as them unawares.
 * @param {string} code
 * @param {Errands} errands
 */
async function logIn(code, errands) {
  const member = await once("/v1/logins/preview", { body: { code } });
  const current = identity();
  const onclick = () =>
    errands.run(async () => {
      admit(await once("/v1/logins", { body: { code } }));
      leave();
    });
  return () => [
    h("h1", "Sign in as ", name(member.name), "?"),
    h("p", "Go on only if that is you, and you asked for this link."),
    current && current.player !== member.player && h("p", "You are now signed in as ", name(current.name), "."),
    errands.refusal(),
    h("div.choices", h("button.primary", { onclick, "aria-disabled": errands.busy && "true" }, "Sign in"), away()),
  ];
}

/** @param {Admitted} member */
function admit({ player, name: shown, token }) {
  signIn(player, token, shown);
}

/** @param {string} [address] */
function away(address) {
  const current = identity();
  const label = current ? ["Stay\u00a0", name(current.name)] : "Only watch";
  return h("button", { type: "button", onclick: () => leave(address) }, label);
}

/** Drops the code from the history too. */
function leave(address = location.href) {
  history.replaceState(null, "", address);
  location.reload();
}
