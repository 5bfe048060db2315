// What a signed-in player can do in a match: join, move, resign.
import { api, isOver, join } from "./api.js";
import { card, coalesced, h, put } from "./dom.js";
import { Picker } from "./picker.js";

export class Seat {
  constructor(theatre, path, me, help, refresh) {
    Object.assign(this, { theatre, path, me, refresh });
    this.picker = new Picker(theatre.board, coalesced(() => this.preview()), (move) => this.move(move));
    this.refusal = h("p.refusal", { role: "alert" });
    this.lobby = h("div.choices");
    theatre.controls.append(this.lobby, this.picker.element, this.refusal);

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
    put(this.lobby, live && view.status === "lobby" && this.lobbyButton(view, seated));
  }

  lobbyButton(view, seated) {
    const take = (label) => h("button.primary", { onclick: () => this.attempt(() => join(this.path)) }, label);
    if (view.awaiting?.includes(this.me)) return take("Check in");
    if (seated) return h("button", { onclick: () => this.command("leave") }, "Leave");
    return view.players.length < view.seats && take("Take a seat");
  }

  async preview() {
    const { scene, picker } = this;
    const { picked } = picker;
    const svg = picked.length ? await api(`${this.path}/picture.svg`, { query: { picked }, as: "text" }) : scene.svg;
    if (scene !== this.scene || picked !== picker.picked || isOver(scene.view)) return;
    this.theatre.draw(svg);
    this.theatre.board.firstChild.dataset.picked = picked.join(" ");
    picker.markBoard();
  }

  move(move) {
    const body = { move, expect_version: this.scene.view.version };
    return this.attempt(() => api(`${this.path}/moves`, { body }));
  }

  command(type) {
    return this.attempt(() => api(`${this.path}/commands`, { body: { command: { type } } }));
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
