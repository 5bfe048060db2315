"""Figures for Prometheus. Labels hold route templates, never ids or names."""

from collections.abc import Callable
from functools import cache

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)


class Metrics:
    def __init__(self, open_streams: Callable[[], float]) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "turnlog_gateway_requests", "Requests answered", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "turnlog_gateway_request_seconds",
            "Time until the response began",
            ["route"],
            registry=registry,
        )
        streams = Gauge("turnlog_gateway_open_streams", "Event streams open", registry=registry)
        streams.set_function(open_streams)
        # Finding a series by its labels takes longer than counting.
        self._requests_of = cache(self._requests.labels)
        self._seconds_of = cache(self._seconds.labels)

    def count(self, route: str, status: int, seconds: float) -> None:
        self._requests_of(route, status).inc()
        self._seconds_of(route).observe(seconds)

    def page(self) -> bytes:
        return generate_latest(self._registry)
