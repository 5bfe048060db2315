"""The schemas of the bus's messages, and the gateway's routes.

A part is known by its tag or by the way to it, never by the name of its class. What is sent to
turnlog may only get looser, and what comes from it must keep its fields and types.
"""

import json
import warnings

from tests.promises.releases import ROOT
from turnlog_gateway.web import failures, openapi
from turnlog_gateway.web.app import make_app

SCHEMAS = ROOT / "events" / "schemas"
_LIMITS = (
    *("minimum", "exclusiveMinimum", "minLength", "minItems"),
    *("maximum", "exclusiveMaximum", "maxLength", "maxItems", "pattern"),
)
ANY = ["array", "boolean", "integer", "null", "number", "object", "string"]


def schemas():
    for path in sorted(SCHEMAS.glob("*.schema.json")):
        document, game = json.loads(path.read_text("utf-8")), path.name.partition(".")[0]
        walk = Walk(document, game, roots=("View",))
        yield from walk.part(f"{game} Command", document["$defs"]["Command"], sent=True)
        for name in ("Reply", "Record", "View", "Seal"):
            yield from walk.part(f"{game} {name}", document["$defs"][name], sent=False)
    channels = json.loads((SCHEMAS / "asyncapi.json").read_text("utf-8"))["channels"]
    yield "streams", {"has": sorted({channel["address"] for channel in channels.values()})}


def quietly(make):
    with warnings.catch_warnings(action="ignore"):
        return make()


def routes():
    document, app = quietly(openapi.document), quietly(make_app)
    yield "HTTP paths", {"has": sorted(route.path_format for route in app.routes)}
    yield "HTTP errors", {"has": [f"{code} {n}" for code, n in failures._STATUSES.items()]}
    # The bus's own messages pass through, and are pinned with their schemas.
    walk = Walk(document, "HTTP", roots=("Reply", "View"), passed_on=("command",))
    yield from walk.part("HTTP failure", document["components"]["schemas"]["Failure"], sent=False)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield from _route(walk, f"{method.upper()} {path}", operation)


def _route(walk, subject, operation):
    given = {f"{p['in']} {p['name']}": p for p in operation.get("parameters", ())}
    needs = [name for name, parameter in given.items() if parameter.get("required")]
    needs += ["a token"] * ({} not in operation["security"])
    needs += ["a body"] * ("requestBody" in operation)
    answers = {code: each for code, each in operation["responses"].items() if code < "3"}
    media = [f"{code} {kind}" for code in answers for kind in answers[code].get("content", [""])]
    yield subject, {"takes": list(given), "needs": needs, "has": media}
    for name, parameter in given.items():
        if parameter["in"] != "path":
            yield from walk.part(f"{subject} {name}", parameter["schema"], sent=True)
    for name, body in {"body": operation.get("requestBody", {}), **answers}.items():
        if schema := body.get("content", {}).get("application/json", {}).get("schema"):
            yield from walk.part(f"{subject} {name}", schema, sent=name == "body")


class Walk:
    def __init__(self, document, prefix, roots, passed_on=()):
        self._document, self._prefix = document, prefix
        self._roots, self._passed_on = roots, passed_on

    def part(self, subject, schema, sent):
        forms = list(self._forms(schema))
        types = sorted({kind for form in forms for kind in _types(form)})
        values = [value for form in forms for value in _values(form)]
        values += [tag for form in forms if (tag := _tag(form))]
        aspects = {"takes" if sent else "gives": types} | ({"values": values} if values else {})
        if sent:
            limits = {key: form[key] for form in forms for key in _LIMITS if key in form}
            closed = any(_values(form) for form in forms)
            aspects |= limits | {"limits": sorted(limits) + ["a list of values"] * closed}
            if "default" in schema:
                aspects["default"] = schema["default"]
        yield subject, aspects
        for form in forms:
            if tag := _tag(form):
                kind = "command" if sent else "recorded"
                yield from self._inside(f"{self._prefix} {kind} `{tag}`", form, sent)
            else:
                yield from self._inside(subject, form, sent)

    def _inside(self, subject, form, sent):
        if "properties" in form:
            required = sorted(form.get("required", ()))
            yield (
                subject,
                {"has": list(form["properties"]), "needs" if sent else "always": required},
            )
            for name, inner in form["properties"].items():
                if not (name in self._passed_on or (name == "type" and _tag(form))):
                    yield from self.part(f"{subject}.{name}", inner, sent)
        for key in ("items", "additionalProperties"):
            if isinstance(form.get(key), dict):
                yield from self.part(f"{subject}[]", form[key], sent)
        for place, inner in enumerate(form.get("prefixItems", ())):
            yield from self.part(f"{subject}[{place}]", inner, sent)

    def _forms(self, schema):
        if "$ref" in schema:
            *folders, name = schema["$ref"].split("/")[1:]
            if name.partition("_")[0] in self._roots:
                yield {"type": "object"}
                return
            found = self._document
            for step in (*folders, name):
                found = found[step]
            yield from self._forms(found)
        elif choices := schema.get("anyOf") or schema.get("oneOf"):
            for choice in choices:
                yield from self._forms(choice)
        else:
            yield schema


def _values(form):
    return form.get("enum", [form["const"]] if "const" in form else [])


def _types(form):
    if "type" in form:
        return [form["type"]] if isinstance(form["type"], str) else form["type"]
    names = {str: "string", int: "integer", bool: "boolean", type(None): "null"}
    return [names[type(value)] for value in _values(form)] or ANY


def _tag(form):
    values = _values(form.get("properties", {}).get("type", {}))
    return values[0] if len(values) == 1 else None
