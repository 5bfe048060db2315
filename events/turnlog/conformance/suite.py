"""Runs every check: the cheap ones at each version of a match, the costly ones at some."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec

from turnlog.conformance import leaks
from turnlog.conformance.moves import MoveChecks
from turnlog.conformance.playing import bot_move, check_resigning, play_out
from turnlog.conformance.searching import check_searching
from turnlog.conformance.showing import check_showing
from turnlog.conformance.strays import Strays
from turnlog.conformance.trees import first_difference
from turnlog.conformance.trial import Fault, Trial, doing, require
from turnlog.log import digest
from turnlog.match import MatchHandler, flaw_in
from turnlog.protocol import Create
from turnlog.rules import Chance, Dice, Game

_STRAYS = 200


def check_game(
    game: Game,
    seats: int | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    matches: int = 2,
    seed: int | str = 0,
    positions: int = 5,
) -> None:
    """Raises `AssertionError`, naming the fault and where it arose, unless the game conforms.

    `seats` defaults to the fewest that the game allows. The first match is played at random, and
    every second one by the game's bots. The costly checks run at `positions` versions of each.
    """
    if matches < 1 or positions < 1:
        raise ValueError("`matches` and `positions` must be at least 1")
    if flaw := flaw_in(game):
        raise AssertionError(f"{getattr(game, 'name', 'The game')}: {flaw}")
    seats = game.seats[0] if seats is None else seats
    # Names that break whatever fails to escape them, or makes them the keys of an event.
    players = [f'Zoë <{seat}> & "Co"' for seat in range(seats)]
    create = Create(players=players, options=dict(options or {}))
    with _at(game.name):
        _check_description(game, seats)
        with doing("building decoders for the moves and events"):
            handler = MatchHandler(game)
    for number in range(1, matches + 1):
        name = f"{game.name}, {seats} seats, seed {seed!r}, match {number}"
        dice = Chance(name.encode()).dice("conformance")
        with _at(name):
            trial = Trial(handler, create, secret=digest(name.encode()))
        with _at(name, trial):
            play_out(trial, dice, bots=[] if number % 2 else list(game.bots))
            check_showing(trial, dice)
        _check_positions(name, trial, positions, dice)
        _check_resignations(name, trial, dice)
        _check_samples(name, trial, positions, dice)


@contextmanager
def _at(name: str, trial: Trial | None = None) -> Iterator[None]:
    try:
        with doing("the game"):
            yield
    except Fault as fault:
        where = name if trial is None else f"{name}, version {trial.version}"
        raise AssertionError(f"{where}: {fault}") from fault


def _check_description(game: Game, seats: int) -> None:
    rules = game.rules[max(game.rules)]
    require(seats < 3 or rules.retire, "a game for three or more needs `retire`")
    require(game.deal is None or rules.twin, "a game with a `deal` needs `twin`")
    require(game.deal or rules.twin is None, "a game with `twin` needs a `deal`")
    for kind in filter(None, (game.options, game.deal)):
        require(
            kind.__struct_config__.forbid_unknown_fields,
            f"`{kind.__name__}` needs `forbid_unknown_fields=True`, or a typo would be ignored",
        )


def _check_positions(name: str, played: Trial, positions: int, dice: Dice) -> None:
    """Plays the match again, stopping to poke at it, which must leave no trace in its log."""
    *before_last, last = range(1, played.version) or [0]
    middle = dice.shuffle(before_last[1:])
    stops = [1, *middle[:1], last, *middle[1:]][:positions]
    strays = Strays(played.handler, [move for _, move in played.commands[1:]])
    trial, swapped = played.again(1), False
    with _at(name, trial):
        for (player, move), record in zip(played.commands[1:], played.records[1:], strict=True):
            if trial.version in stops:
                swapped |= _check_position(trial, strays, dice)
            with doing("making the same move again, after other moves were tried and refused,"):
                trial.send(player, move)
            if trial.records[-1] != record:
                logs = map(msgspec.json.decode, (record, trial.records[-1]))
                raise Fault(
                    "the same moves gave another record, so the rules are not repeatable, or a "
                    f"refusal changed the match: {first_difference(*logs)}"
                )
    with _at(name):
        require(swapped or not played.match.rules.twin, "`twin` never found two cards to swap")


def _check_position(trial: Trial, strays: Strays, dice: Dice) -> bool:
    """Says whether any hidden cards could be swapped."""
    legal = trial.legal()
    probes = strays.near(legal, _STRAYS, dice)
    moves = MoveChecks(trial, dice)
    moves.check_listed()
    moves.check_notation()
    moves.check_unlisted(probes)
    check_showing(trial, dice)

    leaks.check_chance_to_come(trial, probes)
    mover = trial.match.running
    waiting = [seat for seat in range(len(trial.match.players)) if seat != mover]
    onlookers = [None, mover, *dice.shuffle(waiting)[:1]]
    # Had a refusal changed the hidden cards, `twin` would make that look like a leak.
    untouched = trial.again()
    swapped = [leaks.check_hidden_cards(untouched, seat, probes, dice) for seat in onlookers]
    # Last, since a bot may choke on a view that leaks, and the leak is the fault to name.
    for bot in trial.game.bots:
        bot_move(trial, bot, legal, dice)
    return any(swapped)


def _check_resignations(name: str, played: Trial, dice: Dice) -> None:
    if len(played.match.players) < 2 or played.version < 2:
        return
    for in_turn in (True, False):
        trial = played.again(1 + dice.below(played.version - 1))
        with _at(f"{name} with a resignation after version {trial.version}", trial):
            check_resigning(trial, in_turn, dice)


def _check_samples(name: str, played: Trial, positions: int, dice: Dice) -> None:
    if played.match.rules.sample:
        for version in dice.shuffle(range(1, played.version))[:positions]:
            with _at(f"{name}, version {version}"):
                check_searching(played, version, dice)
