// The OpenAPI document as a page, with a form to try each route.
import { card, h, put } from "../../core/dom.js";
import { get } from "../../core/http.js";
import { token } from "../../core/session.js";
import { fields, prose, schemas, typeOf, unfold } from "./schemas.js";
import { trial } from "./trial.js";

/** @type {import("../../main.js").Screen} */
export async function open(main, me) {
  const spec = await get("/openapi.json");
  const bearer = h("input", { type: "password", autocomplete: "off" });
  bearer.value = token() ?? "";
  /** @type {Map<string, HTMLElement[]>} */
  const groups = new Map();
  for (const [path, methods] of Object.entries(spec.paths)) {
    for (const [method, operation] of Object.entries(methods)) {
      const panel = route(method, path, operation, trial(method.toUpperCase(), path, operation, { bearer, me }));
      groups.set(operation.tags[0], [...(groups.get(operation.tags[0]) ?? []), panel]);
    }
  }
  document.title = "turnlog's HTTP interface";
  main.className = "page narrow stack";
  put(
    main,
    h("header.spread", h("h1", "The HTTP interface"), h("a", { href: "/openapi.json" }, "openapi.json")),
    card(
      "Tokens",
      h("p", prose(spec.info.description)),
      h("p", prose("A player's link holds theirs, after `#token=`. Send it as `Authorization: Bearer TOKEN`.")),
      h(
        "form",
        { onsubmit: (event) => event.preventDefault() },
        h("label.field", h("span", "The token to try routes with"), bearer),
      ),
    ),
    [...groups].map(([tag, panels]) => card(tag, panels)),
    schemas(spec.components.schemas),
  );
  if (location.hash) unfold(location.hash.slice(1))?.scrollIntoView();
}

/**
 * @param {string} method
 * @param {string} path
 * @param {any} operation
 * @param {HTMLElement} form
 */
function route(method, path, { operationId, summary, description, parameters = [], requestBody, responses }, form) {
  /** @param {{content?: Record<string, any>}} part */
  const kinds = ({ content = {} }) =>
    Object.entries(content).map(([media, { schema }]) => (media === "application/json" ? typeOf(schema) : media));
  return h(
    "details.operation",
    { id: operationId },
    h(
      "summary",
      h(`span.tag.${method}`, method.toUpperCase()),
      h(
        "code",
        path.split(/(?=\/)/).map((part) => [h("wbr"), part]),
      ),
      h("span.faint", prose(summary)),
    ),
    description && h("p", prose(description)),
    fields(parameters),
    requestBody && h("p", "Takes ", kinds(requestBody)),
    Object.entries(responses).map(([status, response]) =>
      h("p", h("b", status), " ", kinds(response), h("span.faint", ` ${response.description}`)),
    ),
    form,
  );
}
