"""Builds the table again from what a seat was told, in whichever form it came."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Union

import msgspec

from turnlog.log import Log, type_of
from turnlog.offline.setting import Setting
from turnlog.protocol import AnyView, Event, Malformed, MatchCreated, Record, convert
from turnlog.rules import Game


def read_history(game: Game, history: Iterable[Any] | Log, until: int) -> tuple[int, list[Event]]:
    """The version of the rules, and the game's own events up to a version of the match."""
    kinds: Any = (MatchCreated, *game.events)
    any_kind: Any = Union[kinds]  # noqa: UP007
    tags = [type_of(kind) for kind in kinds]
    rules_version, events = max(game.rules), []
    for event in _events_in(history, until):
        if isinstance(event, Mapping) and event.get("type") in tags:
            event = convert(event, any_kind, "event")
        if isinstance(event, MatchCreated):
            rules_version = event.rules_version
        elif type(event) in kinds:
            events.append(event)
    if rules_version not in game.rules:
        raise Malformed(f"This installation has no version {rules_version} of the rules.")
    return rules_version, events


def _events_in(history: Iterable[Any] | Log, until: int) -> Iterator[Any]:
    if isinstance(history, Log):
        history = map(history.record, range(1, len(history.records) + 1))
    for item in history:
        if isinstance(item, Mapping) and "type" not in item:
            item = convert(item, Record, "record")
        if not isinstance(item, Record):
            yield item
        elif item.version <= until:
            yield from item.events


def table_after(setting: Setting, history: list[Event], view: AnyView) -> Any:
    """Raises `Malformed` unless the events add up to the table in the view."""
    rules = setting.rules
    table = rules.set_up(convert(view.options, setting.game.options, "options"), view.seats)
    unfit = Malformed(
        f"That history does not lead to the view at version {view.version}. "
        "It needs every event from the start of the match, in order."
    )
    try:
        for event in history:
            rules.evolve(table, event)
        ours = msgspec.json.encode(rules.view(table))
    except Exception as error:
        raise unfit from error
    if msgspec.json.decode(ours) != msgspec.json.decode(msgspec.json.encode(view.table)):
        raise unfit
    return table
