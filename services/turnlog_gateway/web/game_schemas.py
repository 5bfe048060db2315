"""Types the parts that the envelopes leave open: each game's options, moves, events and views."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from turnlog import load_game
from turnlog import tournament_messages as tournaments
from turnlog.protocol import MATCH_ACTIONS, MATCH_EVENTS, TOURNAMENTS, Help, Look, Outage

Schema = dict[str, Any]

_NULL, _TEXT = {"type": "null"}, {"type": "string"}


def describe(kinds: Iterable[Any], components: Schema, owner: str = "") -> list[Schema]:
    """Adds to `components`, under names that begin with the owner's: two games may each have a
    `Turn`, and installing a third must rename neither."""
    prefix = owner.title().replace("_", "")
    refs, found = msgspec.json.schema_components(
        list(kinds), ref_template=f"#/components/schemas/{prefix}{{name}}"
    )
    components |= {prefix + name: schema for name, schema in found.items()}
    return list(refs)


def fill_in(components: Schema, games: Sequence[str]) -> None:
    parts: dict[str, list[Schema]] = {}

    def add(owner: str, **kinds: Iterable[Any]) -> None:
        named = [(part, kind) for part, each in kinds.items() for kind in each if kind is not None]
        refs = describe((kind for _, kind in named), components, owner)
        for (part, _), ref in zip(named, refs, strict=True):
            parts.setdefault(part, []).append(ref)

    sent = [action for action in MATCH_ACTIONS if action is not Outage]
    add("", commands=[*sent, Look, Help], events=MATCH_EVENTS)
    for game in map(load_game, games):
        add(game.name, moves=game.moves, events=game.events, options=[game.options],
            deals=[game.deal], tables=[game.table_view], hands=[game.hand_view])  # fmt: skip
    add(TOURNAMENTS, actions=tournaments.ACTIONS, entries=tournaments.PLAYER_ACTIONS,
        events=tournaments.EVENTS, tables=[tournaments.Tournament])  # fmt: skip

    def any_of(*choices: str | Schema) -> Schema:
        lists = (parts.get(each, []) if isinstance(each, str) else [each] for each in choices)
        return {"anyOf": [schema for each in lists for schema in each]}

    def list_of(*choices: str) -> Schema:
        return {"type": "array", "items": any_of(*choices)}

    creation = {"options": any_of("options"), "deal": any_of("deals", _NULL)}
    open_parts = {
        "Create": creation,
        "NewMatch": creation,
        "Moving": {"move": any_of("moves", _TEXT)},
        "Envelope": {"command": any_of("commands", "moves")},
        "TournamentEnvelope": {"command": any_of("actions")},
        "View": {"table": any_of("tables", _NULL), "hand": any_of("hands", _NULL)},
        "Legal": {"legal": list_of("moves")},
        "Reply": {
            "legal": any_of(list_of("moves", "entries"), _NULL),
            "events": any_of(list_of("events"), _NULL),
        },
    }
    for name, fields in open_parts.items():
        properties = components[name]["properties"]
        for field, schema in fields.items():
            default = {key: value for key, value in properties[field].items() if key == "default"}
            properties[field] = schema | default
