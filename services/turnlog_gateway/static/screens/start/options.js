// A game's options, each with the control that its schema calls for.
import { h } from "../../core/dom.js";
import { optionsOf, valueInWords } from "../games.js";
import { menu } from "../parts.js";
import { labelled, part } from "./field.js";

/** @typedef {import("../games.js").Option} Option */
/** @typedef {(value: unknown) => void} Setter */
/** @typedef {import("../../core/dom.js").Attributes} Attributes */

/** A longer list is folded, under a line that says what is ticked. */
const LONGEST_OPEN = 6;

export class Options {
  /** @param {import("../games.js").Game} game */
  constructor(game) {
    this.options = optionsOf(game);
    /** Only what the player has set, so that the server's defaults stand.
     * @type {Record<string, unknown>} */
    this.values = {};
  }

  /** @param {import("./field.js").Form} form */
  draw(form) {
    return this.options.map((option) => {
      const { key } = option;
      const value = key in this.values ? this.values[key] : option.default;
      /** @type {Setter} */
      const set = (to) => {
        this.values[key] = to;
        form.changed();
      };
      return part(form, `options.${key}`, option.description, (described) =>
        controlFor(option)(option, value, set, described),
      );
    });
  }

  /**
   * Finds the option that a refusal names, and puts the refusal in the form's own words.
   * @param {string} message
   */
  blame(message) {
    /** @type {Option[]} */
    const named = [];
    const choices = this.options.flatMap((option) => option.choices);
    const words = message.replace(/`?(?:options\.)?(\w+)`?/g, (whole, word) => {
      const option = this.options.find(({ key }) => key === word);
      if (option) named.push(option);
      // A choice such as `off` or `2` is a word of the sentence too.
      const title = option?.title ?? (word.includes("_") && choices.find((each) => each.const === word)?.title);
      return title ? `“${title}”` : whole;
    });
    const cause = named.find(({ key }) => this.values[key]) ?? named[0];
    return cause ? { cause: `options.${cause.key}`, message: words } : null;
  }
}

/** @typedef {(option: Option, value: any, set: Setter, described: Attributes) => HTMLElement} Control */

/** @param {Option} option */
function controlFor({ type = "", choices }) {
  if (choices.length) return type === "array" ? anyOf : oneOf;
  if (type === "boolean") return yesOrNo;
  return ["integer", "number", "string"].includes(type) ? typed : fixed;
}

/** @type {Control} */
const yesOrNo = ({ title }, value, set, described) => {
  const box = h("input", {
    ...described,
    type: "checkbox",
    checked: value,
    onchange: (event) => set(event.currentTarget.checked),
  });
  return h("label.tick", box, title);
};

/** @type {Control} */
const oneOf = (option, value, set, described) => {
  const choices = option.nullable ? [{ const: null, title: "None" }, ...option.choices] : option.choices;
  const chosen = Math.max(
    0,
    choices.findIndex((choice) => choice.const === value),
  );
  return labelled(
    option.title,
    menu(
      choices.map(({ title }, at) => [`${at}`, title]),
      `${chosen}`,
      (at) => set(choices[Number(at)].const),
      described,
    ),
  );
};

/** @type {Control} */
const anyOf = (option, value, set, described) => {
  /** @type {unknown[]} */
  const ticked = value ?? [];
  const boxes = h(
    "div.ticks",
    option.choices.map((choice) => {
      const others = ticked.filter((each) => each !== choice.const);
      return yesOrNo(
        { ...option, title: choice.title },
        ticked.includes(choice.const),
        (on) => set(on ? [...others, choice.const] : others),
        {},
      );
    }),
  );
  const folded = option.choices.length > LONGEST_OPEN;
  return h(
    "fieldset",
    described,
    h("legend", option.title),
    folded ? h("details", h("summary", valueInWords(option, ticked)), boxes) : boxes,
  );
};

/** @type {Control} */
const typed = ({ title, type, minimum, maximum, nullable }, value, set, described) => {
  const isText = type === "string";
  /** @param {{currentTarget: HTMLInputElement}} event */
  const oninput = ({ currentTarget: { value: text } }) =>
    set(text === "" && nullable ? null : isText ? text : Number(text));
  const numeric = !isText && {
    type: "number",
    min: minimum,
    max: maximum,
    step: type === "number" && "any",
    required: !nullable,
  };
  return labelled(title, h("input", { ...described, ...numeric, value, placeholder: nullable && "None", oninput }));
};

/** @type {Control} No simple control fits, so it keeps its default. */
const fixed = (option, value) => h("p", `${option.title}: ${valueInWords(option, value)}`);
