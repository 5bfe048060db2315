"""JSON values taken apart into leaves, to compare them and to change them one by one."""

from collections.abc import Iterator, Mapping
from reprlib import repr as brief
from typing import Any

import msgspec

Path = tuple[str | int, ...]

_ABSENT = "(absent)"


def as_json(value: Any) -> Any:
    """A value as it comes off the wire, sharing nothing with the original."""
    return msgspec.json.decode(msgspec.json.encode(value))


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if value and isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(child, (*path, key))
    else:
        yield path, value


def differences(one: Any, other: Any, path: Path = ()) -> Iterator[tuple[Path, Any, Any]]:
    """The smallest parts that differ, with what each side has there."""
    if one == other:
        return
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from differences(one.get(key, _ABSENT), other.get(key, _ABSENT), (*path, key))
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from differences(pair[0], pair[1], (*path, index))
    else:
        yield path, one, other


def first_difference(one: Any, other: Any) -> str | None:
    for path, mine, theirs in differences(one, other):
        return f"`{dotted(path)}` is {_quoted(mine)} in one and {_quoted(theirs)} in the other"
    return None


def changed(value: Any, changes: Mapping[Path, Any]) -> Any:
    copy = as_json(value)
    for (*parents, last), new in changes.items():
        parent = copy
        for key in parents:
            parent = parent[key]
        parent[last] = new
    return copy


def dotted(path: Path) -> str:
    return ".".join(map(str, path))


def _quoted(value: Any) -> str:
    return repr(value[:200]) if isinstance(value, str) else brief(value)
