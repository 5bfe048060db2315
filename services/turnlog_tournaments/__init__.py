"""Tournaments: an event-sourced log of entries, pairings, results and rulings, the conductor
that plays it out over the bus, and its offline audit."""

from turnlog_tournaments.audit.bundle import Bundle, is_bundle
from turnlog_tournaments.audit.findings import Audit
from turnlog_tournaments.audit.verification import audit
from turnlog_tournaments.domain.decider import HANDLER as HANDLER

__all__ = ["Audit", "Bundle", "audit", "is_bundle"]
