"""What every request passes through once its route is known: its query, and its caller's turn."""

import asyncio
from collections.abc import Callable
from typing import Any

from litestar import Litestar
from litestar.routes import HTTPRoute

from turnlog_gateway.access.costs import Cost
from turnlog_gateway.web.query import IGNORED_HEADER, Query


class Admission:
    """A middleware for all of an application's routes."""

    def __init__(self) -> None:
        self._routes: dict[Any, tuple[Cost, Query]] = {}

    def learn(self, app: Litestar) -> None:
        """Raises `TypeError` for a route that names no cost."""
        for route in app.routes:
            assert isinstance(route, HTTPRoute)
            for method, (handler, model) in route.route_handler_map.items():
                # Litestar answers OPTIONS by itself.
                cost = Cost.READ if method == "OPTIONS" else handler.opt.get("cost")
                if not isinstance(cost, Cost):
                    raise TypeError(f"{method} {route.path_format} needs a `cost=Cost.…`.")
                takes = {each.field_alias: each.is_sequence for each in model.expected_query_params}
                self._routes[handler] = cost, Query(handler.handler_name, takes)

    def around(self, app: Any) -> Callable[..., Any]:
        async def admit(scope: Any, receive: Any, send: Any) -> None:
            state, handler = scope["state"], scope["route_handler"]
            caller, outgoing = state["caller"], state["outgoing"]
            cost, query = self._routes[handler]
            if scope["query_string"] and (ignored := query.ignored(scope["query_string"])):
                outgoing.headers[IGNORED_HEADER] = ignored
            outgoing.may_gzip = "uncompressed" not in handler.opt and _takes_gzip(scope)
            turns, account, inside = state["gateway"].queues.of(caller, cost), caller.account, True

            async def send_and_leave(message: Any) -> None:
                nonlocal inside
                if inside:
                    inside = False
                    turns.leave(account)
                await send(message)

            await turns.enter(account)
            try:
                if cost is not Cost.COMMAND:
                    # Or a burst for a route that never waits would all be served in one go.
                    await asyncio.sleep(0)
                await app(scope, receive, send_and_leave if cost is Cost.STREAM else send)
            finally:
                if inside:
                    turns.leave(account)

        return admit


def _takes_gzip(scope: Any) -> bool:
    return b"gzip" in dict(scope["headers"]).get(b"accept-encoding", b"")
