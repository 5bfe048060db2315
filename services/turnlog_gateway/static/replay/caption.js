// What has just happened, in words. A player reads it from their own last move on.
import { h, update } from "../core/dom.js";

export class Caption {
  #lines = h("div.lines", { tabindex: 0, role: "log", "aria-label": "What has just happened" });
  #more = h("button.more", { hidden: true, "aria-expanded": "false", onclick: () => this.#toggle() }, "Show all");
  element = h("div.caption", this.#lines, this.#more);
  #first = 0;

  constructor() {
    new ResizeObserver(() => this.#offerMore()).observe(this.#lines);
  }

  /**
   * @param {import("./types.js").Beat[]} beats
   * @param {string} status It stands above, and so is not said again.
   * @param {string | null} reader
   */
  show(beats, status, reader) {
    const line = (/** @type {import("./types.js").Beat} */ { version, player, sentences }) => {
      const own = reader !== null && player === reader;
      const words = sentences.filter((each) => !status.endsWith(each)).join(" ");
      return words && h("p", { "data-key": version, class: own && "own" }, words);
    };
    update(this.#lines, beats.map(line));
    if (this.#first !== beats[0].version) this.#lines.scrollTop = 0;
    this.#first = beats[0].version;
    this.#offerMore();
  }

  #offerMore() {
    const cut = this.#lines.scrollHeight > this.#lines.clientHeight + 1;
    this.#more.hidden = !cut && this.#more.ariaExpanded === "false";
  }

  #toggle() {
    const whole = this.element.classList.toggle("whole");
    update(this.#more, whole ? "Show less" : "Show all").ariaExpanded = String(whole);
    this.#offerMore();
  }
}
