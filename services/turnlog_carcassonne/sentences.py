"""Events in words."""

from collections.abc import Sequence

from turnlog import Event, counted, listed
from turnlog_carcassonne import messages
from turnlog_carcassonne.surveyors import SCORING_TILES, ScoringTile
from turnlog_carcassonne.tiles import BUILDING_IN_WORDS, FIGURE_IN_WORDS, KINDS, MONASTIC

_PLACES = {
    "city": "in the city",
    "road": "on the road",
    "monastery": "in the monastery",
    "field": "in the field",
    "garden": "in the garden",
}


def sentence(event: Event, names: Sequence[str]) -> str:
    match event:
        case messages.StartTileLaid():
            return f"The start tile, {event.tile}, lies at {event.x},{event.y}."
        case messages.TileDrawn():
            return f"{names[event.seat]} draws {tile_in_words(event.tile, event.copy)}."
        case messages.TileDiscarded():
            return f"{event.tile} fits nowhere and leaves the game."
        case messages.TilePlaced():
            where = f"{event.x},{event.y} r{event.rotation}"
            return f"{names[event.seat]} lays {event.tile} at {where}."
        case messages.MeeplePlaced():
            figure = f"the {FIGURE_IN_WORDS[event.figure]}" if event.figure else "a meeple"
            return f"{names[event.seat]} puts {figure} {_PLACES[event.feature]}."
        case messages.FeatureScored():
            return _scoring(event, names)
        case messages.ScoringTilesTurned():
            active = (SCORING_TILES[pile.tiles[0]] for pile in event.piles)
            effects = "; ".join(
                f"{tile.feature}, {tile.name} ({tile.effect(event.buildings)})" for tile in active
            )
            return f"Scoring tiles{' now' if event.advances else ''}: {effects}."
        case messages.TilesRanOut():
            return "No tiles are left: final scoring."
        case messages.SeatWithdrew():
            return f"{names[event.seat]}'s meeples stay on the map."
        case messages.TilePassed():
            return f"{event.tile} passes to {names[event.seat]}."
    return ""


def tile_in_words(letter: str, copy: int) -> str:
    kind = KINDS[letter]
    illustration = kind.copies[copy]
    shows = f"; {illustration.replace('_', ' ')}" if illustration else ""
    return f"{letter} ({kind.name}{shows})"


def _scoring(event: messages.FeatureScored, names: Sequence[str]) -> str:
    worth = str(event.value)
    if event.scoring_tile is not None:
        worth += f", {_change(SCORING_TILES[event.scoring_tile], event)}: {event.points}"
    each = " each" if len(event.seats) > 1 else ""
    text = f"{_feature(event)}: {worth}{each} for {listed(names[seat] for seat in event.seats)}"
    if beaten := sorted({meeple.seat for meeple in event.meeples} - set(event.seats)):
        text += f", outnumbering {listed(names[seat] for seat in beaten)}"
    if len({meeple.seat for meeple in event.meeples}) > 1 and _large_meeple_counts(event):
        text += " (a large meeple counts as two)"
    if event.recall:
        text = f"{names[event.seats[0]]} takes the abbot back. {text}"
    return f"{text}."


def _large_meeple_counts(event: messages.FeatureScored) -> bool:
    open_to_all = event.scoring_tile and SCORING_TILES[event.scoring_tile].op == "no_majority"
    return not open_to_all and any(meeple.figure == "large" for meeple in event.meeples)


def _feature(event: messages.FeatureScored) -> str:
    if event.feature == "field":
        return f"Field beside {counted(event.cities, 'completed city', 'completed cities')}"
    name = (
        f"Unfinished {event.feature}" if event.final or event.recall else event.feature.capitalize()
    )
    if event.feature in MONASTIC:
        return f"{name} with {counted(len(event.tiles) - 1, 'neighbour')}"
    pennants = f" and {counted(event.pennants, 'pennant')}" if event.pennants else ""
    building = f", with {BUILDING_IN_WORDS[event.building]}" if event.building else ""
    return f"{name} of {counted(len(event.tiles), 'tile')}{pennants}{building}"


def _change(tile: ScoringTile, event: messages.FeatureScored) -> str:
    if tile.op == "no_majority":
        return f"opened to all by {tile.name}"
    if event.points == event.value:
        verb = "unchanged"
    elif tile.op == "set":
        verb = "replaced"
    elif tile.op in ("multiply", "divide_round_up") and tile.amount == 2:
        verb = "doubled" if tile.op == "multiply" else "halved"
    else:
        verb = "raised" if event.points > event.value else "lowered"
    return f"{verb} by {tile.name}"
