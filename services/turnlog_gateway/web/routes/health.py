"""For supervisors and monitors."""

from litestar import Response, get

from turnlog_gateway.access.costs import Cost
from turnlog_gateway.web.request import Request

_TEXT = "text/plain"


@get("/healthz", summary="Answer while the gateway runs", cost=Cost.PROBE)
async def healthz() -> dict[str, bool]:
    return {"ok": True}


@get("/readyz", summary="Answer while Redis does", cost=Cost.PROBE)
async def readyz(request: Request) -> dict[str, bool]:
    await request.gateway.pings.get(None)
    return {"ok": True}


@get("/metrics", summary="Give figures for Prometheus", media=_TEXT, cost=Cost.LIST)
async def metrics(request: Request) -> Response[bytes]:
    return Response(request.gateway.metrics.page(), media_type=f"{_TEXT}; version=0.0.4")


ROUTES = [healthz, readyz, metrics]
