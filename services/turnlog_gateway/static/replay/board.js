// The game's picture, which can be zoomed.
import { h } from "../core/dom.js";

export class Board {
  element = h("div.board", { role: "group", "aria-label": "The table" });
  zoom = h("button.quiet", { "aria-pressed": "false", onclick: () => this.#toggleZoom() }, "Zoom");

  /** @param {string} svg */
  draw(svg) {
    const { element } = this;
    const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    const box = picture instanceof SVGSVGElement && picture.viewBox.baseVal;
    if (box) element.style.setProperty("--aspect", String(box.width / box.height));
    const { scrollLeft, scrollTop } = element;
    element.replaceChildren(picture);
    element.scrollTo(scrollLeft, scrollTop);
    return picture;
  }

  #toggleZoom() {
    const { element } = this;
    const zoomed = element.classList.toggle("zoomed");
    this.zoom.ariaPressed = String(zoomed);
    element.tabIndex = zoomed ? 0 : -1;
    element.scrollTo(
      (element.scrollWidth - element.clientWidth) / 2,
      (element.scrollHeight - element.clientHeight) / 2,
    );
  }
}
