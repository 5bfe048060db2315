"""Tells the operator's receivers what happens, from Redis alone: it needs no database."""

from turnlog_history.webhooks.managing import Added, Listed, Trial, Webhooks
from turnlog_history.webhooks.service import deliver

__all__ = ["Added", "Listed", "Trial", "Webhooks", "deliver"]
