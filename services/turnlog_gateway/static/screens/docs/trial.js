// The form that tries a route. It sends just what is typed, once, so it goes around `core/http.js`.
import { h, put } from "../../core/dom.js";
import { showAnswer } from "./answer.js";

/** @typedef {import("./schemas.js").Field & {in: string}} Parameter */
/** @typedef {{summary: string, value: unknown}} Example */

/** One at a time: a few open streams would use up the browser's connections. */
let trying = new AbortController();

/**
 * @param {string} method
 * @param {string} path
 * @param {{parameters?: Parameter[], requestBody?: any}} operation
 * @param {{bearer: HTMLInputElement, me: string | null}} caller
 */
export function trial(method, path, { parameters = [], requestBody }, { bearer, me }) {
  const inputs = parameters.map((parameter) => ({ parameter, input: inputFor(parameter) }));
  const body = requestBody && bodyEditor(Object.values(requestBody.content["application/json"].examples), me);
  const output = h("div.answer.stack");

  /**
   * @param {string} place
   * @returns {[string, string][]}
   */
  const given = (place) =>
    inputs
      .filter(({ parameter, input }) => parameter.in === place && input.value)
      .flatMap(({ parameter, input }) => {
        const values = isList(parameter) ? input.value.split(",").map((each) => each.trim()) : [input.value];
        return values.map((value) => /** @type {[string, string]} */ ([parameter.name, value]));
      });

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const url = given("path").reduce((done, [key, value]) => done.replace(`{${key}}`, encodeURIComponent(value)), path);
    const headers = given("header");
    if (bearer.value) headers.push(["authorization", `Bearer ${bearer.value.trim()}`]);
    trying.abort();
    trying = new AbortController();
    const stop = trying;
    // A stopped trial has its last word in an element that is no longer shown.
    const answer = h("div.stack", h("p.faint", "Waiting for the answer…"));
    put(output, answer);
    try {
      const options = { method, headers, body: body?.text.value, signal: stop.signal };
      await showAnswer(answer, await fetch(`${url}?${new URLSearchParams(given("query"))}`, options), stop);
    } catch (error) {
      put(answer, h("p.refusal", { role: "alert" }, stop.signal.aborted ? "Stopped." : `No answer came. ${error}`));
    }
  }

  const labelled = inputs.map(({ parameter, input }) => h("label.field", h("span", parameter.name), input));
  return h(
    "form.stack",
    { onsubmit },
    inputs.length > 0 && h("div.fields", labelled),
    body?.fields,
    h("div", h("button", "Try it")),
    output,
  );
}

/** @param {Parameter} parameter */
function isList({ schema }) {
  return (schema.oneOf ?? [schema]).some((/** @type {any} */ kind) => kind.type === "array");
}

/** @param {Parameter} parameter */
function inputFor(parameter) {
  const { required, schema } = parameter;
  if (required && schema.enum)
    return h(
      "select",
      schema.enum.map((/** @type {string} */ value) => h("option", value)),
    );
  return h("input", { required, autocapitalize: "off", placeholder: isList(parameter) && "one, another" });
}

/**
 * @param {Example[]} examples
 * @param {string | null} me Takes the place of the examples' own player.
 */
function bodyEditor(examples, me) {
  const text = h("textarea", { spellcheck: "false" });
  const choice = h(
    "select",
    { onchange: fill },
    examples.map(({ summary }) => h("option", summary)),
  );
  function fill() {
    const { value = {} } = examples[choice.selectedIndex] ?? {};
    text.value = JSON.stringify(value, (_, each) => (each === "ann" ? (me ?? each) : each), 2);
    text.rows = Math.min(text.value.split("\n").length, 12);
  }
  fill();
  return { text, fields: [h("label.field", h("span", "Example"), choice), h("label.field", h("span", "Body"), text)] };
}
