// The buttons, the slider and the keys that move through a match.
import { h, put, shape } from "../core/dom.js";

const AUTOPLAY_MS = 900;
const ICONS = {
  first: "M4 4h2v12H4zM16 4v12l-9-6z",
  back: "M13.5 3.5 15 5l-5 5 5 5-1.5 1.5L7 10z",
  play: "M6 3.5v13L16.5 10z",
  pause: "M5 4h3.5v12H5zM11.5 4H15v12h-3.5z",
  forward: "M6.5 3.5 5 5l5 5-5 5 1.5 1.5L13 10z",
  last: "M14 4h2v12h-2zM4 4v12l9-6z",
};
/** @type {Record<string, number>} */
const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** @param {keyof typeof ICONS} kind */
function icon(kind) {
  return shape("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, shape("path", { d: ICONS[kind] }));
}

/**
 * @param {keyof typeof ICONS} kind
 * @param {string} label
 * @param {() => void} onclick
 */
function iconButton(kind, label, onclick) {
  return h("button.icon", { "aria-label": label, title: label, onclick }, icon(kind));
}

export class Transport {
  #at = 1;
  #last = 1;
  #timer = 0;
  #go;
  #slider = h("input", { type: "range", min: 1, "aria-label": "Move", oninput: () => this.#slide() });
  #counter = h("span.counter");
  #play = iconButton("play", "Play or pause", () => this.autoplay(!this.#timer));
  element = h(
    "div.transport",
    iconButton("first", "First move", () => this.#step(-Infinity)),
    iconButton("back", "Previous move", () => this.#step(-1)),
    this.#play,
    iconButton("forward", "Next move", () => this.#step(1)),
    iconButton("last", "Last move", () => this.#step(Infinity)),
    this.#slider,
    this.#counter,
  );

  /** @param {(version: number) => void} go It may be given one that is out of range. */
  constructor(go) {
    this.#go = go;
    addEventListener("keydown", (event) => this.#onKey(event));
  }

  /**
   * @param {number} at The version that was asked for.
   * @param {number} shown The one that has arrived.
   * @param {number} last
   */
  show(at, shown, last) {
    this.#at = at;
    this.#last = last;
    Object.assign(this.#slider, { max: last, value: at });
    put(this.#counter, `${shown} / ${last}`);
  }

  /** @param {boolean} on */
  autoplay(on) {
    const advance = () => (this.#at < this.#last ? this.#go(this.#at + 1) : this.autoplay(false));
    clearInterval(this.#timer);
    this.#timer = on ? setInterval(advance, AUTOPLAY_MS) : 0;
    put(this.#play, icon(on ? "pause" : "play"));
    if (on) this.#go((this.#at % this.#last) + 1);
  }

  #slide() {
    this.#step(this.#slider.valueAsNumber - this.#at);
  }

  /** @param {number} by */
  #step(by) {
    this.autoplay(false);
    this.#go(this.#at + by);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const by = KEYS[event.key];
    const ownKeys = "input:not([type=range], [type=checkbox]), select, textarea, .zoomed";
    if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target instanceof Element && event.target.matches(ownKeys)) return;
    event.preventDefault();
    this.#step(event.shiftKey ? 10 * by : by);
  }
}
