"""Runs Redis and each service as its own process, for `up` and `demo`."""

import sys

from turnlog.protocol import Unavailable

if sys.platform == "win32":
    raise Unavailable("`up` and `demo` need Linux or macOS. On Windows, use WSL or Compose.")

from turnlog_cli.supervisor.signals import stop_signals
from turnlog_cli.supervisor.supervisor import Supervisor

__all__ = ["Supervisor", "stop_signals"]
