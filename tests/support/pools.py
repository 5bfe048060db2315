"""Processes that outlive the services under test, since starting them would take most of a test."""

from contextlib import contextmanager
from types import SimpleNamespace

from turnlog.runtime import ProcessPool


@contextmanager
def lasting_pool():
    """Stands in for a service's own `ProcessPool`, and ignores its `close`."""
    pool = ProcessPool(8)
    try:
        yield SimpleNamespace(run=pool.run, close=lambda: None)
    finally:
        pool.close()
