"""Limits on what users send, and refusals that name the field at fault."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from turnlog.protocol.errors import Malformed
from turnlog.protocol.messages import MAX_NAME, PRINTABLE, SLUG

T = TypeVar("T")

MAX_LABELS = 16
MAX_TEXT = 500

JSON_ERRORS = (msgspec.DecodeError, UnicodeError, RecursionError)
"""All that decoding untrusted JSON can raise."""

is_slug = re.compile(SLUG).fullmatch
_is_printable = re.compile(f"{PRINTABLE}*").fullmatch
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def check_slug(field: str, value: str) -> None:
    if not is_slug(value):
        raise Malformed(
            f"`{field}` must be 1 to 64 letters, digits, dots, dashes or underscores, "
            "and start with a letter or digit."
        )


def check_name(field: str, value: str) -> None:
    if not value:
        raise Malformed(f"`{field}` is empty.")
    if len(value) > MAX_NAME or not value.isprintable():
        check_text(field, value, MAX_NAME)


def check_length(field: str, value: str, limit: int = MAX_TEXT) -> None:
    if len(value) > limit:
        raise Malformed(f"`{field}` has {len(value)} characters; the limit is {limit}.")


def check_text(field: str, value: str, limit: int = MAX_TEXT) -> None:
    check_length(field, value, limit)
    # `isprintable` is quick but too strict: it also rejects the joiners in emoji and Persian.
    if not (value.isprintable() or _is_printable(value)):
        raise Malformed(f"`{field}` holds a control character or a line break.")


def check_labels(labels: dict[str, str]) -> None:
    if len(labels) > MAX_LABELS:
        raise Malformed(f"There are {len(labels)} labels; the limit is {MAX_LABELS}.")
    for name, value in labels.items():
        check_slug("a label's name", name)
        check_text(f"labels.{name}", value, 256)


def plain(text: str) -> str:
    """One line that cannot steer a terminal or reorder the text around it."""
    return _UNPRINTABLE.sub("\ufffd", text)


def malformed(error: Exception, within: str = "", kind: Any = None) -> Malformed:
    """A decoding error as a refusal. `within` is the path of the part that was decoded, and
    `kind` its type, so that the refusal can list the values that a field takes."""
    if isinstance(error, RecursionError):
        return Malformed("The JSON is nested too deeply.")
    if isinstance(error, UnicodeError):
        return Malformed("The text is not valid UTF-8.")
    if not isinstance(error, msgspec.ValidationError):
        return Malformed(f"This is not JSON ({plain(str(error))}).")
    cause, _, path = str(error).rpartition(" - at `")
    if not cause:
        cause, path = path, ""
    path = path.rstrip("`").rpartition("$")[2]
    choices = []
    if kind is not None and cause.startswith(("Invalid enum value", "Invalid value")):
        choices = sorted(set(_choices(_describe(kind), re.findall(r"\.(\w+)", path))))
    where = plain((within + path).lstrip(".")[:100])
    message = plain(cause if len(cause) <= 160 else cause[:160] + "…")
    message += f" in `{where}`." if where else "."
    if 0 < len(choices) <= 30:
        message += f" It takes: {', '.join(choices)}."
    return Malformed(message)


_describe = cache(inspect.type_info)


def _choices(kind: inspect.Type, path: list[str]) -> Iterator[str]:
    match kind:
        case inspect.LiteralType(values=values) if not path:
            yield from map(str, values)
        case inspect.StructType(tag_field=tag_field, tag=tag) if path == [tag_field]:
            yield str(tag)
        case inspect.StructType(fields=fields):
            for field in fields:
                if path[:1] == [field.encode_name]:
                    yield from _choices(field.type, path[1:])
        case inspect.UnionType(types=types):
            for member in types:
                yield from _choices(member, path)
        case inspect.CollectionType(item_type=inner) | inspect.Metadata(type=inner):
            yield from _choices(inner, path)


def convert(value: Any, kind: type[T], field: str) -> T:
    try:
        return msgspec.convert(value, kind)
    except JSON_ERRORS as error:
        raise malformed(error, field, kind) from None
