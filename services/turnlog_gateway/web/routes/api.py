"""All routes that the OpenAPI document describes."""

from turnlog_gateway.web.routes import (
    commands,
    health,
    history,
    matches,
    members,
    streams,
    together,
    tokens,
    tournaments,
)

_MODULES = (matches, commands, together, streams, tournaments, history, members, tokens, health)

ROUTES = [route for module in _MODULES for route in module.ROUTES]
