// What a signed-in player can do in a match: move and resign.
import { pathOf, pendingFor, send } from "../core/commands.js";
import { card, h, put } from "../core/dom.js";
import { get, Refused } from "../core/http.js";
import { withNames } from "../core/names.js";
import { coalesced } from "../core/timing.js";
import { careful, Picker } from "./picker.js";
import { ignoreDoubleTaps, uncover } from "./touch.js";

/** @import { Pending } from "../core/commands.js" */
/** @import { Scene } from "../replay/types.js" */

export class Seat {
  /** The scene in sight, unless that is a past one.
   * @type {Scene | null} */
  #scene = null;
  #sending = false;
  #pending = h("p.pending", { role: "status" });
  #refusal = h("p.refusal", { role: "alert" });
  #preview = coalesced(() => this.#drawPicks());
  #theatre;
  #picker;
  #panel;

  /**
   * @param {import("../replay/theatre.js").Theatre} theatre
   * @param {import("../core/views.js").View} view
   * @param {string} help The game's rules and notation.
   */
  constructor(theatre, { game, match_id: matchId }, help) {
    this.game = game;
    this.matchId = matchId;
    this.#theatre = theatre;
    this.#picker = new Picker(theatre.board.element, this.#preview, (move, words) => this.#move(move, words));
    this.#panel = this.#buildPanel(help);
    theatre.controls.append(this.#picker.element, this.#pending, this.#refusal);
    theatre.deck.after(this.#panel);
    ignoreDoubleTaps(theatre.board.element, theatre.controls);
    const [left] = pendingFor(game, matchId);
    // If it is refused, the banner says so.
    if (left) this.attempt(() => left.reply.catch(() => {}), left.label);
  }

  /** @param {Scene | null} scene Null while a past version is shown. */
  show(scene) {
    const { status, seat, players = [], retired = [] } = scene?.view ?? {};
    this.#scene = scene;
    this.#panel.hidden = status !== "playing" || seat === undefined || retired.includes(players[seat]);
    put(this.#refusal);
    this.#offer();
  }

  /**
   * Sends one command at a time, and shows it as pending meanwhile. Says whether it was accepted.
   * @param {() => Promise<unknown>} sending
   * @param {string} [label]
   */
  async attempt(sending, label) {
    if (this.#sending) return false;
    this.#setSending(true, label ? `Sending, not made yet: ${label}` : "Sending…");
    /** @type {string | null} */
    let refusal = null;
    try {
      await sending().catch((error) => {
        if (!(error instanceof Refused)) throw error;
        refusal = withNames(this.#theatre.story.names, error.message);
      });
      put(this.#pending, refusal ?? "Accepted. Fetching the table…");
      // Until the scene is fresh, its moves are those of the turn just played.
      await this.#theatre.refresh();
    } finally {
      this.#setSending(false, null);
    }
    put(this.#refusal, refusal);
    return refusal === null;
  }

  /**
   * @param {boolean} sending
   * @param {string | null} words
   */
  #setSending(sending, words) {
    this.#sending = sending;
    this.#theatre.board.element.ariaBusy = String(sending);
    put(this.#pending, words);
    put(this.#refusal);
    this.#offer();
  }

  #offer() {
    const moves = this.#scene?.moves ?? [];
    this.#theatre.deck.classList.toggle("due", moves.length > 0);
    this.#picker.offer(this.#sending ? [] : moves);
    this.#preview();
  }

  /** Keeps the next choices in sight, as the panel grows with what there is to tell. */
  uncover() {
    uncover(this.#picker.markBoard(), this.#theatre.deck, this.#picker.picked.length > 0);
  }

  async #drawPicks() {
    const scene = this.#scene;
    const { picked } = this.#picker;
    if (!scene?.moves.length) return;
    const path = `${pathOf(this.game, this.matchId)}/picture.svg`;
    const svg = picked.length ? await get(path, { query: { picked }, as: "text" }) : scene.svg;
    if (scene !== this.#scene || picked !== this.#picker.picked) return;
    this.#theatre.board.draw(svg).dataset.picked = picked.join(" ");
    this.uncover();
  }

  /**
   * @param {Pending["command"]} command
   * @param {string} label
   */
  #move(command, label) {
    const details = { seen: this.#seen, isMove: true, label };
    return this.attempt(() => send(this.game, this.matchId, command, details), label);
  }

  /**
   * Text cannot be signed, so the gateway first says which move it means.
   * @param {string} text
   */
  #say(text) {
    const details = { seen: this.#seen, isMove: true, label: text };
    return this.attempt(async () => {
      const { command } = await get(`${pathOf(this.game, this.matchId)}/meaning`, { query: { text } });
      return send(this.game, this.matchId, command, details);
    }, text);
  }

  /** The history that is in sight, which is what a signature vouches for. */
  get #seen() {
    const scene = this.#scene;
    return scene?.head ? { version: scene.view.version, head: scene.head } : undefined;
  }

  #resign() {
    const label = "Resign";
    if (!confirm("Give this match up?")) return;
    this.attempt(() => send(this.game, this.matchId, { type: "resign" }, { seen: this.#seen, label }), label);
  }

  /** @param {string} help */
  #buildPanel(help) {
    const typed = h("input", {
      "aria-label": "A move in notation",
      placeholder: "Type a move",
      autocomplete: "off",
      autocapitalize: "off",
      maxlength: 500,
    });
    const onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      const text = typed.value.trim();
      if (text && (await this.#say(text))) typed.value = "";
    };
    const box = h("input", { type: "checkbox", checked: careful.get() });
    box.onchange = () => careful.set(box.checked);
    addEventListener("storage", () => Object.assign(box, { checked: careful.get() }));
    const resign = h("button.quiet.danger", { onclick: () => this.#resign() }, "Resign");
    const panel = card(
      "Your seat",
      h("form.typed", { onsubmit }, typed, h("button", "Send")),
      h("div.spread", h("label", box, "Confirm each move"), resign),
      h("details", h("summary", "Rules and notation"), h("pre", help)),
    );
    panel.hidden = true;
    return panel;
  }
}
