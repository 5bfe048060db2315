"""The rows of an .xlsx workbook's sheets, as text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from turnlog.protocol import Unreadable

MAX_UNPACKED = 16 * 1024 * 1024
MAX_SHEETS = 20
MAX_ROWS = 20_000
MAX_COLUMNS = 200

_EXACT_BELOW = 10**15
"""A spreadsheet keeps 15 digits of a number."""
_OTHER_KIND = "This is no .xlsx workbook, or it is damaged or locked. Save its sheet as CSV."


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheets(data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    """The title and rows of each visible sheet, from the one that it was saved on."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise Unreadable(f"A workbook unpacks to at most {MAX_UNPACKED >> 20} MiB.")
        # It warns of styles and extensions, which a roster can do without.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sorted(visible, key=lambda each: each is not book.active)[:MAX_SHEETS]:
            yield sheet.title, _rows(sheet)
    except Unreadable:
        raise
    except Exception:  # A damaged file can make openpyxl raise nearly anything.
        raise Unreadable(_OTHER_KIND) from None


def _rows(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    with warnings.catch_warnings(action="ignore"):
        rows = islice(sheet.iter_rows(max_col=MAX_COLUMNS), MAX_ROWS + 1)
        texts = [_texts(cells) for cells in rows]
    if len(texts) > MAX_ROWS:
        raise Unreadable(f"A sheet has at most {MAX_ROWS:,} rows, empty ones included.")
    # As in the CSV that it would be saved as, all rows are equally long.
    width = max(map(len, texts), default=0)
    return [row + [""] * (width - len(row)) for row in texts]


def _texts(cells: Any) -> list[str]:
    filled = {index: _text(cell) for index, cell in enumerate(cells) if cell.value is not None}
    return [filled.get(index, "") for index in range(max(filled, default=-1) + 1)]


def _text(cell: Any) -> str:
    value = cell.value
    if type(value) not in (int, float) or value % 1:
        return str(value)
    if value >= _EXACT_BELOW:
        return f"{value:E}"
    padded = set(cell.number_format) == {"0"}
    return str(int(value)).zfill(len(cell.number_format) if padded else 0)
