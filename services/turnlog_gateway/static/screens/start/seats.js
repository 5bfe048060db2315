// Who sits where. The form shows the seats in the order that the match will have them.
import { h } from "../../core/dom.js";
import { playerCalled } from "../members/lookup.js";
import { menu } from "../parts.js";
import { labelled, part } from "./field.js";

const [ME, NAMED, OPEN] = ["me", "named", "open"];
const ABOUT = "Open seats come last, and go to whoever joins by the match's link.";

export class Seats {
  /**
   * @param {import("../games.js").Game} game
   * @param {string} me
   */
  constructor(game, me) {
    this.game = game;
    this.me = me;
    this.bots = game.levels.toSorted((a, b) => Number(b === "sensible") - Number(a === "sensible"));
    const other = this.bots.length ? `bot:${this.bots[0]}` : OPEN;
    this.count = game.seats[0];
    /** For every seat that the game can have, so that a smaller table forgets nothing. */
    this.chosen = Array.from({ length: Math.max(...game.seats) }, (_, at) => ({ kind: at ? other : ME, id: "" }));
  }

  /** The server seats those who are named first, so every seat after an open one is open. */
  get kinds() {
    const kinds = this.chosen.slice(0, this.count).map(({ kind }) => kind);
    return kinds.includes(OPEN) ? kinds.fill(OPEN, kinds.indexOf(OPEN)) : kinds;
  }

  /** The fields of `create`. */
  async read() {
    const players = this.kinds
      .filter((kind) => kind !== OPEN)
      .map(async (kind, at, all) => {
        if (kind === ME) return this.me;
        if (kind === NAMED) return (await playerCalled(this.chosen[at].id.trim())).player;
        return all.indexOf(kind) < at ? `${kind}:${at + 1}` : kind;
      });
    return { players: await Promise.all(players), seats: this.count };
  }

  /** @param {import("./field.js").Form} form */
  draw(form) {
    /** @param {string} count */
    const resize = (count) => {
      this.count = Number(count);
      if (!this.kinds.includes(ME)) this.#choose(0, ME);
      form.changed();
    };
    const counts = this.game.seats.map((count) => /** @type {[string, string]} */ ([`${count}`, `${count}`]));
    return part(form, "seats", ABOUT, (described) =>
      h(
        "div.fields",
        counts.length > 1 && labelled("Players", menu(counts, `${this.count}`, resize, described)),
        this.kinds.map((_, at) => this.#seat(at, form)),
      ),
    );
  }

  /**
   * @param {number} at
   * @param {import("./field.js").Form} form
   */
  #seat(at, form) {
    const { kinds, chosen } = this;
    const mine = kinds.indexOf(ME);
    /** @type {Parameters<typeof menu>[0]} */
    const choices = [
      [ME, "You", kinds[at] === OPEN],
      ...this.bots.map((bot) => /** @type {[string, string, boolean]} */ ([`bot:${bot}`, `Bot: ${bot}`, at === mine])),
      [NAMED, "By name", at === mine],
      [OPEN, "Open seat", at <= mine],
    ];
    /** @param {string} kind */
    const choose = (kind) => {
      this.#choose(at, kind);
      form.changed();
    };
    /** @param {{currentTarget: HTMLInputElement}} event */
    const oninput = ({ currentTarget }) => {
      chosen[at].id = currentTarget.value;
      form.changed();
    };
    const field = { required: true, maxlength: 128, autocapitalize: "off", value: chosen[at].id, oninput };
    return h(
      "div.seat",
      { "data-key": at },
      labelled(`Seat ${at + 1}`, menu(choices, kinds[at], choose, { disabled: kinds[at - 1] === OPEN })),
      kinds[at] === NAMED &&
        h("input", { ...field, "aria-label": `Who takes seat ${at + 1}`, placeholder: "Their name or id" }),
    );
  }

  /**
   * Moving to another seat swaps places with whoever had it.
   * @param {number} at
   * @param {string} kind
   */
  #choose(at, kind) {
    const { chosen } = this;
    const mine = chosen.findIndex((seat) => seat.kind === ME);
    if (kind === ME) [chosen[mine], chosen[at]] = [chosen[at], chosen[mine]];
    else chosen[at].kind = kind;
  }
}
