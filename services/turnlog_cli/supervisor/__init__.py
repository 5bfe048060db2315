"""Runs Redis and each service as its own process, for `up` and `demo`."""

from turnlog_cli.supervisor.signals import stop_signals
from turnlog_cli.supervisor.supervisor import Supervisor

__all__ = ["Supervisor", "stop_signals"]
