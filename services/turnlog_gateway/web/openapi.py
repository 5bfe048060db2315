"""Completes Litestar's OpenAPI document with what it cannot see: bodies, tokens and failures."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any, cast

import msgspec
from litestar import Litestar
from litestar.handlers import HTTPRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.routes import HTTPRoute

from turnlog.match import game_names
from turnlog.protocol import SLUG
from turnlog_gateway.web.examples import examples_of
from turnlog_gateway.web.failures import Failure
from turnlog_gateway.web.game_schemas import describe, fill_in
from turnlog_gateway.web.routes import api

# Litestar spells a generic's parameters out in its name.
_VIEW = "View_typing.Any_typing.Any_"
_NEEDS = {
    "any": "Needs a token.",
    "player": "Needs the player's token, or an operator's with `player`.",
    "own": "Needs a player's own token.",
    "operator": "Needs an operator's token.",
}


@cache
def encoded_document(games: tuple[str, ...]) -> bytes:
    return msgspec.json.encode(document(games))


def document(games: Sequence[str] = ()) -> dict[str, Any]:
    games = games or game_names()
    about = (
        "Anyone may read. Commands and hands need a bearer token. Signing up gives one. "
        "Whoever runs the server makes one with "
        "`turnlog token new NAME`, or an operator's with `turnlog token new --operator`."
    )
    config = OpenAPIConfig("turnlog", version("turnlog"), description=about)
    app = Litestar(api.ROUTES, openapi_config=config, logging_config=None)
    spec = app.openapi_schema.to_schema()
    operations = list(_operations(app, spec))
    components = spec["components"]["schemas"]
    kinds = [
        Failure,
        *(handler.opt["takes"] for handler, _ in operations if "takes" in handler.opt),
    ]
    refs = dict(zip(kinds, describe(kinds, components), strict=True))
    components["View"] = components.pop(_VIEW)
    fill_in(components, games)
    for name, schema in components.items():
        schema["title"] = name  # Generators name their classes by it.
    spec["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for handler, operation in operations:
        _complete(operation, handler, refs, games)
    return cast("dict[str, Any]", _for_generators(spec))


def _for_generators(node: Any) -> Any:
    """Says the same in forms that the generators of clients understand."""
    if isinstance(node, list):
        return [_for_generators(each) for each in node]
    if not isinstance(node, dict):
        return node
    node = {key: _for_generators(value) for key, value in node.items()}
    if isinstance(node.get("$ref"), str):
        node["$ref"] = node["$ref"].replace(_VIEW, "View")
    if node.get("items") is False:
        del node["items"]  # `maxItems` says as much.
    if node.get("type") == "object" and "properties" not in node:
        node.setdefault("additionalProperties", {})  # Or it is taken to have no fields.
    # They cannot build such a default, and would leave out every route that takes it.
    unusable = isinstance(node.get("default"), dict) and node.keys() & {"$ref", "anyOf"}
    if unusable and (default := node.pop("default")):
        node["description"] = f"By default `{json.dumps(default)}`."
    return node


def _operations(
    app: Litestar, spec: dict[str, Any]
) -> Iterator[tuple[HTTPRouteHandler, dict[str, Any]]]:
    for route in app.routes:
        if isinstance(route, HTTPRoute):
            for method, operation in spec["paths"].get(route.path_format, {}).items():
                yield route.route_handler_map[method.upper()][0], operation


def _complete(
    operation: dict[str, Any], handler: HTTPRouteHandler, refs: dict[Any, Any], games: Sequence[str]
) -> None:
    opt, responses = handler.opt, operation["responses"]
    operation["operationId"] = handler.handler_name
    operation["tags"] = [handler.fn.__module__.rpartition(".")[2]]
    operation["security"] = [{"token": []}] if "needs" in opt else [{}, {"token": []}]
    if "needs" in opt:
        operation["description"] = _NEEDS[opt["needs"]]
    if "takes" in opt:
        examples = examples_of(handler.handler_name, games)
        content = _json(refs[opt["takes"]], examples=examples)
        operation["requestBody"] = {"required": True, "content": content}
    if "media" in opt:
        text = opt["media"].startswith("text/")
        body = {"schema": {"type": "string"} | ({} if text else {"format": "binary"})}
        responses["200"] = {"description": "The file or stream.", "content": {opt["media"]: body}}
    if handler.handler_name.endswith("_events"):
        responses["204"] = {"description": "It has ended, and you have seen every record."}
    responses.pop("400", None)
    responses["4XX"] = {"description": "Refused.", "content": _json(refs[Failure])}
    responses["5XX"] = {
        "description": "503: not done; try again. 504: the outcome is unknown.",
        "content": _json(refs[Failure]),
    }
    for parameter in operation.get("parameters", ()):
        if (parameter["in"], parameter["name"]) == ("path", "game"):
            parameter["schema"] = {"type": "string", "enum": list(games)}
        elif (parameter["in"], parameter["name"]) == ("path", "match_id"):
            parameter["schema"] = {"type": "string", "pattern": f"^{SLUG}$"}


def _json(schema: Any, **more: Any) -> dict[str, Any]:
    return {"application/json": {"schema": schema, **more}}
