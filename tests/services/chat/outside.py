"""A game from outside the project: no picture, no steps, no hand, and 60 moves to choose from."""

from dataclasses import replace

from tests.events.conformance.race import RACE, RULES, Walk
from turnlog import Malformed


def parse(text, view):
    word, _, number = text.partition(" ")
    if word != "stride" or not number.isdecimal():
        raise Malformed("Type stride and a number.")
    return Walk(int(number))


STROLL = replace(
    RACE,
    name="stroll",
    title="A Stroll",
    rules={1: replace(RULES, legal=lambda *_: [Walk(spaces) for spaces in range(1, 61)])},
    parse=parse,
    notate=lambda walk, view: f"stride {walk.spaces}",
    help="Type stride and a number.",
)


def install(folder):
    """Registers the game as pip would, for processes with this folder on their path."""
    info = folder / "stroll-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: stroll\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[turnlog.games]\nstroll = tests.services.chat.outside:STROLL\n"
    )
