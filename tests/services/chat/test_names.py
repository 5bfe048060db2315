import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.services.chat.room import Room
from turnlog_chat import Button, Outgoing
from turnlog_chat.domain.names import BREAK, Names
from turnlog_chat.domain.splitting import split_message


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("@everyone", f"@{BREAK}everyone"),
        ("<@123>", f"<@{BREAK}123>"),
        ("x\n!resign yes", f"x !{BREAK}resign yes"),
        ("/resign", f"/{BREAK}resign"),
        ("evil.example", f"evil.{BREAK}example"),
        ("\x1b[2J\u202eab", "[2J ab"),
        ("\u200b\n", "someone"),
        ("bot:sensible", "bot:sensible (HERE)"),
        ("ann", "ann (HERE)"),
        ("w" * 500, "w" * 31 + "…"),
    ],
    ids=lambda text: ascii(text[:16]),
)
async def test_a_name_is_one_harmless_line(room, name, shown):
    await room.say("ann", "!new stroll")
    shown = shown.replace("HERE", room.name)
    (told, _) = await room.say("bob", "!join", name=name)
    assert told.text.splitlines()[:2] == [f"{shown} joins.", f"The match starts: Ann and {shown}."]
    assert told.pinged == ["ann"]


async def test_a_player_keeps_their_seat_under_a_new_name(room):
    await room.begin("stroll")
    await room.say("bob", "!help", name="Robert")
    assert "Robert to move" in await room.hear("ann", "!stride 1")
    assert await room.hear("eve", "!stride 1", name="Robert") != ""
    assert (await room.view()).scores == [1, 0]


async def test_what_was_typed_is_harmless_when_it_is_quoted(room):
    for text in ("!new lc @everyone", "!new lc rounds=@here", "!new lc x=/resign", "!join @all"):
        assert not re.search(r"[@/]\w", await room.hear("ann", text))


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.text())
def test_no_name_is_empty_long_or_more_than_a_line(name):
    shown = Names({"id": name}).drawn("id")
    assert 0 < len(shown) <= 100 and shown.splitlines() == [shown]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(*[st.text("ab \n🎲", max_size=120)] * 2, st.booleans())
def test_a_long_message_is_split_to_fit_and_loses_nothing(text, board, drawn):
    adapter = Room(None)
    adapter.max_text, adapter.max_caption = 20, 8
    buttons = (Button("🎲" * 60, "data"),)
    picture = b"png" if drawn else None
    message = Outgoing(text=text, board=board, picture=picture, buttons=buttons, private=True)
    parts = split_message(message, adapter)
    for part in parts:
        size = adapter.measure("\n".join(filter(None, [part.text, part.board])))
        assert part.private and size <= (8 if part.picture else 20)
    assert "".join("".join(p.text + p.board for p in parts).split()) == "".join(
        (text + board).split()
    )
    assert parts[-1].picture == picture and adapter.measure(parts[-1].buttons[0].label) <= 80
