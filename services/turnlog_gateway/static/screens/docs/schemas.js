// JSON Schemas in a few words, with links to the named ones.
import { card, h } from "../../core/dom.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {{name: string, required?: boolean, schema: any, description?: string}} Field */

/** @param {string} [text] Whatever stands in backticks is set as code. */
export function prose(text = "") {
  return text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));
}

/**
 * @param {any} schema
 * @returns {Child}
 */
export function typeOf(schema = {}) {
  const named = schema.$ref?.split("/").at(-1);
  if (named) return h("a", { href: `#${named}`, onclick: () => unfold(named) }, named);
  /** @type {unknown[] | undefined} */
  const kinds = schema.anyOf ?? schema.oneOf;
  if (kinds) return kinds.map((kind, at) => [at > 0 && " | ", typeOf(kind)]);
  if (schema.enum) return schema.enum.map((/** @type {unknown} */ value) => JSON.stringify(value)).join(" | ");
  return schema.items ? ["[", typeOf(schema.items), "]"] : String(schema.type ?? "any");
}

/** @param {string} id */
export function unfold(id) {
  const details = document.getElementById(id);
  details?.setAttribute("open", "");
  return details;
}

/** @param {Field[]} rows */
export function fields(rows) {
  const lines = rows.map(({ name, required, schema, description }) => [
    h("dt", h("code", name), required && h("span.faint", " required")),
    h("dd", typeOf(schema), " ", h("span.faint", prose(description))),
  ]);
  return lines.length > 0 && h("dl", lines);
}

/** @param {Record<string, any>} named */
export function schemas(named) {
  const panels = Object.entries(named).map(([id, { description, properties = {}, required = [] }]) => {
    const rows = Object.entries(properties).map(([name, schema]) => ({
      name,
      required: required.includes(name),
      schema,
      description: schema.description,
    }));
    return h(
      "details.operation",
      { id },
      h("summary", h("code", id)),
      description && h("p", prose(description)),
      fields(rows),
    );
  });
  return card("Schemas", panels);
}
