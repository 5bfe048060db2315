// Every version in words, each a link to itself.
import { h } from "../core/dom.js";

export class MoveList {
  element = h("ol.moves");
  #onPick;

  /** @param {(version: number) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  /** @param {import("./types.js").Beat} beat */
  add({ version, sentences }) {
    const onclick = (/** @type {MouseEvent} */ event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#onPick(version);
    };
    const words = sentences.map((sentence) => h("p", sentence));
    const link = h("a", { href: `#at=${version}`, tabindex: -1, onclick }, h("span.number", version), h("div", words));
    this.element.append(h("li", link));
  }

  /**
   * Only the marked link is a stop for Tab, as there may be hundreds.
   * @param {number} version
   */
  mark(version) {
    const list = this.element;
    const links = list.querySelectorAll("a");
    const [before, link] = [list.querySelector("[aria-current]"), links[version - 1]];
    if (!link || link === before) return;
    if (before) Object.assign(before, { ariaCurrent: null, tabIndex: -1 });
    Object.assign(link, { ariaCurrent: "step", tabIndex: 0 });
    if (list.contains(document.activeElement)) link.focus({ preventScroll: true });
    list.scrollTop = link.offsetTop - Math.max(0, list.clientHeight - link.clientHeight) / 2;
  }
}
