// @ts-nocheck
// The OpenAPI document as a page, with a form to try each route.
import { card, h, put } from "../core/dom.js";
import { get } from "../core/http.js";
import { token } from "../core/session.js";

const MOST_SHOWN = 20_000;

/** A schema in a few words, with links to the named ones. */
function typeOf(schema = {}) {
  const named = schema.$ref?.split("/").at(-1);
  if (named) return h("a", { href: `#${named}`, onclick: () => (document.getElementById(named).open = true) }, named);
  const kinds = schema.anyOf ?? schema.oneOf;
  if (kinds) return kinds.map((kind, index) => [index > 0 && " | ", typeOf(kind)]);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  return schema.items ? ["[", typeOf(schema.items), "]"] : String(schema.type ?? "any");
}

function fields(rows) {
  return rows.length > 0 && h("dl", rows.map(([key, required, schema, text]) => [
    h("dt", h("code", key), required && h("span.faint", " required")),
    h("dd", typeOf(schema), text && h("span.faint", ` ${text}`)),
  ]));
}

async function show(response, output) {
  const kind = response.headers.get("content-type") ?? "";
  let text = `${response.status} ${kind}\n\n`;
  put(output, text);
  if (kind.startsWith("image/png") || !response.body) return;
  if (kind.startsWith("application/json")) return put(output, text + JSON.stringify(await response.json(), null, 2).slice(0, MOST_SHOWN));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let part; text.length < MOST_SHOWN && !(part = await reader.read()).done; ) put(output, (text += part.value).slice(0, MOST_SHOWN));
  reader.cancel();
}

let trying = null;

function trial(path, method, { parameters = [], requestBody }, bearer) {
  const inputs = parameters.map((parameter) => [parameter, h("input", { required: parameter.required, value: parameter.schema.enum?.[0] })]);
  const [body, output] = [requestBody && h("textarea", { rows: 3, "aria-label": "Body" }, "{}"), h("pre")];
  const onsubmit = (event) => {
    event.preventDefault();
    const given = (place) => inputs.filter(([each, input]) => each.in === place && input.value).map(([each, input]) => [each.name, input.value]);
    const url = given("path").reduce((done, [key, value]) => done.replace(`{${key}}`, encodeURIComponent(value)), path);
    const headers = [...given("header"), ...(bearer.value ? [["authorization", `Bearer ${bearer.value}`]] : [])];
    trying?.abort();
    trying = new AbortController();
    fetch(`${url}?${new URLSearchParams(given("query"))}`, { method, headers, body: body?.value, signal: trying.signal })
      .then((response) => show(response, output))
      .catch((error) => error.name === "AbortError" || put(output, error.message));
  };
  return h("form.stack", { onsubmit },
    h("div.fields", inputs.map(([parameter, input]) => h("label.field", h("span", parameter.name), input))),
    body, h("div", h("button", "Try it")), output);
}

function operation(path, method, details, bearer) {
  const content = (part) => Object.entries(part?.content ?? {}).map(([media, { schema }]) => (schema ? typeOf(schema) : media));
  return h("details.operation",
    h("summary", h(`span.tag.${method}`, method.toUpperCase()), h("code", path), h("span.faint", details.summary)),
    details.description && h("p", details.description),
    fields((details.parameters ?? []).map((each) => [each.name, each.required, each.schema, each.description])),
    details.requestBody && h("p", "Takes ", content(details.requestBody)),
    Object.entries(details.responses).map(([status, response]) => h("p", h("b", status), " ", content(response), h("span.faint", ` ${response.description}`))),
    trial(path, method.toUpperCase(), details, bearer));
}

export async function open(main) {
  const spec = await get("/openapi.json");
  const bearer = h("input", { type: "password", autocomplete: "off", value: token() });
  const groups = new Map();
  for (const [path, methods] of Object.entries(spec.paths)) {
    for (const [method, details] of Object.entries(methods)) {
      groups.set(details.tags[0], [...(groups.get(details.tags[0]) ?? []), operation(path, method, details, bearer)]);
    }
  }
  const schemas = Object.entries(spec.components.schemas).map(([id, schema]) => h("details.operation", { id },
    h("summary", h("code", id)),
    schema.description && h("p", schema.description),
    fields(Object.entries(schema.properties ?? {}).map(([key, each]) => [key, schema.required?.includes(key), each]))));
  document.title = "turnlog's HTTP interface";
  main.className = "page narrow stack";
  put(main,
    h("header.title", h("h1", "The HTTP interface"), h("a", { href: "/openapi.json" }, "openapi.json")),
    h("p", spec.info.description),
    h("form", { onsubmit: (event) => event.preventDefault() }, h("label.field", h("span", "The token to try routes with"), bearer)),
    [...groups].map(([tag, operations]) => card(tag, operations)),
    card("Schemas", schemas));
}
