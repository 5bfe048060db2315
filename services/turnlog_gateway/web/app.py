"""The Litestar application."""

from collections.abc import Sequence
from typing import Any

from litestar import Litestar, Response
from litestar.exceptions import HTTPException, ValidationException

from turnlog.protocol import Malformed, Refusal, plain
from turnlog_gateway.errors import error_of
from turnlog_gateway.web import pages
from turnlog_gateway.web.admission import Admission
from turnlog_gateway.web.failures import Failure, headers_of, status_of
from turnlog_gateway.web.request import Request
from turnlog_gateway.web.routes import api


def make_app(routes: Sequence[Any] = (*api.ROUTES, *pages.ROUTES)) -> Litestar:
    admission = Admission()
    app = Litestar(
        routes,
        request_class=Request,
        exception_handlers={Exception: _answer},
        middleware=[admission.around],
        logging_config=None,
        # Litestar's own pages load scripts from elsewhere.
        openapi_config=None,
    )
    admission.learn(app)
    return app


def _answer(_: Any, failure: Exception) -> Response[Failure]:
    headers: dict[str, str] = {}
    if isinstance(failure, HTTPException) and failure.status_code < 500:
        headers, failure = failure.headers or {}, _refusal(failure)
    error = error_of(failure)
    status = status_of(error.code)
    return Response(Failure(False, error), status_code=status, headers=headers_of(status) | headers)


def _refusal(failure: HTTPException) -> Refusal:
    if failure.status_code == 404:
        return Refusal("not_found", "There is no such route; /docs lists them.")
    if failure.status_code == 405:
        return Refusal("method_not_allowed", "This route does not take that method.")
    if isinstance(failure, ValidationException) and isinstance(failure.extra, list):
        fault = failure.extra[0]
        return Malformed(plain(f"`{fault.get('key')}`: {fault.get('message')}"[:200]) + ".")
    return Malformed(plain(failure.detail[:200]))
