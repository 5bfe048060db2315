// Builds a move from clicks, on the picture or on buttons. It knows moves only as runs of steps.
import { h, put } from "../core/dom.js";
import { browserStore } from "../core/storage.js";
import { MoveTree } from "./move-tree.js";
import { floats } from "./touch.js";

/** @import { Move, Step } from "../replay/types.js" */

const FILTER_FROM = 40;
/** Buttons that would cover the picture past either limit are folded away, if it has them all. */
const MOST = { buttons: 10, ofWindow: 0.32 };
const CAREFUL = "turnlog.confirm";

/** Whether each move waits for a last click. The browser remembers it. */
export const careful = {
  get: () => browserStore.get(CAREFUL) === "true",
  set: (/** @type {boolean} */ on) => browserStore.set(CAREFUL, String(on)),
};

export class Picker {
  element = h("div.picker", { tabindex: -1, role: "group" });
  /** @type {string[]} */
  picked = [];
  #tree = new MoveTree([]);
  /** Whether the player has asked for buttons however many there are. */
  #unfolded = false;
  #board;
  #preview;
  #send;

  /**
   * @param {HTMLElement} board
   * @param {() => void} preview Redraws the picture for `picked`.
   * @param {(command: Move["command"], words: string) => void} send
   */
  constructor(board, preview, send) {
    this.#board = board;
    this.#preview = preview;
    this.#send = send;
    board.addEventListener("click", ({ target }) => {
      const key = /** @type {Element} */ (target).closest("[data-pick]")?.getAttribute("data-pick");
      const path = key && this.#tree.route(this.picked, key);
      // Where one touch of the picture would be a whole move, its words have not been read yet.
      if (path) this.#pick(path, path.length === 1 || path.length <= this.picked.length);
    });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.picked.length && this.#back());
  }

  /** @param {Move[]} moves */
  offer(moves) {
    this.#tree = new MoveTree(moves);
    this.picked = [];
    this.#draw();
  }

  /** Marks the parts of the picture that can be clicked, and gives those that are a step on. */
  markBoard() {
    const keys = this.#tree.choices(this.picked).map((step) => step.key);
    const parts = [...this.#board.querySelectorAll("[data-pick]")];
    const keyOf = (/** @type {Element} */ part) => part.getAttribute("data-pick") ?? "";
    for (const part of parts) {
      part.classList.toggle("next", keys.includes(keyOf(part)));
      part.classList.toggle("open", Boolean(this.#tree.route(this.picked, keyOf(part))));
    }
    const next = parts.filter((part) => part.classList.contains("next"));
    const height = this.element.querySelector(".choices")?.scrollHeight ?? 0;
    const many = keys.length > MOST.buttons || height > innerHeight * MOST.ofWindow;
    const drawn = new Set(next.map(keyOf)).size === keys.length;
    if (many && drawn && !this.#unfolded && floats(this.element)) this.#fold(keys.length);
    return next;
  }

  /** @param {number} count */
  #fold(count) {
    if (this.element.classList.contains("folded")) return;
    const onclick = () => {
      this.#unfolded = true;
      this.#draw();
      this.#preview();
    };
    this.element.classList.add("folded");
    this.element.append(
      h("p.unfold", "Choose in the picture, or ", h("button.quiet", { onclick }, `List all ${count}`)),
    );
  }

  /** @param {string[]} path */
  #pick(path, confirm = false) {
    if (this.#tree.choices(path).length || confirm || careful.get()) this.#settle(this.#tree.forced(path));
    else this.#make(path);
  }

  /** @param {string[]} path */
  #make(path) {
    this.#send(this.#tree.under(path)[0].command, this.#tree.words(path));
  }

  #back() {
    this.#settle(this.#tree.back(this.picked));
  }

  /** @param {string[]} path */
  #settle(path) {
    this.picked = path;
    this.#draw();
    this.#preview();
  }

  #draw() {
    const { element, picked } = this;
    const choices = this.#tree.choices(picked);
    const prompt = choices[0]?.prompt ?? "Is that your move?";
    const focused = element.contains(document.activeElement);
    element.className = picked.length ? "picker begun" : "picker";
    element.ariaLabel = this.#tree.moves.length ? prompt : null;
    // New buttons, never changed ones: a press that began on one must not end as another choice.
    put(element, this.#tree.moves.length > 0 && this.#panel(prompt, choices));
    this.markBoard();
    // Keeps a keyboard's place, without letting a second Enter make a choice.
    if (focused) element.focus({ preventScroll: true });
  }

  /**
   * @param {string} prompt
   * @param {Step[]} choices
   */
  #panel(prompt, choices) {
    const { picked } = this;
    const buttons = choices.map(({ key, label }) =>
      h("button", { "data-key": key, onclick: () => this.#pick([...picked, key]) }, label),
    );
    const confirm = h("button.primary", { onclick: () => this.#make(picked) }, "Make this move");
    const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      for (const each of buttons) each.hidden = !each.textContent.toLowerCase().includes(target.value.toLowerCase());
    };
    const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter the choices", oninput });
    return [
      picked.length > 0 && h("p.trail", this.#tree.words(picked)),
      h("div.prompt", h("b", prompt), picked.length > 0 && h("button.quiet", { onclick: () => this.#back() }, "Back")),
      choices.length >= FILTER_FROM && filter,
      h("div.choices", buttons.length ? buttons : confirm),
    ];
  }
}
