// The clock: one of the usual ones, or the player's own.
import { h } from "../../core/dom.js";
import { menu } from "../parts.js";
import { clockInWords } from "../words.js";
import { labelled, part } from "./field.js";

/** @import { Form } from "./field.js" */

const DAY = 86_400;
const LONGEST = 366 * DAY;
const UNITS = { seconds: 1, minutes: 60, hours: 3600, days: DAY };
const USUAL = [
  null,
  { seconds: 300, increment: 5 },
  { seconds: 900 },
  { seconds: 1800, increment: 30 },
  { move_seconds: DAY },
  { move_seconds: 3 * DAY },
  { seconds: 3 * DAY, increment: DAY, max_seconds: 7 * DAY },
];

/** A length of time, as a number and a unit. */
class Span {
  /**
   * @param {string} label
   * @param {string} count Empty if it may be left out.
   * @param {number} unit
   */
  constructor(label, count, unit) {
    this.label = label;
    this.count = count;
    this.unit = unit;
    this.required = count !== "";
  }

  get seconds() {
    return Number(this.count) * this.unit || undefined;
  }

  /** @param {Form} form */
  draw(form) {
    const { label, count, unit, required } = this;
    /** @param {{currentTarget: HTMLInputElement}} event */
    const oninput = ({ currentTarget }) => {
      this.count = currentTarget.value;
      form.changed();
    };
    /** @param {string} value */
    const choose = (value) => {
      this.unit = Number(value);
      form.changed();
    };
    /** @type {[string, string][]} */
    const units = Object.entries(UNITS).map(([name, size]) => [`${size}`, name]);
    const limits = { required, min: required ? 1 : 0, max: LONGEST / unit, placeholder: !required && "None" };
    return h(
      "div.span",
      { "data-key": label },
      labelled(label, h("input", { type: "number", ...limits, value: count, oninput })),
      menu(units, `${unit}`, choose, { "aria-label": `Unit: ${label}` }),
    );
  }
}

export class Clock {
  chosen = "0";
  /** The player's own, each with the fields that it fills.
   * @type {Record<string, Record<string, Span>>} */
  own = {
    "Another clock": {
      seconds: new Span("Time each", "10", UNITS.minutes),
      increment: new Span("Added a move", "", UNITS.seconds),
      max_seconds: new Span("Up to", "", UNITS.minutes),
    },
    "Another limit for each move": { move_seconds: new Span("Time a move", "2", UNITS.days) },
  };

  read() {
    const spans = this.own[this.chosen];
    if (!spans) return USUAL[Number(this.chosen)];
    return Object.fromEntries(Object.entries(spans).map(([field, span]) => [field, span.seconds]));
  }

  /** @param {Form} form */
  draw(form) {
    /** @type {[string, string][]} */
    const choices = USUAL.map((clock, at) => [`${at}`, clockInWords(clock)]);
    for (const name of Object.keys(this.own)) choices.push([name, name]);
    /** @param {string} value */
    const choose = (value) => {
      this.chosen = value;
      form.changed();
    };
    return part(form, "clock", this.read() ? "Whoever runs out of time loses." : undefined, (described) => [
      labelled("Clock", menu(choices, this.chosen, choose, described)),
      Object.values(this.own[this.chosen] ?? {}).map((span) => span.draw(form)),
    ]);
  }
}
