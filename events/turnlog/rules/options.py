"""A game's options as people type them: `rounds=1`, `open_piles=yes`, `expansions=river,abbot`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import inspect

from turnlog.protocol import JSON_ERRORS, Malformed, plain
from turnlog.rules.game import Game

_WORDS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}


def option_types(game: Game) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(game.options)}


def read_options(game: Game, typed: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """From (name, text) pairs to JSON values. A list that is named again grows."""
    kinds, options = option_types(game), dict[str, Any]()
    for name, text in typed:
        if name not in kinds:
            known = ", ".join(kinds) or "none"
            raise Malformed(f"{game.title} has no option `{plain(name[:40])}`. It has: {known}.")
        value, earlier = _read(name, text, kinds[name]), options.get(name)
        both = isinstance(value, list) and isinstance(earlier, list)
        options[name] = [*options[name], *value] if both else value
    return options


def _read(name: str, text: str, kind: Any) -> Any:
    """People type no quotes or brackets, so the option's type settles what the text means."""
    for reading in _readings(text):
        with suppress(*JSON_ERRORS):
            value = msgspec.convert(reading, kind, strict=False)
            return msgspec.json.decode(msgspec.json.encode(value))
    raise Malformed(f'{name} cannot be "{plain(text[:60])}". It takes {option_values(kind)}.')


def _readings(text: str) -> Iterator[Any]:
    yield from (text, text.lower(), _WORDS.get(text.lower(), text))
    with suppress(*JSON_ERRORS):
        yield msgspec.json.decode(text)
    for spelling in (text, text.lower().replace("-", "_")):
        items = [item.strip() for item in spelling.strip("[]").split(",") if item.strip()]
        yield [] if items == ["none"] else items


def list_with(game: Game, word: str) -> str | None:
    """The option that is a list of set words, of which this is one."""
    for name, kind in option_types(game).items():
        match _bare(inspect.type_info(kind)):
            case inspect.CollectionType(item_type=inspect.LiteralType(values)) if word in values:
                return name
    return None


def option_values(kind: Any) -> str:
    """What an option takes, in words."""
    return _spoken(inspect.type_info(kind))


def _bare(info: inspect.Type) -> inspect.Type:
    return info.type if isinstance(info, inspect.Metadata) else info


def _spoken(info: inspect.Type) -> str:
    match _bare(info):
        case inspect.UnionType(types):
            return " or ".join(filter(None, map(_spoken, types)))
        case inspect.LiteralType(values):
            return " or ".join(map(str, values))
        case inspect.BoolType():
            return "yes or no"
        case inspect.IntType(ge=int(least), le=int(most)):
            return f"{least} to {most}"
        case inspect.IntType() | inspect.FloatType():
            return "a number"
        case inspect.CollectionType(item_type=inspect.LiteralType(values)):
            return f"any of {','.join(map(str, values))}"
        case inspect.CollectionType():
            return "a list with commas"
        case inspect.NoneType():
            return ""
    return "a word"
