"""Plays a match out, and checks its log: its form, its words, its replay and its verdict."""

from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog.conformance.trees import as_json, dotted, first_difference, leaves
from turnlog.conformance.trial import Fault, Trial, doing, require, written
from turnlog.log import Log, Signer, canonical, type_of
from turnlog.match import history_in
from turnlog.offline import Replay, verify
from turnlog.protocol import Action, AnyView, Resign
from turnlog.rules import Dice, ask, asked_by

MOST_MOVES = 20_000
_BOT_SECONDS = 0.005
"""Enough to show that a bot's moves are legal, however well it would play with more."""


def play_out(trial: Trial, dice: Dice, bots: Sequence[str] = ()) -> None:
    """Plays to the end, at random or with a different bot now and then, and checks the log."""
    seen: list[tuple[str | None, AnyView]] = []
    while True:
        _check_events(trial)
        onlooker = dice.choice([None, *trial.match.players])
        seen.append((onlooker, trial.view(onlooker)))
        if trial.match.status != "playing":
            break
        require(trial.version < MOST_MOVES, f"the match has not ended after {MOST_MOVES} moves")
        require(trial.match.to_move, "the match is in play, but no seat is to move")
        require(trial.match.running not in trial.match.retired, "a retired seat is to move")
        legal = trial.legal()
        require(legal, "the seat to move has no legal move")
        move = bot_move(trial, dice.choice(bots), legal, dice) if bots else dice.choice(legal)
        with doing(f"the listed move {written(move)}"):
            trial.send(trial.mover, trial.handler.read_action(msgspec.json.encode(move)))
    _check_replay(trial, seen)
    _check_export(trial)


def bot_move(trial: Trial, name: str, legal: list[Action], dice: Dice) -> Action:
    with doing(f"the bot {name!r}"):
        bot = trial.game.bots[name]
        history = history_in(trial.handler, trial.records if "history" in asked_by(bot) else ())
        move = ask(bot, trial.typed_view(trial.mover), legal, dice, history, _BOT_SECONDS)
    require(move in legal, f"the bot {name!r} chose {move!r}, which is not a listed move")
    return move


def check_resigning(trial: Trial, in_turn: bool, dice: Dice) -> None:
    """One seat resigns, and the others finish the match."""
    match = trial.match
    others = [player for player in match.players if player != trial.mover]
    player = trial.mover if in_turn else dice.choice(others)
    with doing(f"resigning {'in' if in_turn else 'out of'} turn"):
        trial.send(player, Resign())
    play_out(trial, dice)
    rank = trial.view().ranks[match.players.index(player)]
    require(rank == len(match.players), f"the seat that resigned has rank {rank}, not the last")


def _check_events(trial: Trial) -> None:
    for event in trial.ledger.events:
        require(type(event) in trial.handler.events, f"{type(event).__name__} is not in `events`")
        if type(event) in trial.game.events:
            with doing(f"the sentence for `{type_of(event)}`"):
                said = trial.game.sentence(event, trial.match.players)
            require(isinstance(said, str), f"the sentence for `{type_of(event)}` is not text")
    record = msgspec.json.decode(trial.records[-1])
    for path, value in leaves(record):
        if fault := _unhashable(path, value):
            raise Fault(f"a record cannot be in RFC 8785 form: `{dotted(path)}` {fault}")
    require(canonical(record) == trial.records[-1], "a record is not in RFC 8785 form")


def _unhashable(path: Sequence[str | int], value: Any) -> str | None:
    if isinstance(value, float):
        return "is a float"
    if isinstance(value, int) and abs(value) >= 2**53:
        return "is past 2**53"
    return None if all(str(key).isascii() for key in path) else "has a key that is not ASCII"


def _check_replay(trial: Trial, seen: list[tuple[str | None, AnyView]]) -> None:
    finished = Replay(Log(trial.records), trial.handler)
    # Without its last record a log has no secret, and must still give every public view.
    unfinished = Replay(Log(trial.records[:-1] or trial.records), trial.handler)
    for player, live in seen:
        replay = unfinished if player is None and live.version <= len(unfinished) else finished
        with doing(f"replaying version {live.version}"):
            replayed = replay.view(live.version, player)
        if replayed != live:
            difference = first_difference(as_json(live), as_json(replayed))
            raise Fault(f"live play and replay differ at version {live.version}: {difference}")
        require(
            msgspec.json.encode(replayed) == msgspec.json.encode(live),
            f"live play and replay order a mapping differently at version {live.version}: "
            "a stored event has its keys sorted",
        )


def _check_export(trial: Trial) -> None:
    assert trial.ledger.head is not None
    signer = Signer()
    exported = Log(trial.records, signer.seal(trial.ledger.head)).dump()
    with doing("verifying the export"):
        verdict = verify(Log.parse(exported), [signer.public_key], handler=trial.handler)
    require(verdict.ok, f"the export does not verify: {verdict.fault}")
