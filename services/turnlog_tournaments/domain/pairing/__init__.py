"""Swiss pairing. A pairing is a list of tables, each a list of places in the ranking (from 0).

What is fixed for ever is the cost of a pairing, not the way to find a cheap one. Only the
look-ahead's search is fixed too.
"""

from collections.abc import Sequence

from turnlog_tournaments.domain.pairing import lookahead, pairs, tables
from turnlog_tournaments.domain.pairing.field import (
    Field,
    Pairing,
    field_of,
    swiss_is_next,
    table_sizes,
)

__all__ = ["QUICK", "Field", "Pairing", "best", "field_of", "flaw", "swiss_is_next", "table_sizes"]

QUICK = 128
"""A field up to this size is paired or checked in far less time than a worker's lease."""


def best(field: Field) -> Pairing:
    if plan := lookahead.plan(field):
        return plan.pairing
    found = pairs.best(field) if field.table_size == 2 else tables.best(field)
    return sorted(sorted(table) for table in found)


def flaw(field: Field, pairing: Sequence[Sequence[int]]) -> str | None:
    """Why a pairing that seats everyone once is not among the best, or None if it is."""
    if plan := lookahead.plan(field):
        if sorted(map(sorted, pairing)) == plan.pairing:
            return None
        if dearer := field.worse(pairing, plan.pairing):
            return dearer
        if not lookahead.leaves_room(field, pairing, plan.later):
            return "it forces a repeat in a later round, which another avoids"
        return None
    if field.table_size == 2:
        return field.worse(pairing, pairs.best(field))
    return field.worse(pairing, tables.improved(field, pairing))
