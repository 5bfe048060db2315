"""Work that would stall the event loop. It runs in a `JobQueue`'s process, and gives bytes."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec

from turnlog import Client, Log, Replay, Verdict, load_game, verify
from turnlog.bus import Archive
from turnlog.drawing import png_of, svg_of
from turnlog.log import digest
from turnlog.match import match_handler
from turnlog.protocol import AnyView
from turnlog.runtime import Settings
from turnlog_gateway.views.story import story_of

if TYPE_CHECKING:
    from turnlog.history import History

_REPLAYS_KEPT = 16
_RECORDS_KEPT = 50_000
_replays: OrderedDict[str, Replay] = OrderedDict()


class Audit(msgspec.Struct):
    """What `turnlog verify` says of the log, given no key. `lines` has it in words."""

    verdict: Verdict
    lines: list[str]


def warm_up(games: list[str]) -> bytes:
    for name in games:
        load_game(name)
    return b""


def on_log(
    job: Callable[..., bytes], settings: Settings, game: str, match_id: str, *args: Any
) -> bytes:
    """Fetches the log here, since even passing a long one along would stall the event loop."""

    def open_history() -> "History":
        from turnlog.history import History

        return History(settings)

    async def export() -> Log:
        async with Client(settings) as client:
            client.archive = Archive(open_history, match_handler)
            return await client.export(game, match_id)

    return job(asyncio.run(export()), *args)


def view(log: Log, version: int | None, player: str | None) -> bytes:
    return msgspec.json.encode(_replay(log).view(version, player))


def story(log: Log, after: int, names: tuple[tuple[str, str], ...]) -> bytes:
    told = story_of(load_game(log.game), log, Replay(log), after, dict(names))
    return msgspec.json.encode(told)


def audit(log: Log) -> bytes:
    verdict = verify(log)
    return msgspec.json.encode(Audit(verdict, verdict.describe()))


def png(encoded_view: bytes, picked: list[str], width: int | None) -> bytes:
    seen = msgspec.json.decode(encoded_view, type=AnyView)
    return png_of(svg_of(load_game(seen.game), seen, picked), width)


def _replay(log: Log) -> Replay:
    head = digest(log.records[-1])
    _replays[head] = replay = _replays.pop(head, None) or Replay(log)
    while len(_replays) > 1 and (
        len(_replays) > _REPLAYS_KEPT or sum(map(len, _replays.values())) > _RECORDS_KEPT
    ):
        _replays.popitem(last=False)
    return replay
