"""Finds a road or a city that JCloisterZone scored by other rules than ours.

A save holds no scores, so such a game would otherwise come in with a result that nobody saw.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from turnlog import Chance, Event, IllegalMove, Unreadable
from turnlog_carcassonne import rules
from turnlog_carcassonne.messages import Deal, FeatureScored, Turn
from turnlog_carcassonne.options import Options
from turnlog_carcassonne.piles import hide
from turnlog_carcassonne.table import Table

_WEST_ROAD = ("IC", ("road", 2))


def check_scoring(
    options: Options, seats: int, deal: Deal, turns: Sequence[Turn], buildings: Collection[str]
) -> None:
    """`buildings` are those that the save has switched on."""
    table, piles = Table(options, seats), hide(options, seats, Chance(b""), deal)

    def apply(events: Iterable[Event], number: int) -> None:
        for event in events:
            if isinstance(event, FeatureScored) and (how := _difference(table, event, buildings)):
                when = "at the end" if event.final else f"at move {number}"
                raise Unreadable(
                    f"JCloisterZone scored a {event.feature} {when} by other rules than "
                    f"turnlog's: {how}."
                )
            table.evolve(event)

    apply(rules.start(table, piles), 0)
    with suppress(IllegalMove):  # The import itself says which move is refused, and why.
        for number, turn in enumerate(turns, 1):
            assert table.to_move is not None
            apply(rules.decide(table, piles, table.to_move, turn), number)


def _difference(table: Table, event: FeatureScored, buildings: Collection[str]) -> str | None:
    if event.building is None:
        return None
    if event.building not in buildings:
        return f"this game has {event.building}s switched off"
    meeple, landscape = event.meeples[0], table.landscape
    feature = landscape.feature_at((meeple.x, meeple.y), (meeple.feature, meeple.segment))
    sources = [
        (face.kind.letter, segment.spot)
        for face, _, parts in (landscape.tiles[square] for square in feature.squares)
        for segment, part in zip(face.segments, parts, strict=True)
        if segment.building and part.whole() is feature
    ]
    if sources == [_WEST_ROAD]:
        return "there the inn of the junction IC serves only its east road, and here the west too"
    return None
