import pytest
from PIL import ImageChops

from tests.events.drawing.scenes import (
    NAMES,
    SVG,
    TABLES,
    called,
    elements,
    pixels,
    positions,
    words,
)
from turnlog.drawing import header, sheet, svg_of, text
from turnlog.drawing.typesetting import typeset


def heading(name):
    top, height = header("Game", called(positions("lost_cities")[0].view, name))
    return sheet("Game", height, top)


@pytest.mark.parametrize("game", TABLES)
def test_no_name_changes_anything_but_its_own_text(game):
    def structure(name):
        svg = svg_of(TABLES[game][0], called(positions(game)[9].view, name))
        return [e.tag for e in elements(svg) if e.tag not in (f"{SVG}clipPath", f"{SVG}rect")]

    plain = structure("ann")
    for name in NAMES.values():
        assert structure(name) == plain


@pytest.mark.parametrize("kind", ["script", "cdata", "hebrew", "arabic", "emoji", "chinese"])
def test_a_short_name_is_kept_whole(kind):
    assert NAMES[kind] in words(heading(NAMES[kind]))


def test_what_cannot_be_shown_is_marked():
    assert "a\ufffd\ufffd\ufffd" in words(heading(NAMES["not_xml"]))
    assert "\ufffdann" in words(heading(NAMES["override"]))
    assert any(line.endswith("WW…") for line in words(heading(NAMES["wide"])))


@pytest.mark.parametrize("kind", NAMES)
def test_in_a_png_a_name_can_be_seen_and_stays_in_its_place(kind):
    changed = ImageChops.difference(pixels(heading(NAMES[kind])), pixels(heading(""))).getbbox()
    assert changed is not None
    left, top, right, bottom = changed
    assert left >= 37 and right <= 180, "between the seat's mark and the score"
    assert top >= 28 and bottom <= 49, "above the line below"


def ink(line):
    blank = pixels(sheet("", 40), 800)
    drawn = ImageChops.difference(pixels(sheet("", 40, text(line, 5, 28, 20)), 800), blank)
    return sum(shade * count for shade, count in enumerate(drawn.convert("L").histogram()))


def test_a_png_loses_no_letter_from_a_name_in_several_scripts():
    parts = ["ann", "مرحبا", "🎲", "नमस्ते", "שלום"]
    assert ink(" ".join(parts)) == pytest.approx(sum(map(ink, parts)), rel=0.01)


@pytest.mark.parametrize("letter", "ЖΩשبकก🎲")
def test_a_png_has_real_letters_for_many_scripts(letter):
    missing = "\U0010fffd"
    assert ink(missing) > 0
    assert ink(letter) != ink(missing)


@pytest.mark.parametrize(
    ("line", "from_the_left"),
    [
        ("ann שלום עולם bob", "ann עולם שלום bob"),
        ("שלום 🎲 مرحبا!", "مرحبا 🎲 שלום !"),
        ("שלום 12 34 עולם", "עולם 34 12 שלום"),
        ("שלום 12", "12 שלום"),
        ("ann\U000e0105 שלום", "ann\U000e0105 שלום"),
        ("a🎲" * 200 + " שלום עולם", "a 🎲 " * 200 + "עולם שלום"),
    ],
    ids=["between", "emoji", "numbers", "last number", "selector", "long"],
)
def test_a_png_orders_words_by_the_bidirectional_algorithm(line, from_the_left):
    svg, _ = typeset(sheet("", 40, text(line, 5, 28)))
    spans = [each for each in elements(svg) if each.tag == f"{SVG}tspan"]
    spans.sort(key=lambda span: float(span.get("x")))
    assert " ".join(span.text for span in spans).split() == from_the_left.split()
