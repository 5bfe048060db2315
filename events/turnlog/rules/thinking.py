"""What a bot may ask for besides its view: the match's history, and a budget of time."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any, Literal, get_args

from turnlog.protocol import Action, AnyView, Event
from turnlog.rules.chance import Dice
from turnlog.rules.game import Bot

Extra = Literal["history", "budget"]

USUAL_SECONDS = 3.0
"""For a move, unless the clock leaves less."""
_MOVES_TO_COME = 20


class Budget:
    """The time that a bot should spend on one move at most, counted from when this is made."""

    def __init__(self, seconds: float = math.inf) -> None:
        self.seconds = seconds
        self._began = time.monotonic()

    def left(self) -> float:
        """In seconds. 0 once it is spent."""
        return max(0.0, self.seconds - (time.monotonic() - self._began))


def asks_for(*extras: Extra) -> Callable[[Callable[..., Action]], Callable[..., Action]]:
    """Marks a bot that takes these as keyword arguments too.

    `history` is the game's own events so far, oldest first, and `budget` is a `Budget`. A caller
    that gives only view, moves and dice leaves it an empty history and an endless budget.
    """
    if not extras or not all(extra in get_args(Extra) for extra in extras):
        raise TypeError('`asks_for` takes "history", "budget" or both.')

    def mark(bot: Callable[..., Action]) -> Callable[..., Action]:
        @wraps(bot)
        def marked(*arguments: Any, **given: Any) -> Action:
            usual = {"history": (), "budget": Budget()}
            return bot(*arguments, **{extra: usual[extra] for extra in extras} | given)

        marked.__dict__["asks_for"] = extras
        return marked

    return mark


def asked_by(bot: Bot) -> tuple[Extra, ...]:
    return asked_by(bot.func) if isinstance(bot, partial) else getattr(bot, "asks_for", ())


def ask(
    bot: Callable[..., Action],
    view: AnyView,
    legal: Sequence[Action],
    dice: Dice,
    history: Sequence[Event],
    seconds: float,
) -> Action:
    """A bot's move. It gets lists of its own, so it may change them."""
    asked, extras = asked_by(bot), dict[str, Any]()
    if "history" in asked:
        extras["history"] = list(history)
    if "budget" in asked:
        extras["budget"] = Budget(seconds)
    return bot(view, list(legal), dice, **extras)


def seconds_for(view: AnyView, now: Callable[[], int], most: float = USUAL_SECONDS) -> float:
    """A move's budget: a share of what is left on the seat's clock, so that it never runs out."""
    clock = view.clock
    if clock is None or clock.deadline is None:
        return most
    # The second bound holds even if this machine's time is behind the referee's.
    left = min(clock.deadline - now(), clock.deadline - clock.as_of) / 1000
    return min(most, max(0.0, left) / _MOVES_TO_COME)
