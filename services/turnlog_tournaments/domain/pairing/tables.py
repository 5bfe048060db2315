"""Tables of three or more. No quick way to the cheapest pairing is known, so only a small field
must have it. In a larger one, no two players within `REACH` may gain by changing places."""

from collections.abc import Sequence
from functools import cache
from itertools import islice

from turnlog_tournaments.domain.pairing.field import (
    REACH,
    Field,
    Pairing,
    Places,
    first_tables,
    table_sizes,
)

EXACT = 12


def best(field: Field) -> Pairing:
    places = iter(range(len(field.seeds)))
    sizes = table_sizes(len(field.seeds), field.table_size)
    return improved(field, [list(islice(places, size)) for size in sizes])


def improved(field: Field, pairing: Sequence[Sequence[int]]) -> Pairing:
    """A pairing that meets the standard, and costs the same as this one only if this one does."""
    return _cheapest(field) if len(field.seeds) <= EXACT else _swapped(field, pairing)


def _cheapest(field: Field) -> Pairing:
    @cache
    def seat(places: Places, sizes: Places) -> tuple[int, tuple[Places, ...]]:
        if not places:
            return 0, ()
        choices = []
        for table, places_left, sizes_left in first_tables(places, sizes):
            cost, tables = seat(places_left, sizes_left)
            choices.append((cost + field.table_cost(table), (table, *tables)))
        return min(choices, key=lambda choice: choice[0])

    count = len(field.seeds)
    _, tables = seat(tuple(range(count)), tuple(table_sizes(count, field.table_size)))
    return [list(table) for table in tables]


def _swapped(field: Field, pairing: Sequence[Sequence[int]]) -> Pairing:
    tables = [list(table) for table in pairing]
    home = {place: table for table in tables for place in table}
    cost = cache(field.pair_cost)

    def change(table: list[int], leaving: int, coming: int) -> int:
        more = sum(
            cost(coming, stays) - cost(leaving, stays) for stays in table if stays != leaving
        )
        if field.run[coming] != field.run[leaving]:
            changed = [coming if place == leaving else place for place in table]
            more += field.run_cost(changed) - field.run_cost(table)
        return more

    settled = False
    while not settled:
        settled = True
        for one in range(len(home)):
            for other in range(one + 1, min(len(home), one + REACH + 1)):
                here, there = home[one], home[other]
                if here is not there and change(here, one, other) + change(there, other, one) < 0:
                    here[here.index(one)], there[there.index(other)] = other, one
                    home[one], home[other], settled = there, here, False
    return tables
