"""Works out an order of all tiles under which a list of placements is a legal game."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from turnlog import IllegalMove, Unreadable
from turnlog_carcassonne import river
from turnlog_carcassonne.checks import check_placement
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.messages import Deal, Turn
from turnlog_carcassonne.options import Options
from turnlog_carcassonne.tiles import FACES, KINDS
from turnlog_carcassonne.view import Tile

_RIVER = [letter for letter, _ in river.STACK]
_LAKE = _RIVER[-1]


class Played(NamedTuple):
    letter: str
    turn: Turn
    garden: bool = False
    """It is the copy with a garden, in a game where that counts."""


class Discard(NamedTuple):
    """A tile that the file says was thrown out, after this many moves."""

    letter: str
    after: int


def infer_deal(
    played: Sequence[Played],
    options: Options,
    *,
    discards: Sequence[Discard] = (),
    in_hand: str | None = None,
    garden_in_hand: bool = False,
    may_be_over: bool,
) -> tuple[Deal, bool]:
    """The deal, and whether the game is over.

    A file may not list the tiles that fitted nowhere. So a game that `may_be_over` is taken to be
    over if each tile that it never laid had a moment at which it did not fit.
    """
    laid = [move.letter for move in played]
    unused = _unused(laid + [each.letter for each in discards], options)
    misfits = _misfits(played, {*unused, *(discard.letter for discard in discards)}, options)
    thrown: list[list[str]] = [[] for _ in range(len(played) + 1)]
    for letter, after in discards:
        if not misfits[letter]:
            raise Unreadable(f"Tile {letter} is discarded after move {after}, but it fits.")
        # Where players draw ahead of their turn, a discard is logged a little early or late.
        thrown[min(misfits[letter], key=lambda moment: abs(moment - after))].append(letter)
    for letter in _passed_over(unused, [*laid, in_hand] if in_hand else laid):
        if not misfits[letter]:
            raise Unreadable(
                f"The river goes on without {letter} ({KINDS[letter].name}), which fits by "
                "turnlog's rules. JCloisterZone refuses some bends that turnlog allows."
            )
        thrown[misfits[letter][-1]].append(letter)
        unused.remove(letter)
    if may_be_over and all(misfits[letter] for letter in unused):
        for letter in unused:
            thrown[misfits[letter][-1]].append(letter)
        unused = []
    # Draw a tile that fits next, rather than make up a discard.
    unused.sort(
        key=lambda letter: (_stage(letter), letter != in_hand, len(played) in misfits[letter])
    )
    finished = all(len(played) in misfits[letter] for letter in unused)
    if garden_in_hand and in_hand in unused:
        unused[0] = _with_garden(unused[0])
    order = thrown[0]
    for move, discarded in zip(played, thrown[1:], strict=True):
        order += [_with_garden(move.letter) if move.garden else move.letter, *discarded]
    return Deal(order + unused), finished


def _with_garden(letter: str) -> str:
    return f"{letter}{KINDS[letter].copies.index('garden')}"


def _stage(letter: str) -> int:
    """The river is drawn first, then its lake, then the land."""
    return 1 if letter == _LAKE else 0 if letter in _RIVER else 2


def _passed_over(unused: list[str], drawn: list[str]) -> list[str]:
    """The river tiles that must have been discarded, since a later stage has begun."""
    stages = [_stage(letter) for letter in drawn]
    if stages != sorted(stages):
        raise Unreadable("A river tile is laid after the lake or after a land tile.")
    return [letter for letter in unused if stages and _stage(letter) < stages[-1]]


def _unused(drawn: list[str], options: Options) -> list[str]:
    stock = Counter(letter for letter, _ in options.river_tiles + options.land_tiles)
    used = Counter(drawn)
    for letter in used - stock:
        whose = "its" if options.expansions else "the base game's"
        raise Unreadable(
            f"The game draws {used[letter]} of tile {letter} ({KINDS[letter].name}), "
            f"but {whose} stack holds {stock[letter]}."
        )
    return list((stock - used).elements())


def _misfits(played: Sequence[Played], letters: set[str], options: Options) -> dict[str, list[int]]:
    """For each letter, the numbers of moves after which it could be drawn and would fit nowhere."""
    misfits: dict[str, list[int]] = {letter: [] for letter in letters}
    landscape = Landscape()
    landscape.lay((0, 0), FACES[options.start_tile[0]][0])
    for number, (laid, turn, _) in enumerate(played, 1):
        square = (turn.x, turn.y)
        try:
            landscape.lay(square, check_placement(landscape, Tile(laid, 0), square, turn.rotation))
        except IllegalMove as refusal:
            raise Unreadable(f"Move {number} breaks the rules. {refusal}") from None
        following = _stage(played[number].letter) if number < len(played) else 2
        for letter in letters:
            if _stage(laid) <= _stage(letter) <= following and not landscape.open_squares(letter):
                misfits[letter].append(number)
    return misfits
