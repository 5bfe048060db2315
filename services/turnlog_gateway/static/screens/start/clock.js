// The clock: one of the usual ones, or the player's own.
import { h } from "../../core/dom.js";
import { menu } from "../parts.js";
import { clockInWords } from "../words.js";
import { labelled, part } from "./field.js";

const DAY = 86_400;
const USUAL = [
  null,
  { seconds: 300, increment: 5 },
  { seconds: 900 },
  { seconds: 1800, increment: 30 },
  { move_seconds: DAY },
  { move_seconds: 3 * DAY },
];
const OWN = "own";

export class Clock {
  chosen = "0";
  own = { minutes: 10, increment: 0 };

  read() {
    const { minutes, increment } = this.own;
    return this.chosen === OWN ? { seconds: 60 * minutes, increment } : USUAL[Number(this.chosen)];
  }

  /** @param {import("./field.js").Form} form */
  draw(form) {
    /** @type {[string, string][]} */
    const choices = USUAL.map((clock, at) => [`${at}`, clockInWords(clock)]);
    /** @param {string} value */
    const choose = (value) => {
      this.chosen = value;
      form.changed();
    };
    /**
     * @param {string} label
     * @param {"minutes" | "increment"} key
     * @param {number} min
     */
    const number = (label, key, min) => {
      /** @param {{currentTarget: HTMLInputElement}} event */
      const oninput = ({ currentTarget }) => {
        this.own[key] = Number(currentTarget.value);
        form.changed();
      };
      return labelled(
        label,
        h("input", { type: "number", required: true, min, max: 100_000, value: this.own[key], oninput }),
      );
    };
    return part(form, "clock", this.read() ? "Whoever runs out of time loses." : undefined, (described) => [
      labelled("Clock", menu([...choices, [OWN, "Another clock"]], this.chosen, choose, described)),
      this.chosen === OWN &&
        h("div.fields", number("Minutes each", "minutes", 1), number("Seconds added a move", "increment", 0)),
    ]);
  }
}
