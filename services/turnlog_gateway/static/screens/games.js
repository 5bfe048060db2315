// What the gateway says of a game, and of its options. The page itself knows none.
import { get } from "../core/http.js";

/** @typedef {{name: string, title: string, seats: number[], options: any, levels: string[]}} Game */
/** @typedef {{const: unknown, title: string}} Choice */
/**
 * @typedef {object} Option
 * @property {string} key
 * @property {string} title
 * @property {string} [description]
 * @property {string} [type] As in JSON Schema. An "array" takes any of the choices.
 * @property {Choice[]} choices
 * @property {unknown} [default]
 * @property {boolean} nullable
 * @property {number} [minimum]
 * @property {number} [maximum]
 */

/** @returns {Promise<Game[]>} */
export function getGames() {
  return get("/v1/games");
}

/**
 * @param {Game} game
 * @returns {Option[]}
 */
export function optionsOf({ options: root }) {
  /** @param {any} schema */
  const resolved = (schema) => ({ ...root.$defs?.[schema?.$ref?.split("/").at(-1)], ...schema });
  return Object.entries(resolved(root).properties ?? {}).map(([key, own]) => {
    /** @type {any[]} */
    const kinds = own.anyOf ?? [own];
    const schema = { ...resolved(kinds.find(({ type }) => type !== "null")), ...own };
    /** @type {unknown[]} */
    const values = schema.enum ?? resolved(schema.items).enum ?? [];
    const choices = schema["x-choices"] ?? values.map((value) => ({ const: value, title: String(value) }));
    const title = own.title ?? key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");
    return { ...schema, key, title, choices, nullable: kinds.some(({ type }) => type === "null") };
  });
}

/**
 * @param {Option} option
 * @param {unknown} value
 * @returns {string}
 */
export function valueInWords(option, value) {
  if (Array.isArray(value)) return value.map((each) => valueInWords(option, each)).join(", ") || "None";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (value == null) return "None";
  const choice = option.choices.find((each) => each.const === value);
  return choice?.title ?? (typeof value === "object" ? JSON.stringify(value) : String(value));
}

/**
 * Each option's title and value, but for those that are off, as they are by default.
 * @param {Game | undefined} game
 * @param {Record<string, unknown>} values
 * @returns {[string, string][]}
 */
export function settingsInWords(game, values) {
  return (game ? optionsOf(game) : []).flatMap((option) => {
    const [now, usual] = [option.key in values ? values[option.key] : option.default, option.default].map((value) =>
      valueInWords(option, value),
    );
    return now === usual && ["No", "None"].includes(now) ? [] : [[option.title, now]];
  });
}

/**
 * Those that differ from the game's defaults, in few words.
 * @param {Game} game
 * @param {Record<string, unknown>} values
 */
export function unusualOptions(game, values) {
  return optionsOf(game).flatMap((option) => {
    const now = valueInWords(option, values[option.key]);
    if (!(option.key in values) || now === valueInWords(option, option.default)) return [];
    return [values[option.key] === true ? option.title : `${option.title}: ${now}`];
  });
}
