// Shows a match at any version: the picture, the sentences, the plot and the log.
import { card, h, name, put, update } from "../core/dom.js";
import { nameIn } from "../core/names.js";
import { coalesced, Watchdog } from "../core/timing.js";
import { Board } from "./board.js";
import { Caption } from "./caption.js";
import { findings } from "./findings.js";
import { MoveList } from "./move-list.js";
import { Plot } from "./plot.js";
import { Transport } from "./transport.js";

/** @import { Frame, Story } from "./types.js" */

export class Theatre {
  /** @type {Story} */
  story = { title: "", players: [], colours: [], hands: false, beats: [] };
  /** The version to stay at, or null to follow the latest.
   * @type {number | null} */
  wanted = null;
  /** Whose hand is shown, once hands are public.
   * @type {string | null} */
  viewer = null;
  /** The player who is signed in.
   * @type {string | null} */
  me = null;
  /** Whether more versions may come. */
  live = false;
  shown = 0;

  board = new Board();
  tags = h("span.tags");
  notes = h("div.notes");
  controls = h("div.controls");
  #heading = h("h1");
  #status = h("p.status", { role: "status" });
  #caption = new Caption();
  #transport = new Transport((version) => this.go(version));
  #plot = new Plot((version) => this.#pin(version));
  #moves = new MoveList((version) => this.#pin(version));
  #hands = h("div.hands");
  #record = h("div.record");
  scores = card("Scores", this.#plot.element, this.#hands);
  deck = h("section.card.deck", this.#status, this.#caption.element, this.controls, this.#transport.element);
  // Browsers refuse many changes of address in a row.
  #addressing = new Watchdog(150, () => this.#writeAddress());

  /**
   * @param {HTMLElement} main
   * @param {string} matchId
   * @param {(version: number | null, viewer: string | null) => unknown} load Fetches that frame, and paints it.
   */
  constructor(main, matchId, load) {
    this.refresh = coalesced(() => load(this.wanted, this.story.hands ? this.viewer : null));
    const title = h("header.title", this.#heading, h("span.id", matchId), this.tags, this.board.zoom);
    const side = h("div.side", this.deck, this.scores, card("Moves", this.#moves.element), card("Log", this.#record));
    main.className = "match";
    put(main, title, this.notes, this.board.element, side);
    this.#readAddress();
    addEventListener("hashchange", () => {
      this.#readAddress();
      this.#settle();
      this.refresh();
    });
  }

  get last() {
    return Math.max(this.story.beats.length, this.shown);
  }

  /** @param {Story} story A story, or the continuation of one. */
  tell(story) {
    const fresh = story.beats.filter((beat) => beat.version > this.story.beats.length);
    this.story = { ...story, beats: this.story.beats.concat(fresh) };
    put(this.#heading, story.title);
    for (const beat of fresh) this.#moves.add(beat);
    this.#plot.draw(this.story);
    this.#settle();
  }

  /** @param {Frame} frame */
  paint({ version, status, svg }) {
    this.shown = version;
    this.board.draw(svg);
    this.board.element.dataset.version = String(version);
    update(this.#status, status);
    this.#mark();
  }

  /** @param {number} version At the last one, a live match is followed again. */
  go(version) {
    this.#want(version >= this.last && this.live ? null : version);
  }

  /**
   * The download, and what this browser and `turnlog verify` made of the log if the match has ended.
   * @param {string} href
   * @param {string} file
   * @param {import("./findings.js").Checked | null} checked
   */
  offerLog(href, file, checked) {
    const waiting = this.live ? "The log can be verified once the match has ended." : "Checking the log…";
    update(
      this.#record,
      checked ? findings(checked, file) : h("p", waiting),
      h("a.button", { href, download: file }, "Download the log"),
    );
  }

  /** @param {number} version */
  #pin(version) {
    this.#transport.autoplay(false);
    this.#want(version);
  }

  /** @param {number | null} version */
  #want(version) {
    this.wanted = version === null ? null : Math.max(1, version);
    this.#settle();
    this.#addressing.feed();
    this.refresh();
  }

  /** Keeps what is asked for within what there is. Once hands may be seen, one always is. */
  #settle() {
    const { hands, players, names } = this.story;
    if (this.wanted) this.wanted = Math.min(this.wanted, this.last);
    if (hands) this.viewer = [this.viewer, this.me].find((each) => each && players.includes(each)) ?? players[0];
    const choice = (/** @type {string} */ player) => {
      const onclick = () => {
        this.viewer = player;
        this.#want(this.wanted);
      };
      return h("button", { "aria-pressed": String(player === this.viewer), onclick }, name(nameIn(names, player)));
    };
    update(this.#hands, hands && [h("span", "Show the hand of"), players.map(choice)]).hidden = !hands;
    this.#mark();
  }

  #mark() {
    const { shown, me } = this;
    this.#transport.show(this.wanted ?? this.last, shown || this.last, this.last);
    const told = this.story.beats.slice(0, shown);
    if (!told.length) return;
    const playing = this.wanted === null && me !== null && this.story.players.includes(me);
    const ownLast = told.findLastIndex((beat) => beat.player === me);
    const first = playing ? Math.max(0, ownLast) : told.length - 1;
    this.#caption.show(told.slice(first), this.#status.textContent, me);
    this.#plot.mark(this.story, told.length);
    this.#moves.mark(shown);
  }

  #readAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    this.wanted = Math.max(0, Number.parseInt(address.get("at") ?? "", 10)) || null;
    this.viewer = address.get("as") ?? this.viewer;
  }

  #writeAddress() {
    const parts = new URLSearchParams();
    if (this.wanted) parts.set("at", String(this.wanted));
    if (this.story.hands && this.viewer !== null) parts.set("as", this.viewer);
    history.replaceState(null, "", Object.assign(new URL(location.href), { hash: String(parts) }));
  }
}
