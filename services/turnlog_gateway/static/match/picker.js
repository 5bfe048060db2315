// @ts-nocheck
// Builds a move from clicks, on the picture or on buttons. It knows moves only as runs of steps.
import { h, put } from "../core/dom.js";

const FILTER_FROM = 40;

export class Picker {
  /** `preview(keys)` redraws the picture, and `send(command)` makes the move. */
  constructor(board, preview, send) {
    Object.assign(this, { board, preview, send, moves: [], picked: [], careful: false });
    this.element = h("div.picker");
    board.addEventListener("click", ({ target }) => {
      const key = target.closest("[data-pick]")?.dataset.pick;
      if (key) this.pick(this.route(key));
    });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.picked.length && this.back());
  }

  offer(moves) {
    this.moves = moves;
    this.picked = [];
    this.show();
  }

  after(keys) {
    return this.moves.filter(({ steps }) => keys.every((key, depth) => steps[depth]?.key === key));
  }

  /** The distinct steps that can follow these keys. */
  choices(keys) {
    const steps = this.after(keys).map((move) => move.steps[keys.length]).filter(Boolean);
    return [...new Map(steps.map((step) => [step.key, step])).values()];
  }

  /** Where a click on the picture leads: a step on, or a change of mind about an earlier one. */
  route(key) {
    for (let depth = this.picked.length; depth >= 0; depth--) {
      const keys = this.picked.slice(0, depth);
      if (this.choices(keys).some((step) => step.key === key)) return [...keys, key];
    }
    return null;
  }

  /** Takes steps that leave no choice, but never the last: a move is made only by a click. */
  forced(keys) {
    const [only, other] = this.choices(keys);
    const next = only && !other && [...keys, only.key];
    return next && this.choices(next).length ? this.forced(next) : keys;
  }

  pick(keys) {
    if (!keys) return;
    if (!this.choices(keys).length && !this.careful) return this.send(this.after(keys)[0].command);
    this.settle(this.forced(keys));
  }

  back() {
    let keys = this.picked.slice(0, -1);
    while (keys.length && this.choices(keys).length < 2) keys = keys.slice(0, -1);
    this.settle(keys);
  }

  settle(keys) {
    this.picked = keys;
    this.show();
    this.preview();
  }

  /** Shows which parts of the picture can be clicked now. */
  markBoard() {
    const next = new Set(this.choices(this.picked).map((step) => step.key));
    for (const part of this.board.querySelectorAll("[data-pick]")) {
      part.classList.toggle("next", next.has(part.dataset.pick));
      part.classList.toggle("open", Boolean(this.route(part.dataset.pick)));
    }
    const drawn = new Set([...this.board.querySelectorAll(".next")].map((part) => part.dataset.pick));
    this.element.classList.toggle("drawn", drawn.size === next.size);
  }

  show() {
    if (!this.moves.length) {
      put(this.element);
      return this.markBoard();
    }
    const { picked } = this;
    const [move] = this.after(picked);
    const choices = this.choices(picked);
    const buttons = choices.map(({ key, label }) => h("button", { "data-key": key, onclick: () => this.pick([...picked, key]) }, label));
    const confirm = h("button.primary", { onclick: () => this.send(move.command) }, "Make this move");
    const oninput = ({ target }) => {
      for (const button of buttons) button.hidden = !button.textContent.toLowerCase().includes(target.value.toLowerCase());
    };
    const focused = this.element.contains(document.activeElement);
    put(this.element,
      h("div.prompt",
        h("b", choices[0]?.prompt ?? "Is that your move?"),
        h("span.trail", move.steps.slice(0, picked.length).map((step) => step.label).join(" › ")),
        picked.length > 0 && h("button.quiet", { onclick: () => this.back() }, "Back")),
      choices.length >= FILTER_FROM && h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter the choices", oninput }),
      h("div.choices", buttons.length ? buttons : confirm));
    this.markBoard();
    // Keeps a keyboard's place, without letting a second Enter make a choice.
    if (focused) Object.assign(this.element, { tabIndex: -1 }).focus({ preventScroll: true });
  }
}
