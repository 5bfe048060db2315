"""Our own worker, with rules that check nothing, and always give the same events and view.

Those are taken from the middle of a real round, so that it writes about as many bytes.
"""

import asyncio
import dataclasses
from types import SimpleNamespace

from turnlog import LocalReferee, Rules, load_game
from turnlog.bus import Bus
from turnlog.log import Signer
from turnlog.match import MatchHandler
from turnlog.runtime import Settings
from turnlog.worker import Worker
from turnlog_cli.service import run_service
from turnlog_lost_cities.messages import CardDrawn, CardPlayed

GAME = load_game("lost_cities")


def no_rules() -> Rules:
    referee = LocalReferee(GAME, seed=1)
    referee.send("m", {"type": "create", "players": ["a", "b"], "options": {"rounds": 1}})
    middle = referee.play_out("m", {"a": "sensible", "b": "sensible"}).version // 2
    view = GAME.typed(referee.send("m", {"type": "view", "version": middle}, player="a").view)
    events = (CardPlayed(0, "R5"), CardDrawn(0))

    def decide(table, hidden, seat, move):
        table.to_move = 1 - seat
        return events

    return Rules(
        set_up=lambda options, seats: SimpleNamespace(to_move=0, scores=[0, 0]),
        hide=lambda *_: (),
        start=lambda *_: (),
        decide=decide,
        evolve=lambda table, event: None,
        follow=lambda hidden, table, event: None,
        legal=lambda *_: (),
        view=lambda table: view.table,
        hand=lambda hidden, seat: view.hand,
    )


async def serve(stop: asyncio.Event) -> None:
    handler = MatchHandler(dataclasses.replace(GAME, rules={1: no_rules()}))
    await Worker(handler, Bus(Settings()), Signer()).run(stop)


if __name__ == "__main__":
    run_service(serve)
