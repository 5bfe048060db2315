"""Works out an order of all 71 tiles under which a list of placements is a legal game."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from turnlog import IllegalMove, Unreadable
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.messages import Deal, Turn
from turnlog_carcassonne.rules import check_placement
from turnlog_carcassonne.tiles import FACES, KINDS, STACK, START_TILE


class Played(NamedTuple):
    letter: str
    turn: Turn


class Discard(NamedTuple):
    """A tile that the file says was thrown out, after this many moves."""

    letter: str
    after: int


def infer_deal(
    played: Sequence[Played],
    *,
    discards: Sequence[Discard] = (),
    in_hand: str | None = None,
    may_be_over: bool,
) -> tuple[Deal, bool]:
    """The deal, and whether the game is over.

    A file may not list the tiles that fitted nowhere. So a game that `may_be_over` is taken to be
    over if each tile that it never laid had a moment at which it did not fit.
    """
    unused = _unused([move.letter for move in played] + [each.letter for each in discards])
    misfits = _misfits(played, {*unused, *(discard.letter for discard in discards)})
    thrown: list[list[str]] = [[] for _ in range(len(played) + 1)]
    for letter, after in discards:
        if not misfits[letter]:
            raise Unreadable(f"Tile {letter} is discarded after move {after}, but it fits.")
        # Where players draw ahead of their turn, a discard is logged a little early or late.
        thrown[min(misfits[letter], key=lambda moment: abs(moment - after))].append(letter)
    if may_be_over and all(misfits[letter] for letter in unused):
        for letter in unused:
            thrown[misfits[letter][-1]].append(letter)
        unused = []
    # Draw a tile that fits next, rather than make up a discard.
    unused.sort(key=lambda letter: (letter != in_hand, len(played) in misfits[letter]))
    order = thrown[0]
    for move, discarded in zip(played, thrown[1:], strict=True):
        order += [move.letter, *discarded]
    return Deal(order + unused), all(len(played) in misfits[letter] for letter in unused)


def _unused(drawn: list[str]) -> list[str]:
    stock, used = Counter(letter for letter, _ in STACK), Counter(drawn)
    for letter in used - stock:
        raise Unreadable(
            f"The game draws {used[letter]} of tile {letter} ({KINDS[letter].name}), "
            f"but the base game's stack holds {stock[letter]}."
        )
    return list((stock - used).elements())


def _misfits(played: Sequence[Played], letters: set[str]) -> dict[str, list[int]]:
    """For each letter, the numbers of moves after which such a tile fits nowhere."""
    misfits: dict[str, list[int]] = {letter: [] for letter in letters}
    landscape = Landscape()
    landscape.lay((0, 0), FACES[START_TILE[0]][0])
    for number, (laid, turn) in enumerate(played, 1):
        square = (turn.x, turn.y)
        try:
            landscape.lay(square, check_placement(landscape, laid, square, turn.rotation))
        except IllegalMove as refusal:
            raise Unreadable(f"Move {number} breaks the rules. {refusal}") from None
        for letter in letters:
            if not landscape.open_squares(letter):
                misfits[letter].append(number)
    return misfits
