"""What any service needs of its machine: settings, files, retries, and work off the event loop."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from turnlog.runtime.wall_clock import now_ms

if TYPE_CHECKING:
    from turnlog.runtime.disk import sync_folder, whole_file, write_fault, write_file
    from turnlog.runtime.processes import ProcessPool
    from turnlog.runtime.retries import RETRY_SECONDS, Warnings, cancel, pause, race, retry
    from turnlog.runtime.settings import MAX_PARTITIONS, Settings


def __getattr__(name: str) -> Any:
    # On demand, cheapest first: pydantic takes longer to load than a log takes to verify.
    for home in () if name.startswith("_") else ("disk", "retries", "processes", "settings"):
        if found := getattr(import_module(f"{__name__}.{home}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
