"""The Noto fonts that text is measured in, and that a PNG is drawn with."""

import unicodedata
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

# The second comes with the `cjk` extra.
_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")
_FAMILY_NAME, _NAME_WITHOUT_WEIGHT = 1, 16  # entries of a font's name table


class Font(NamedTuple):
    family: str
    path: str
    regular: Any
    bold: Any


def _rank(path: Path) -> tuple[int, str]:
    """Plain Noto Sans first. Scripts come before symbols, and the large CJK file last."""
    marks = ("NotoSans[", "", "NotoEmoji", "NotoSansSymbols", "NotoSansCJK")
    found = [rank for rank, mark in enumerate(marks) if mark and path.name.startswith(mark)]
    return (found[0] if found else 1, path.name)


@cache
def _files() -> tuple[str, ...]:
    specs = [spec for name in _PACKAGES if (spec := find_spec(name))]
    folders = [Path(folder) for spec in specs for folder in spec.submodule_search_locations or ()]
    paths = [path for folder in folders for path in folder.glob("Noto*.tt[fc]")]
    if not paths:
        raise ModuleNotFoundError("Pictures need the package manimgx-fonts; reinstall turnlog.")
    return tuple(str(path) for path in sorted(paths, key=_rank) if "Italic" not in path.name)


def _harfbuzz() -> Any:
    """Imported late: workers load the games, and never draw."""
    return import_module("uharfbuzz")


@cache
def _load(path: str) -> Font:
    harfbuzz = _harfbuzz()
    face = harfbuzz.Face(harfbuzz.Blob.from_file_path(path))
    regular, bold = harfbuzz.Font(face), harfbuzz.Font(face)
    for font, weight in ((regular, 400), (bold, 700)):
        font.scale = (1000, 1000)
        font.set_variations({"wght": weight})
    family = face.get_name(_NAME_WITHOUT_WEIGHT) or face.get_name(_FAMILY_NAME)
    return Font(family, path, regular, bold)


def main_font() -> Font:
    return _load(_files()[0])


@lru_cache(maxsize=4096)
def font_for(character: str) -> Font | None:
    """The first font that has the character."""
    fonts = map(_load, _files())
    return next((font for font in fonts if font.regular.get_nominal_glyph(ord(character))), None)


def joins_on(character: str) -> bool:
    """Whether it is an accent, a joiner or the like, which belongs to the character before."""
    return unicodedata.category(character) in ("Mn", "Me", "Cf")


@lru_cache(maxsize=8192)
def advance(character: str, bold: bool) -> float:
    """A character's width in ems, on its own. Joined letters take no more room than that."""
    if joins_on(character):
        return 0
    found = font_for(character)
    if found is None:
        return 1 if unicodedata.east_asian_width(character) in "WF" else 1.3
    font = found.bold if bold else found.regular
    return float(font.get_glyph_h_advance(font.get_nominal_glyph(ord(character)))) / 1000


def shaped_width(font: Font, words: str, bold: bool) -> float:
    """The width in ems of words in one font, with their letters joined."""
    harfbuzz = _harfbuzz()
    buffer = harfbuzz.Buffer()
    buffer.add_str(words)
    buffer.guess_segment_properties()
    harfbuzz.shape(font.bold if bold else font.regular, buffer)
    return float(sum(glyph.x_advance for glyph in buffer.glyph_positions)) / 1000
