"""Completes Litestar's OpenAPI document with what it cannot see: bodies, tokens and failures."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from litestar import Litestar
from litestar.handlers import HTTPRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.routes import HTTPRoute

from turnlog.match import game_names, match_handler
from turnlog.protocol import SLUG, Outage, Timeout
from turnlog.tournament_messages import ACTIONS
from turnlog_gateway.web.failures import Failure
from turnlog_gateway.web.routes import api
from turnlog_gateway.web.routes.commands import Envelope
from turnlog_gateway.web.routes.tournaments import TournamentEnvelope

_NEEDS = {
    "any": "Needs a token.",
    "player": "Needs the player's token, or an operator's with `player`.",
    "operator": "Needs an operator's token.",
}


@cache
def encoded_document(games: tuple[str, ...]) -> bytes:
    # Litestar spells a generic's parameters out in its name.
    return msgspec.json.encode(document(games)).replace(b"View_typing.Any_typing.Any_", b"View")


def document(games: Sequence[str] = ()) -> dict[str, Any]:
    games = games or game_names()
    about = "Anyone may read. Commands and hands need a bearer token."
    config = OpenAPIConfig("turnlog", version("turnlog"), description=about)
    app = Litestar(api.ROUTES, openapi_config=config, logging_config=None)
    spec = app.openapi_schema.to_schema()
    operations = list(_operations(app, spec))
    actions = [action for name in games for action in match_handler(name).actions]
    commands = {
        Envelope: [each for each in dict.fromkeys(actions) if each not in (Outage, Timeout)],
        TournamentEnvelope: list(ACTIONS),
    }
    bodies = [handler.opt["takes"] for handler, _ in operations if "takes" in handler.opt]
    kinds = [Failure, *bodies, *commands[Envelope], *ACTIONS]
    found, components = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    refs = dict(zip(kinds, found, strict=True))
    for envelope, each in commands.items():
        any_of = [refs[action] for action in each]
        # By its reference, as a game's class of the same name makes the name longer.
        name = refs[envelope]["$ref"].rpartition("/")[2]
        components[name]["properties"]["command"] = {"anyOf": any_of}
    spec["components"]["schemas"].update(components)
    spec["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for handler, operation in operations:
        _complete(operation, handler, refs, games)
    return spec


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
        operation["requestBody"] = {"required": True, "content": _json(refs[opt["takes"]])}
    if "media" in opt:
        responses["200"] = {"description": "The file or stream.", "content": {opt["media"]: {}}}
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


def _json(schema: Any) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}
