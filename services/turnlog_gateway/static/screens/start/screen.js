// The form with which a player starts a match.
import { join, randomHex, send } from "../../core/commands.js";
import { h, put } from "../../core/dom.js";
import { getGames } from "../games.js";
import { howToGetIn, menu, redraw, refused } from "../parts.js";
import { seek } from "../seating.js";
import { Clock } from "./clock.js";
import { labelled } from "./field.js";
import { Options } from "./options.js";
import { Seats } from "./seats.js";

const CHECK_IN_SECONDS = 24 * 3600;

/** @type {import("../../main.js").Screen} */
export async function open(main, me) {
  document.title = "New match · turnlog";
  main.className = "page start stack";
  const body = me === null ? howToGetIn("start a match") : new NewMatch(await getGames(), me).element;
  put(main, h("h1", "New match"), h("section.card", body));
}

class NewMatch {
  /** @type {import("./field.js").Fault | null} */
  fault = null;
  sending = false;
  clock = new Clock();
  /** @type {HTMLFormElement} */
  element = h("form.stack", { novalidate: true, onsubmit: (event) => this.submit(event) });

  /**
   * @param {import("../games.js").Game[]} games
   * @param {string} me
   */
  constructor(games, me) {
    /** One for each game, so that a look at another loses nothing. */
    this.drafts = games.map((game) => ({ game, seats: new Seats(game, me), options: new Options(game) }));
    this.draft = this.drafts[0];
    this.me = me;
    this.draw();
    // Back may return to this very page, as it was left.
    addEventListener("pageshow", () => {
      this.sending = false;
      this.draw();
    });
  }

  changed() {
    this.fault = null;
    this.draw();
  }

  draw() {
    const { drafts, draft, fault } = this;
    /** @param {string} at */
    const choose = (at) => {
      this.draft = drafts[Number(at)];
      this.changed();
    };
    redraw(
      this.element,
      labelled(
        "Game",
        menu(
          drafts.map(({ game }, at) => [`${at}`, game.title]),
          `${drafts.indexOf(draft)}`,
          choose,
        ),
      ),
      h(
        "div.stack",
        { "data-key": draft.game.name },
        draft.seats.draw(this),
        this.clock.draw(this),
        draft.options.draw(this),
      ),
      h(
        "div.send",
        fault?.cause === "" && h("p.refusal", { role: "alert" }, fault.message),
        h("button.primary", { "aria-disabled": this.sending && "true" }, this.sending ? "Starting…" : "Start"),
        h("button", { name: "seek", "aria-disabled": this.sending && "true" }, "Or find an opponent"),
      ),
    );
  }

  /** @param {SubmitEvent} event */
  async submit(event) {
    event.preventDefault();
    if (this.sending) return;
    /** @type {HTMLInputElement | null} */
    const invalid = this.element.querySelector("input:invalid");
    if (invalid) {
      const cause = invalid.closest(".part")?.getAttribute("data-key") ?? "";
      return this.refuse({ cause, message: invalid.validationMessage }, invalid);
    }
    const { game, seats, options } = this.draft;
    const matchId = randomHex().slice(0, 12);
    const clock = this.clock.read();
    // What is signed must hold no default.
    const settings = {
      check_in: CHECK_IN_SECONDS,
      clock: clock ?? undefined,
      options: Object.keys(options.values).length ? options.values : undefined,
    };
    this.sending = true;
    this.changed();
    try {
      if (event.submitter?.matches("[name=seek]"))
        return await seek(game.name, { seats: seats.count, clock, options: options.values }, this.me);
      await send(game.name, matchId, { type: "create", ...(await seats.read()), ...settings }, { label: "New match" });
    } catch (error) {
      this.sending = false;
      return this.refuse(this.blame(refused(error)));
    }
    // The match exists by now. If checking in fails, its lobby offers that again.
    await join(game.name, matchId).catch(refused);
    location.assign(`/matches/${game.name}/${matchId}`);
  }

  /** @param {{code: string, message: string}} refusal */
  blame({ code, message }) {
    if (code !== "malformed") return { cause: "", message };
    const cause = /\b(seats|players)\b/.test(message) ? "seats" : /\bclock\b/.test(message) ? "clock" : "";
    return this.draft.options.blame(message) ?? { cause, message };
  }

  /**
   * Shows a refusal, and takes the player to its cause.
   * @param {import("./field.js").Fault} fault
   * @param {HTMLElement} [control]
   */
  refuse(fault, control) {
    this.fault = fault;
    this.draw();
    const part = this.element.querySelector(".faulty");
    part?.querySelector("details")?.setAttribute("open", "");
    (control ?? part?.querySelector("input") ?? part?.querySelector("select"))?.focus({ preventScroll: true });
    part?.querySelector(".refusal")?.scrollIntoView({ block: "center" });
  }
}
