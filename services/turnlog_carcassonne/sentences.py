"""Events in words."""

from collections.abc import Sequence

from turnlog import Event, counted, listed
from turnlog_carcassonne import messages
from turnlog_carcassonne.surveyors import SCORING_TILES, ScoringTile
from turnlog_carcassonne.tiles import KINDS

_PLACES = {
    "city": "in the city",
    "road": "on the road",
    "monastery": "in the monastery",
    "field": "in the field",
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
            return f"{names[event.seat]} puts a meeple {_PLACES[event.feature]}."
        case messages.FeatureScored():
            return _scoring(event, names)
        case messages.ScoringTilesTurned():
            active = (SCORING_TILES[pile.tiles[0]] for pile in event.piles)
            effects = "; ".join(f"{tile.feature}, {tile.name} ({tile.effect})" for tile in active)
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
    return f"{text}."


def _feature(event: messages.FeatureScored) -> str:
    if event.feature == "field":
        return f"Field beside {counted(event.cities, 'completed city', 'completed cities')}"
    name = f"Unfinished {event.feature}" if event.final else event.feature.capitalize()
    if event.feature == "monastery":
        return f"{name} with {counted(len(event.tiles) - 1, 'neighbour')}"
    pennants = f" and {counted(event.pennants, 'pennant')}" if event.pennants else ""
    return f"{name} of {counted(len(event.tiles), 'tile')}{pennants}"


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
