// @ts-nocheck
// What a signed-in player can do in a match: join, move, resign.
import { send } from "../core/commands.js";
import { card, h, put } from "../core/dom.js";
import { get } from "../core/http.js";
import { coalesced } from "../core/timing.js";
import { isOver } from "../core/views.js";
import { Picker } from "./picker.js";

export class Seat {
  constructor(theatre, path, me, help, refresh) {
    Object.assign(this, { theatre, path, me, refresh });
    this.picker = new Picker(theatre.board, coalesced(() => this.preview()), (move) => this.move(move));
    this.refusal = h("p.refusal", { role: "alert" });
    theatre.controls.append(this.picker.element, this.refusal);

    const typed = h("input", { "aria-label": "A move in notation", placeholder: "Type a move", autocomplete: "off", autocapitalize: "off", maxlength: 500 });
    const onsubmit = async (event) => {
      event.preventDefault();
      if (typed.value.trim() && (await this.move(typed.value))) typed.value = "";
    };
    const careful = h("input", { type: "checkbox", onchange: () => (this.picker.careful = careful.checked) });
    const resign = () => confirm("Give this match up?") && this.command("resign");
    this.panel = card("Your seat",
      h("form.typed", { onsubmit }, typed, h("button", "Send")),
      h("div.spread", h("label", careful, "Confirm each move"), h("button.quiet.danger", { onclick: resign }, "Resign")),
      h("details", h("summary", "Rules and notation"), h("pre", help)));
    this.panel.hidden = true;
    theatre.deck.after(this.panel);
  }

  show(scene, live) {
    const { view } = scene;
    const seated = view.players.includes(this.me);
    Object.assign(this, { scene, live });
    this.panel.hidden = !(live && seated && view.status === "playing") || Boolean(view.retired?.includes(this.me));
    this.theatre.deck.classList.toggle("due", live && scene.moves.length > 0);
    if (live && scene.moves.length) put(this.theatre.status, "Your move.");
    put(this.refusal);
    this.picker.offer(live && !this.sending ? scene.moves : []);
  }

  async preview() {
    const { scene, picker } = this;
    const { picked } = picker;
    const svg = picked.length ? await get(`${this.path}/picture.svg`, { query: { picked }, as: "text" }) : scene.svg;
    if (scene !== this.scene || picked !== picker.picked || isOver(scene.view)) return;
    this.theatre.draw(svg);
    this.theatre.board.firstChild.dataset.picked = picked.join(" ");
    picker.markBoard();
  }

  move(move) {
    const { game, match_id, version } = this.scene.view;
    const command = typeof move === "string" ? { type: "say", text: move } : move;
    return this.attempt(() => send(game, match_id, command, { expectVersion: version }));
  }

  command(type) {
    return this.attempt(() => send(this.scene.view.game, this.scene.view.match_id, { type }));
  }

  /** One command at a time, so that a double click sends one. Says whether it was accepted. */
  async attempt(send) {
    if (this.sending) return false;
    this.sending = true;
    this.picker.offer([]);
    const refusal = await send().then(() => null, (error) => error.message);
    // Until the scene is fresh, its moves may be those of the turn just played.
    await this.refresh().finally(() => (this.sending = false));
    if (this.live && this.scene.moves.length) {
      this.picker.offer(this.scene.moves);
      this.picker.preview();
    }
    put(this.refusal, refusal);
    return refusal === null;
  }
}
