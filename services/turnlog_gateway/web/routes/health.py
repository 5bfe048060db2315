"""For supervisors and monitors."""

from litestar import Response, get

from turnlog.bus import Bus
from turnlog_gateway.web.request import Request

_TEXT = "text/plain"


@get("/healthz", summary="Answer while the gateway runs")
async def healthz() -> dict[str, bool]:
    return {"ok": True}


@get("/readyz", summary="Answer while Redis does")
async def readyz(request: Request) -> dict[str, bool]:
    await request.gateway.read(_ping(request.gateway.client.bus))
    return {"ok": True}


@get("/metrics", summary="Give figures for Prometheus", media=_TEXT)
async def metrics(request: Request) -> Response[bytes]:
    return Response(request.gateway.metrics.page(), media_type=f"{_TEXT}; version=0.0.4")


async def _ping(bus: Bus) -> None:
    with bus.errors():
        await bus.redis.ping()


ROUTES = [healthz, readyz, metrics]
