"""The demo's first part: a match of each game, a message, and two attempts to cheat."""

from itertools import takewhile

import msgspec

from turnlog import Game, Log, Replay, listed, verify
from turnlog.log import canonical
from turnlog.protocol import Create, Resign
from turnlog.runtime import write_file
from turnlog_cli.adapters.terminal import heading, say
from turnlog_cli.commands.demo.players import nearest_bot
from turnlog_cli.commands.demo.stage import SECONDS, Stage, expect, quote, tell
from turnlog_cli.domain.narration import numbered

_MATCH = "demo"
_GUEST = "ann"
_EXPANDED = "carcassonne"
_EXPANSIONS = {"expansions": ["river", "abbot", "inns_and_cathedrals"], "surveyors": "original"}
_IN_WORDS = ", with the River, the Abbot, Inns & Cathedrals and the Land Surveyors"
_GLIMPSE = 18
"""The record at which a match is shown: early, while a map is small."""


async def show_matches(stage: Stage, games: list[Game]) -> None:
    tell(
        f"\n{_GUEST} is a program that plays over Redis, and signs each move with her own key. "
        "Each match's log is exported, and verified from that file and the public keys alone."
    )
    logs = []
    for game in games:
        heading(game.title)
        await stage.players.play(game, _match(stage, game))
        logs.append(await _export(stage, game))
        _glimpse(logs[-1], with_board=game.name == _EXPANDED or len(games) == 1)
        verdict = verify(
            logs[-1], [stage.server_key], players={_GUEST: [stage.players.keys[_GUEST]]}
        )
        expect(verdict.ok, f"its own match failed at {verdict.fault}")
        quote(verdict.describe()[: None if game is games[0] else 2])
    heading("A repeat, an impostor and a forger")
    await _send_again(stage, logs[0])
    await _impersonate(stage, games[0])
    _forge(stage, logs[0])


def _create(stage: Stage, game: Game) -> Create:
    bot = f"bot:{nearest_bot(game, 'expert')}"
    bots = [bot, *(f"{bot}:{seat}" for seat in range(2, game.seats[0]))]
    keys = [stage.players.keys[_GUEST], *(None for _ in bots)]
    options = _EXPANSIONS if game.name == _EXPANDED else {}
    return Create([_GUEST, *bots], check_in=SECONDS, options=options, keys=keys)


async def _match(stage: Stage, game: Game) -> None:
    create = _create(stage, game)
    tell(f"{_GUEST} meets {listed(create.players[1:])}{_IN_WORDS if create.options else ''}.")
    (await stage.operator.send(game.name, _MATCH, create)).unwrap()
    await stage.ending(game.name, _MATCH)


async def _export(stage: Stage, game: Game) -> Log:
    path = stage.logs / f"{game.name}.jsonl"
    write_file(path, (await stage.operator.export(game.name, _MATCH)).dump())
    return Log.parse(path.read_bytes())


def _glimpse(log: Log, *, with_board: bool) -> None:
    replay = Replay(log)
    last = min(len(replay), _GLIMPSE)
    for version in (last - 1, last):
        quote(numbered(version, replay.text(version).sentences))
    if with_board:
        board = replay.text(last).board.split("\n")
        # What follows that line in Carcassonne is help for the player to move.
        quote(["", *takewhile(lambda line: not line.startswith("Last tile"), board)])
    say()


async def _send_again(stage: Stage, log: Log) -> None:
    records = map(log.record, range(1, len(log.records) + 1))
    moves = (each for each in records if each.player == _GUEST and not each.event("player_joined"))
    if (first := next(moves, None)) is None:
        return
    tell(f"A move is a message. {_GUEST}'s first is sent again, and is not played twice:")
    reply = await stage.operator.send(
        log.game,
        _MATCH,
        first.command,
        player=_GUEST,
        id=first.command_id,
        expect_version=first.version - 1,
        signed=first.signed,
    )
    expect(reply.unwrap().duplicate, "a move was played twice")
    answer = {"ok": reply.ok, "version": reply.version, "duplicate": reply.duplicate}
    quote([f"-> {_json(first.command)}", f"<- {_json(answer)}"])


async def _impersonate(stage: Stage, game: Game) -> None:
    tell(f"In a new match, someone without her key resigns in {_GUEST}'s name:")
    where = game.name, "impostor"
    (await stage.operator.send(*where, _create(stage, game))).unwrap()
    error = (await stage.operator.send(*where, Resign(), player=_GUEST)).error
    expect(error and error.code == "bad_signature", "an unsigned command was not refused as such")
    quote([f"-> {_json(Resign())}", f"<- {_json(error)}"])


def _forge(stage: Stage, log: Log) -> None:
    last = msgspec.json.decode(log.records[-1])
    ending = last["events"][-1]
    seat = ending["scores"].index(min(ending["scores"]))
    ending["scores"][seat] += 100
    tell(f"Someone gives {ending['players'][seat]} 100 more points in a copy of the first log:")
    verdict = verify(Log([*log.records[:-1], canonical(last)], log.seal), [stage.server_key])
    expect(not verdict.ok, "the forged log was not caught")
    quote(verdict.describe())


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
