"""The program that a bot runs in: `python -m turnlog.arena.seat GAME BOT SOCKET`.

It is a new interpreter, and not a fork, so it holds nothing but what it is sent.
"""

import os
import random
import signal
import sys
import time
import traceback
from contextlib import suppress
from importlib.util import module_from_spec, spec_from_file_location
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from typing import Any, Union

import msgspec

from turnlog.arena.messages import Answer, Question
from turnlog.match import load_game
from turnlog.protocol import TurnlogError, Unreadable
from turnlog.rules import Bot, Chance, Game, ask, asked_by, bot_called


def load_bot(game: Game, given: str) -> Bot:
    file, _, function = given.rpartition(":")
    if given.endswith(".py"):
        raise Unreadable(f"Name the function too, as in {given}:bot.")
    if not file.endswith(".py"):
        return bot_called(game, given)
    path = Path(file).absolute()
    if not path.is_file():
        raise Unreadable(f"There is no file {file}.")
    sys.path.insert(0, str(path.parent))  # As for a script, so that it finds its own modules.
    spec = spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)
    spec.loader.exec_module(module)
    bot: Bot | None = getattr(module, function, None)
    if not callable(bot):
        raise Unreadable(f"{file} has no function {function!r}.")
    return bot


def serve(game: Game, bot: Bot, referee: Connection) -> None:
    kinds: Any = (game.table_view, game.hand_view, Union[game.moves], Union[game.events])  # noqa: UP007
    read = msgspec.json.Decoder(Question[kinds]).decode  # type: ignore[misc]
    history: list[Any] = []
    referee.send_bytes(msgspec.json.encode(Answer(wants_history="history" in asked_by(bot))))
    while True:
        question = read(referee.recv_bytes())
        history[question.events_from :] = question.events
        dice = Chance(question.seed.encode()).dice("bot")
        random.seed(question.seed)  # So that even a bot that ignores its dice repeats.
        began = time.process_time()
        try:
            move = ask(bot, question.view, question.legal, dice, history, question.seconds)
            answer = _choice(move, kinds[2], question.legal, time.process_time() - began)
        except Exception as error:
            answer = Answer(fault=_raised(error))
        referee.send_bytes(msgspec.json.encode(answer))


def _choice(move: Any, moves: Any, legal: list[Any], seconds: float) -> Answer:
    if isinstance(move, dict):  # JSON values, which `play_out` takes too.
        with suppress(msgspec.ValidationError):
            move = msgspec.convert(move, moves)
    if move in legal:
        return Answer(legal.index(move), seconds)
    return Answer(fault=f"chose {move!r:.200}, which is not one of its legal moves")


def _raised(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = "" if isinstance(error, SyntaxError) else f" ({frame.filename}, line {frame.lineno})"
    return f"raised {type(error).__name__}: {error!s:.200}{where}"


def _end_with_referee() -> None:
    os.read(0, 1)
    os._exit(0)


def main(game_name: str, given: str, socket: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_referee, daemon=True).start()
    referee, game = Connection(int(socket)), load_game(game_name)
    try:
        bot = load_bot(game, given)
    except BaseException as error:
        cause = str(error) if isinstance(error, TurnlogError) else f"It {_raised(error)}."
        referee.send_bytes(msgspec.json.encode(Answer(fault=cause)))
        return
    with suppress(EOFError, ConnectionError):
        serve(game, bot, referee)


if __name__ == "__main__":
    main(*sys.argv[1:])
