"""The hidden part of a match: the order of the land tiles and of the scoring tiles."""

import re
from collections import Counter
from dataclasses import dataclass

from turnlog import Chance, Dice, Malformed
from turnlog_carcassonne.messages import Deal, Options, Rings
from turnlog_carcassonne.surveyors import SCORING_TILES, SURVEYED, candidates, ring_size
from turnlog_carcassonne.table import Table
from turnlog_carcassonne.tiles import KINDS, STACK, START_TILE, FeatureType

_TILE_NAME = re.compile("([A-X])([0-9])?")


@dataclass(frozen=True, slots=True)
class Piles:
    """Nothing here ever changes: the table knows how far each pile has been turned."""

    tiles: list[tuple[str, int]]
    rings: dict[FeatureType, list[str]]

    def as_deal(self) -> Deal:
        rings = Rings(*(self.rings[feature] for feature in SURVEYED)) if self.rings else None
        return Deal([f"{letter}{copy}" for letter, copy in self.tiles], rings)


def check_options(options: Options) -> None:
    if options.surveyors == "off":
        if options.open_piles or options.leave_out:
            raise Malformed("open_piles and leave_out need surveyors, which is off.")
        return
    for name in options.leave_out:
        if name not in SCORING_TILES:
            raise Malformed(
                f"leave_out names {name[:40]!r}, which is no scoring tile. "
                f"They are: {', '.join(SCORING_TILES)}."
            )
        if options.leave_out.count(name) > 1:
            raise Malformed(f"leave_out names {name} more than once.")
    for feature in SURVEYED:
        if not candidates(options.surveyors, feature, options.leave_out):
            raise Malformed(f"leave_out must keep at least one {feature} scoring tile.")


def hide(options: Options, seats: int, chance: Chance, deal: Deal | None) -> Piles:
    tiles = chance.shuffle("tiles", STACK) if deal is None else _fixed_tiles(deal.tiles)
    fixed = Rings() if deal is None or deal.rings is None else deal.rings
    if options.surveyors == "off":
        if fixed != Rings():
            raise Malformed("The deal has rings of scoring tiles, but the option surveyors is off.")
        return Piles(tiles, {})
    return Piles(tiles, {f: _ring(options, f, chance, getattr(fixed, f)) for f in SURVEYED})


def _fixed_tiles(names: list[str]) -> list[tuple[str, int]]:
    """A bare letter is the lowest copy that is not yet drawn and not named elsewhere."""
    if len(names) != len(STACK):
        raise Malformed(
            f"A deal lists the {len(STACK)} tiles after the start tile, not {len(names)}."
        )
    named = [_read_tile_name(name) for name in names]
    dealt = Counter(letter for letter, _ in named)
    stock = Counter(letter for letter, _ in STACK)
    if dealt != stock:
        over, under = min(dealt - stock), min(stock - dealt)
        raise Malformed(
            f"The deal has {dealt[over]} of tile {over} and {dealt[under]} of {under}, but the "
            f"stack holds {stock[over]} and {stock[under]}."
        )
    for (letter, copy), times in Counter(named).items():
        if copy is not None and times > 1:
            raise Malformed(f"The deal names {letter}{copy} more than once.")
    spare = [tile for tile in STACK if tile not in named]
    tiles = []
    for letter, copy in named:
        if copy is None:
            copy = next(index for kind, index in spare if kind == letter)
            spare.remove((letter, copy))
        tiles.append((letter, copy))
    return tiles


def _read_tile_name(name: str) -> tuple[str, int | None]:
    found = _TILE_NAME.fullmatch(name)
    if found is None:
        raise Malformed(
            f"{name[:20]!r} is no tile: give a letter from A to X, alone or with its copy (D2)."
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


def twin(table: Table, piles: Piles, seat: int | None, dice: Dice) -> tuple[Deal, Deal] | None:
    """This deal, and one that differs only in what nobody has seen yet."""
    unseen = range(len(STACK) - table.tiles_left, len(STACK))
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
