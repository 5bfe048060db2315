"""The referee's end of a bot's process."""

import os
import subprocess
import sys
from collections.abc import Sequence
from multiprocessing import Pipe

import msgspec

from turnlog.arena.messages import Answer, Question
from turnlog.protocol import Action, AnyView, Event
from turnlog.rules import Dice

LOADING_SECONDS = 120
BUDGET_SHARE = 0.8
"""Of the time for a move. The rest is for the bot to notice that its budget is spent."""
_LONGEST_ANSWER = 64 * 1024


class Fault(Exception):
    """The bot has lost this game, and its process is of no more use."""


class BotProcess:
    def __init__(self, game: str, bot: str) -> None:
        self._pipe, theirs = Pipe()
        # -P: a file in the current folder must not stand in for a module of Python's.
        command = [sys.executable, "-P", "-m", "turnlog.arena.seat", game, bot]
        with theirs:
            self._process = subprocess.Popen(
                [*command, str(theirs.fileno())],
                stdin=subprocess.PIPE,  # It ends when this closes, however we do.
                stdout=2,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"},
            )
        self._hello: Answer | None = None
        self.new_game()

    def new_game(self) -> None:
        self._events_sent = 0

    def loaded(self) -> Answer:
        """Waits for it, so that loading is not charged to the first move."""
        self._hello = self._hello or self._receive(LOADING_SECONDS, "to load")
        return self._hello

    def choose(
        self,
        view: AnyView,
        legal: Sequence[Action],
        dice: Dice,
        history: Sequence[Event],
        seconds: float,
    ) -> tuple[Action, float]:
        """A move, and the CPU-seconds that it took."""
        events = list(history[self._events_sent :]) if self.loaded().wants_history else []
        seed = f"{dice.below(2**32)}-{dice.below(2**32)}"
        budget = BUDGET_SHARE * seconds
        question = Question(view, list(legal), self._events_sent, events, seed, budget)
        self._events_sent += len(events)
        answer = self._receive(seconds, "for a move", msgspec.json.encode(question))
        return legal[answer.move], answer.cpu_seconds

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._pipe.close()

    def _receive(self, seconds: float, purpose: str, question: bytes = b"") -> Answer:
        try:
            if question:
                self._pipe.send_bytes(question)
            if not self._pipe.poll(seconds):
                raise Fault(f"took over {seconds:g} s {purpose}")
            answer = msgspec.json.decode(self._pipe.recv_bytes(_LONGEST_ANSWER), type=Answer)
        except (EOFError, OSError, msgspec.DecodeError):
            raise Fault("ended its process") from None
        if answer.fault:
            raise Fault(answer.fault)
        return answer
