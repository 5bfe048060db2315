"""Tournaments: an event-sourced log of entries, pairings, results and rulings, the conductor
that plays it out over the bus, and its offline audit."""

from turnlog_tournaments.aggregate import HANDLER as HANDLER
from turnlog_tournaments.auditor.bundle import Bundle, is_bundle
from turnlog_tournaments.auditor.findings import Audit
from turnlog_tournaments.auditor.verification import audit

__all__ = ["Audit", "Bundle", "audit", "is_bundle"]
