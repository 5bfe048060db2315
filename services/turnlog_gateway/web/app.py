"""The table of routes. Litestar declares, finds and describes them, and checks their parameters.
Its middleware is not used, since that took about a sixth of a move's CPU: see `dispatcher.py`."""

from collections.abc import Sequence
from typing import Any

from litestar import Litestar
from litestar.handlers import HTTPRouteHandler
from litestar.routes import HTTPRoute
from litestar.utils import normalize_path

from turnlog_gateway.access.costs import Cost
from turnlog_gateway.web import pages
from turnlog_gateway.web.query import Query
from turnlog_gateway.web.request import Request
from turnlog_gateway.web.routes import api


def make_app(routes: Sequence[Any] = (*api.ROUTES, *pages.ROUTES)) -> Litestar:
    # Litestar's own pages load scripts from elsewhere.
    return Litestar(routes, request_class=Request, logging_config=None, openapi_config=None)


class Route:
    def __init__(self, app: Litestar, handler: HTTPRouteHandler, parameters: Any) -> None:
        """Raises `TypeError` if it names no cost, or asks for what would never be run."""
        # Litestar answers OPTIONS by itself.
        cost = Cost.READ if "OPTIONS" in handler.http_methods else handler.opt.get("cost")
        if not isinstance(cost, Cost):
            raise TypeError(f"The route {handler.handler_name} needs a `cost=Cost.…`.")
        if (
            handler.resolve_guards()
            or handler.resolve_middleware()
            or handler.resolve_dependencies()
        ):
            raise TypeError(
                f"The route {handler.handler_name} can have no guard, middleware or dependency."
            )
        self.cost = cost
        self.compressible = "uncompressed" not in handler.opt
        takes = {each.field_alias: each.is_sequence for each in parameters.expected_query_params}
        self.query = Query(handler.handler_name, takes)
        self._app, self._handler, self._parameters = app, handler, parameters

    async def respond(self, request: Request) -> Any:
        """The response, as an ASGI application."""
        handler, given = self._handler, await self._parameters.to_kwargs(request)
        checked = handler.signature_model.parse_values_from_connection_kwargs(request, given)
        answer = handler.fn(**checked)
        answer = answer if handler.has_sync_callable else await answer
        return await handler.to_response(self._app, answer, request)


class Router:
    def __init__(self, app: Litestar) -> None:
        self._app = app
        self._routes: dict[Any, Route] = {
            handler: Route(app, handler, parameters)
            for path in app.routes
            if isinstance(path, HTTPRoute)
            for handler, parameters in path.route_handler_map.values()
        }

    def find(self, scope: Any) -> Route:
        """Notes in the scope what Litestar's own router would. Raises its `HTTPException`."""
        found = self._app.asgi_router.handle_routing(normalize_path(scope["path"]), scope["method"])
        _, handler, scope["path"], scope["path_params"], scope["path_template"] = found
        scope["litestar_app"], scope["route_handler"] = self._app, handler
        return self._routes[handler]
