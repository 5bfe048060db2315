// A part of the form, with its explanation and any refusal that it caused.
import { h } from "../../core/dom.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {{cause: string, message: string}} Fault `cause` is a part's key. */
/** @typedef {{fault: Fault | null, changed: () => void}} Form */

/**
 * @param {Form} form
 * @param {string} key
 * @param {string | undefined} description
 * @param {(described: import("../../core/dom.js").Attributes) => Child} control Given the attributes that tie the words to it.
 */
export function part({ fault }, key, description, control) {
  const [id, message] = [`about-${key}`, fault?.cause === key && fault.message];
  return h(
    "div.part",
    { "data-key": key, class: message && "faulty" },
    control({ "aria-describedby": id }),
    h("div", { id }, message && h("p.refusal", { role: "alert" }, message), description && h("p.faint", description)),
  );
}

/**
 * @param {string} label
 * @param {Child} control
 */
export function labelled(label, control) {
  return h("label.field", h("span", label), control);
}
