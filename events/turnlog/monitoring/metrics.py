"""Figures for Prometheus, read off the workers when they are asked for."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from turnlog.monitoring.logs import logged

if TYPE_CHECKING:
    from turnlog.worker import Worker

_COUNTERS = {
    "commands": "Commands answered",
    "records": "Records appended",
    "batches": "Batches committed",
    "batch_seconds": "Time spent deciding and committing batches",
    "dead_letters": "Entries that could not be read",
    "conflicts": "Commits that a guard refused",
    "errors": "Calls to Redis that failed",
}


class _Figures(Collector):
    def __init__(self, ready: bool, workers: Sequence["Worker"]) -> None:
        self._ready = ready
        self._workers = workers

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("turnlog_ready", "1 while /readyz answers 200", self._ready)
        lines = CounterMetricFamily("turnlog_log_lines", "Lines logged", labels=["level"])
        for level in ("info", "warning", "error"):
            lines.add_metric([level], logged[level])
        yield lines
        if self._workers:
            yield from self._of_workers()

    def _of_workers(self) -> Iterator[Metric]:
        for name, text in _COUNTERS.items():
            counter = CounterMetricFamily(f"turnlog_worker_{name}", text, labels=["game"])
            for worker in self._workers:
                counter.add_metric([worker.handler.name], getattr(worker.stats, name))
            yield counter
        leased, backlog, cached = (
            GaugeMetricFamily(f"turnlog_partition_{name}", text, labels=["game", "partition"])
            for name, text in (
                ("leased", "1 while this worker holds the lease"),
                ("backlog", "Commands waiting"),
                ("cached_matches", "Matches in memory"),
            )
        )
        for worker in self._workers:
            for number, consumer in worker.consumers.items():
                labels = [worker.handler.name, str(number)]
                leased.add_metric(labels, consumer.leased)
                backlog.add_metric(labels, consumer.backlog)
                cached.add_metric(labels, len(consumer.cache))
        yield from (leased, backlog, cached)


def page(ready: bool, workers: Sequence["Worker"]) -> bytes:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Figures(ready, workers))
    return generate_latest(registry)
