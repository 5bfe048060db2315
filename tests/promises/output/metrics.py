"""The name, type and labels of each figure that a service gives Prometheus."""

from contextlib import suppress

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.stack import until
from turnlog.bus.embedded import free_port


def start_services(stack):
    """Gives the port of each page of metrics."""
    pages = {"gateway --http-port": (http := free_port())}
    for name, words in {
        "worker GAME": ("worker", "lost_cities"),
        "worker tournaments": ("worker", "tournaments"),
        "bots": ("bots", "lost_cities"),
        "gateway --health-port": ("gateway", "--http-port", http),
    }.items():
        pages[name] = free_port()
        stack.spawn(*words, "--health-port", pages[name])
    return pages


def scrape(pages):
    found = {}
    with httpx.Client(trust_env=False, timeout=60) as web:

        def is_ready(port):
            with suppress(httpx.TransportError):
                return web.get(f"http://127.0.0.1:{port}/readyz").is_success

        for service, port in pages.items():
            # This also gives the gateway a request to count.
            until(lambda port=port: is_ready(port))
            found |= names(service, web.get(f"http://127.0.0.1:{port}/metrics").text)
    return found


def names(service, page):
    """Those of the process, and `_created`, are the client library's and vary by machine."""
    return {
        f"metric {sample.name} of {service}": {"type": family.type, "has": sorted(sample.labels)}
        for family in text_string_to_metric_families(page)
        for sample in family.samples
        if sample.name.startswith("turnlog_") and not sample.name.endswith("_created")
    }
