// @ts-nocheck
// Shows a match at any version: the picture, the slider, the sentences and the plot.
import { card, h, name, put, shape } from "../core/dom.js";
import { coalesced } from "../core/timing.js";
import { Plot } from "./plot.js";

const AUTOPLAY_MS = 900;
const ICONS = {
  first: "M4 4h2v12H4zM16 4v12l-9-6z",
  back: "M13.5 3.5 15 5l-5 5 5 5-1.5 1.5L7 10z",
  play: "M6 3.5v13L16.5 10z",
  pause: "M5 4h3.5v12H5zM11.5 4H15v12h-3.5z",
  forward: "M6.5 3.5 5 5l5 5-5 5 1.5 1.5L13 10z",
  last: "M14 4h2v12h-2zM4 4v12l9-6z",
};

function icon(kind) {
  return shape("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, shape("path", { d: ICONS[kind] }));
}

export class Theatre {
  /** `fetchFrame(version, viewer)` gives `{version, status, svg}`; a null version is the latest.
   * It may give null if nothing has changed. */
  constructor(main, matchId, fetchFrame, onFrame = () => {}) {
    this.story = { beats: [], players: [] };
    this.shown = 0;
    this.refresh = coalesced(async () => {
      const frame = await fetchFrame(this.wanted, this.viewer);
      if (!frame) return;
      this.paint(frame);
      onFrame(frame);
    });
    this.build(main, matchId);
    this.readAddress();
    addEventListener("hashchange", () => {
      this.readAddress();
      this.go(this.wanted ?? Infinity);
    });
    addEventListener("keydown", (event) => this.onKey(event));
  }

  get last() {
    return Math.max(this.story.beats.length, this.shown);
  }

  build(main, matchId) {
    const button = (kind, label, onclick) => h("button.icon", { "aria-label": label, title: label, onclick }, icon(kind));
    this.heading = h("h1");
    this.tags = h("span.tags");
    this.board = h("div.board");
    this.status = h("p.status", { role: "status" });
    this.caption = h("p.caption");
    this.controls = h("div.controls");
    this.slider = h("input", { type: "range", min: 1, "aria-label": "Move", oninput: () => this.seek(+this.slider.value) });
    this.counter = h("span.counter");
    this.player = button("play", "Play or pause", () => this.autoplay(!this.timer));
    this.hands = h("div.hands", { hidden: true });
    this.plot = new Plot((version) => this.seek(version));
    this.moves = h("ol.moves");
    this.record = h("div.record");
    const zoom = h("button.quiet", { "aria-pressed": "false" }, "Zoom");
    zoom.onclick = () => {
      const { board } = this;
      zoom.setAttribute("aria-pressed", board.classList.toggle("zoomed"));
      board.scrollTo((board.scrollWidth - board.clientWidth) / 2, (board.scrollHeight - board.clientHeight) / 2);
    };
    this.deck = h("section.card.deck", this.status, this.caption, this.controls, h("div.transport",
      button("first", "First move", () => this.seek(1)),
      button("back", "Previous move", () => this.step(-1)),
      this.player,
      button("forward", "Next move", () => this.step(1)),
      button("last", "Last move", () => this.seek(Infinity)),
      this.slider, this.counter));
    this.side = h("div.side", this.deck, card("Scores", this.plot.element, this.hands), card("Moves", this.moves), card("Log", this.record));
    main.className = "match";
    put(main, h("header.title", this.heading, h("span.id", matchId), this.tags, zoom), this.board, this.side);
  }

  /** Takes a story, or the continuation of one. */
  tell(story) {
    const fresh = story.beats.filter((beat) => beat.version > this.story.beats.length);
    this.story = { ...story, beats: this.story.beats.concat(fresh) };
    put(this.heading, story.title);
    for (const { version, sentences } of fresh) {
      const onclick = (event) => {
        event.preventDefault();
        this.seek(version);
      };
      const words = h("div", sentences.map((sentence) => h("p", sentence)));
      this.moves.append(h("li", { hidden: !sentences.length }, h("a", { href: `#at=${version}`, onclick }, h("span.number", version), words)));
    }
    if (!story.players.includes(this.viewer)) this.viewer = null;
    if (this.wanted > this.last) this.wanted = null;
    this.plot.draw(this.story);
    this.offerHands();
    this.mark();
  }

  offerHands() {
    const { hands, players } = this.story;
    this.hands.hidden = !hands;
    const choice = (player) => h("button", {
      "aria-pressed": String(player === this.viewer),
      onclick: () => {
        this.viewer = player;
        this.offerHands();
        this.go(this.wanted ?? Infinity);
      },
    }, name(player));
    put(this.hands, hands && [h("span", "Show the hand of"), players.map(choice)]);
  }

  /** Once hands may be seen, one always is: this player's, unless another was chosen. */
  revealHands(player) {
    const { hands, players } = this.story;
    if (!hands || this.viewer !== null) return;
    this.viewer = players.includes(player) ? player : players[0];
    this.offerHands();
  }

  step(by) {
    this.seek((this.wanted ?? this.last) + by);
  }

  seek(version) {
    this.autoplay(false);
    this.go(version);
  }

  go(version) {
    this.wanted = version >= this.last ? null : Math.max(1, version);
    this.slider.value = this.wanted ?? this.last;
    // Browsers refuse many changes of address in a row.
    clearTimeout(this.addressing);
    this.addressing = setTimeout(() => this.writeAddress(), 150);
    this.refresh();
  }

  autoplay(on) {
    clearInterval(this.timer);
    this.timer = on && setInterval(() => (this.wanted ? this.go(this.wanted + 1) : this.autoplay(false)), AUTOPLAY_MS);
    put(this.player, icon(on ? "pause" : "play"));
    if (on) this.go((this.wanted ?? 0) + 1);
  }

  draw(svg) {
    const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    const { width, height } = picture.viewBox?.baseVal ?? {};
    if (width && height) this.board.style.setProperty("--aspect", width / height);
    const { scrollLeft, scrollTop } = this.board;
    this.board.replaceChildren(picture);
    this.board.scrollTo(scrollLeft, scrollTop);
  }

  paint({ version, status, svg }) {
    this.shown = version;
    this.draw(svg);
    put(this.status, status);
    this.board.dataset.version = version;
    this.mark();
  }

  mark() {
    if (!this.shown || !this.story.beats.length) return;
    this.slider.max = this.last;
    this.slider.value = this.wanted ?? this.last;
    put(this.counter, `${this.shown} / ${this.last}`);
    const said = this.story.beats[this.shown - 1]?.sentences;
    if (said) put(this.caption, said.filter((sentence) => sentence !== this.status.textContent).join(" "));
    this.plot.mark(this.shown);
    this.moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const item = this.moves.children[this.shown - 1];
    item?.setAttribute("aria-current", "step");
    if (item && !item.hidden) this.moves.scrollTop = item.offsetTop - Math.max(0, this.moves.clientHeight - item.clientHeight) / 2;
  }

  /** The download, and what `verify` made of the log if the match has ended. */
  offerLog(href, file, audit, checker) {
    const ok = audit?.verdict.ok;
    put(this.record,
      audit
        ? [h(ok ? "p.verdict.good" : "p.verdict.bad", ok ? "✓ Verified" : "✗ Not verified"), audit.lines.map((line) => h("p", line))]
        : h("p", "The log can be verified once the match has ended."),
      audit && h("p.faint", `That is the word of ${checker}. To check for yourself: `, h("code", `turnlog verify ${file}`)),
      h("a.button", { href, download: file }, "Download the log"));
  }

  onKey(event) {
    const typing = event.target.matches?.("input:not([type=range], [type=checkbox]), select, textarea");
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!by || typing || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.step(event.shiftKey ? 10 * by : by);
  }

  readAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    const viewer = address.get("as");
    this.wanted = Math.max(0, parseInt(address.get("at"))) || null;
    if (!this.story.beats.length) this.viewer = viewer;
    else if (this.story.players.includes(viewer)) this.viewer = viewer;
    this.offerHands();
  }

  writeAddress() {
    const address = new URL(location);
    address.hash = new URLSearchParams({
      ...(this.wanted && { at: this.wanted }),
      ...(this.story.hands && this.viewer !== null && { as: this.viewer }),
    });
    history.replaceState(null, "", address);
  }
}
