"""The rows of a CSV file, in whatever encoding and with whatever delimiter it was saved."""

import csv
import io
import json
import re
from collections.abc import Iterator

from turnlog.protocol import Unreadable

DELIMITERS = ",;\t|"


def decode(data: bytes, encoding: str | None) -> tuple[str, bool]:
    """The text, and whether its encoding is only a guess."""
    likely = encoding or json.detect_encoding(data)
    try:
        text, guessed = data.decode(likely), False
    except LookupError:
        raise Unreadable(f"There is no text encoding called {likely[:40]!r}.") from None
    except UnicodeError as error:
        if encoding or likely != "utf-8":
            row = data[: getattr(error, "start", 0)].count(b"\n") + 1
            raise Unreadable(f"Row {row} is not valid {likely}.") from None
        text, guessed = data.decode("cp1252", "replace"), True
    return text.replace("\ufeff", "").rstrip("\x1a\0"), guessed


def check_guess(number: int, words: str) -> None:
    # Other code pages, read as this one, give signs and capitals in the middle of words.
    for before, letter in zip(" " + words, words, strict=False):
        odd = not (letter.isalpha() or letter in "’‘“”–—") or (
            letter.isupper() and before.islower()
        )
        if odd and not letter.isascii():
            raise Unreadable(
                f"Row {number} is in an encoding that cannot be told ({words}). "
                "Save the file as CSV UTF-8, or give --encoding, such as cp1250 or mac_roman."
            )


def rows(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    # Strictly, or a quote that is never closed would swallow the rows after it. Blanks that
    # follow a closing quote are no reason to refuse, though.
    lines = io.StringIO(re.sub(rf'" +(?=[{delimiter}\r\n]|$)', '"', text), newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            number += 1
            yield cells
    except csv.Error as error:
        if strict:
            raise Unreadable(f"Row {number} cannot be read as CSV: {error}.") from None
