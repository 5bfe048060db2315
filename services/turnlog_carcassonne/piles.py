"""The hidden part of a match: the order of the tiles and of the scoring tiles."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from turnlog import Chance, Dice, Event, Malformed
from turnlog_carcassonne import river
from turnlog_carcassonne.messages import Deal, Rings, ScoringTilesTurned, TileDrawn
from turnlog_carcassonne.options import Options
from turnlog_carcassonne.surveyors import SURVEYED, candidates, ring_size
from turnlog_carcassonne.table import Table
from turnlog_carcassonne.tiles import KINDS, START_TILE, FeatureType

T = TypeVar("T")

_TILE_NAME = re.compile("([A-Z]+)([0-9])?")


@dataclass(frozen=True, slots=True)
class Piles:
    """Nothing here ever changes: the table knows how far each pile has been turned."""

    tiles: list[tuple[str, int]]
    rings: dict[FeatureType, list[str]]

    def __deepcopy__(self, memo: object) -> "Piles":
        return self

    def as_deal(self) -> Deal:
        rings = Rings(*(self.rings[feature] for feature in SURVEYED)) if self.rings else None
        return Deal([f"{letter}{copy}" for letter, copy in self.tiles], rings)


def hide(options: Options, seats: int, chance: Chance, deal: Deal | None) -> Piles:
    tiles = _shuffled(options, chance) if deal is None else _fixed_tiles(options, deal.tiles)
    fixed = Rings() if deal is None or deal.rings is None else deal.rings
    if options.surveyors == "off":
        if fixed != Rings():
            raise Malformed("The deal has rings of scoring tiles, but the option surveyors is off.")
        return Piles(tiles, {})
    return Piles(tiles, {f: _ring(options, f, chance, getattr(fixed, f)) for f in SURVEYED})


def _shuffled(options: Options, chance: Chance) -> list[tuple[str, int]]:
    land = chance.shuffle("tiles", options.land_tiles)
    return river.shuffled(chance) + land if options.has("river") else land


def _fixed_tiles(options: Options, names: list[str]) -> list[tuple[str, int]]:
    """A bare letter is the lowest copy that is not yet drawn and not named elsewhere.

    Where gardens count, it is the copy with a garden only when no other is left.
    """
    stack = options.river_tiles + options.land_tiles
    if len(names) != len(stack):
        raise Malformed(
            f"A deal lists the {len(stack)} tiles after the start tile, not {len(names)}."
        )
    named = [_read_tile_name(name) for name in names]
    _check_letters([letter for letter, _ in named], options)
    for (letter, copy), times in Counter(named).items():
        if copy is not None and times > 1:
            raise Malformed(f"The deal names {letter}{copy} more than once.")
    spare = [tile for tile in stack if tile not in named]
    if options.has("abbot"):
        spare.sort(key=lambda tile: KINDS[tile[0]].copies[tile[1]] == "garden")
    tiles = []
    for letter, copy in named:
        if copy is None:
            copy = next(index for kind, index in spare if kind == letter)
            spare.remove((letter, copy))
        tiles.append((letter, copy))
    return tiles


def _check_letters(letters: list[str], options: Options) -> None:
    first = [letter for letter, _ in options.river_tiles]
    dealt, stock = Counter(letters), Counter(first + [letter for letter, _ in options.land_tiles])
    if dealt != stock:
        over, under = min(dealt - stock), min(stock - dealt)
        raise Malformed(
            f"The deal has {dealt[over]} of tile {over} and {dealt[under]} of {under}, but the "
            f"stack holds {stock[over]} and {stock[under]}."
        )
    if first and (
        letters.index(first[-1]) != len(first) - 1 or {*letters[: len(first)]} != {*first}
    ):
        raise Malformed(
            f"The deal must start with the {len(first)} river tiles, the lake {first[-1]} last."
        )


def _read_tile_name(name: str) -> tuple[str, int | None]:
    found = _TILE_NAME.fullmatch(name)
    if found is None or found[1] not in KINDS:
        raise Malformed(
            f"{name[:20]!r} is no tile: give a letter from A to X, or for an expansion RB to RL "
            "or IA to IQ, alone or with its copy (D2)."
        )
    if found[2] is None:
        return found[1], None
    letter, copy = found[1], int(found[2])
    if (letter, copy) == START_TILE:
        raise Malformed(f"{name} is the start tile, so it is not in the stack.")
    if copy >= (copies := len(KINDS[letter].copies)):
        raise Malformed(f"There is no {name}: the last copy of {letter} is {letter}{copies - 1}.")
    return letter, copy


def _ring(
    options: Options, feature: FeatureType, chance: Chance, fixed: list[str] | None
) -> list[str]:
    allowed = candidates(options.surveyors, feature, options.leave_out)
    size = ring_size(options.surveyors, feature, options.leave_out)
    if fixed is None:
        return chance.shuffle(f"ring-{feature}", allowed)[:size]
    for name in fixed:
        if name not in allowed:
            raise Malformed(
                f"{name[:40]!r} cannot be in this match's {feature} ring, "
                f"which is drawn from: {', '.join(allowed)}."
            )
    if len(fixed) != size or len(set(fixed)) != size:
        raise Malformed(f"The {feature} ring needs {size} different scoring tiles in this set-up.")
    return list(fixed)


def sample(
    table: Table, history: Sequence[Event], seat: int | None, hand: None, chance: Chance
) -> Piles:
    """What has been turned up, and then the rest as a new deal has it."""
    options = table.options
    drawn = [(event.tile, event.copy) for event in history if type(event) is TileDrawn]
    rings: dict[FeatureType, list[str]] = {pile.feature: [] for pile in table.scoring_tiles}
    for event in history:
        if type(event) is ScoringTilesTurned:
            for pile in event.piles:
                rings[pile.feature] += pile.tiles
    for feature, shown in rings.items():
        allowed = candidates(options.surveyors, feature, options.leave_out)
        size = ring_size(options.surveyors, feature, options.leave_out)
        rings[feature] = _each_once(shown + chance.shuffle(f"ring-{feature}", allowed))[:size]
    return Piles(_each_once(drawn + _shuffled(options, chance)), rings)


def _each_once(items: list[T]) -> list[T]:
    return list(dict.fromkeys(items))


def twin(table: Table, piles: Piles, seat: int | None, dice: Dice) -> tuple[Deal, Deal] | None:
    """This deal, and one that differs only in what nobody has seen yet."""
    drawn, land = len(piles.tiles) - table.tiles_left, len(table.options.river_tiles)
    unseen = range(drawn, land - 1)  # The river is shuffled apart, and its lake not at all.
    if len(unseen) < 2:
        unseen = range(max(drawn, land), len(piles.tiles))
    if len({piles.tiles[index][0] for index in unseen}) < 2:
        return None
    tiles = list(piles.tiles)
    one = dice.choice(unseen)
    other = dice.choice([index for index in unseen if tiles[index][0] != tiles[one][0]])
    tiles[one], tiles[other] = tiles[other], tiles[one]
    rings = dict(piles.rings)
    if not table.options.open_piles:
        seen = table.advances + 2
        rings = {feature: ring[:seen] + ring[seen:][::-1] for feature, ring in rings.items()}
    return piles.as_deal(), Piles(tiles, rings).as_deal()
