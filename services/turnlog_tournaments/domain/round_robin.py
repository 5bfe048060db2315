"""Everyone meets everyone, by the circle method."""

from collections.abc import Sequence

MAX_PLAYERS = 64


def rounds_for(players: int) -> int:
    return players - 1 + players % 2


def tables(seeds: Sequence[str], number: int) -> list[list[str]]:
    """A round's tables in seat order. A second time round, the other player starts, and the first
    round comes last: in its own place it would give someone the same seat three times running."""
    turning = rounds_for(len(seeds))
    cycle, turn = divmod(number - 1, turning)
    turn = (turn + cycle) % turning
    pairs = [
        [seeds[(turn + step) % turning], seeds[(turn - step) % turning]][:: 1 if step % 2 else -1]
        for step in range(1, turning // 2 + 1)
    ]
    # The last seed stays put. In an odd field there is none, and its opponent rests.
    pairs.append([*seeds[turning:], seeds[turn]][:: 1 if turn % 2 else -1])
    return [pair[::-1] for pair in pairs] if cycle else pairs
