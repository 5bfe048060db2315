"""Seeking, declining, calling off and playing again. Seeks span rooms, so each has its clock."""

import re
import uuid

import pytest

from turnlog import Signer


async def test_two_seekers_meet_from_different_places(room):
    answer = await room.hear("ann", "!seek lost cities rounds=1 clock=11m+5s for=2h")
    assert re.search(r"rounds=1 · clock=11m\+5s · (1:59:\d\d|2:00:00) left to join", answer)
    await room.say("bob", "seek lc clock = 660s+5 rounds=1", channel=None)
    view = await room.view()
    assert (view.status, view.players) == ("playing", [room.player("ann"), room.player("bob")])
    assert "The match starts" in room.last("#main").text
    assert "The match starts" in room.last("bob").text
    assert re.search(r"clock=11m\+5s · \d+:\d\d left to move", await room.hear("bob", "!matches"))


async def test_seeks_are_listed_and_taken_up_with_a_button(room):
    await room.say("ann", "seek carcassonne river clock=12m", channel=None)
    (listed,) = await room.say("bob", "!seek")
    assert "Ann · expansions=river · clock=12m · " in listed.text
    await room.press("bob", listed, f"Join #{(await room.view()).match_id}")
    assert (await room.view()).status == "playing"


async def test_cancel_means_the_seek_and_then_ones_own_lobby(room):
    await room.say("ann", "!new thebes")
    await room.say("bob", "!new stroll @ann")
    await room.say("ann", "seek stroll clock=13m", channel=None)
    for open_after in (["stroll", "thebes"], ["stroll"]):
        await room.say("ann", "!cancel")
        assert [m.game for m in await room.matches() if m.status == "lobby"] == open_after
    assert "To say no: !decline #" in await room.hear("ann", "!cancel")


async def test_only_the_seeker_can_press_cancel(room):
    posts = await room.say("ann", "!seek stroll clock=14m")
    (answer,) = [post for post in posts if "Cancel" in post.buttons]
    assert "another player's" in (await room.press("bob", answer, "Cancel"))[0].text
    await room.press("ann", answer, "Cancel")
    assert (await room.view()).reason == "aborted"


async def test_a_guest_declines_and_the_host_is_told(room):
    await room.say("bob", "!help")
    await room.say("ann", "!new stroll @bob")
    invitation = room.last("#main")
    assert "No seat is reserved for you" in (await room.press("eve", invitation, "Decline"))[0].text
    await room.press("bob", invitation, "Decline")
    assert "called off: Bob declined." in room.last("#main").text
    await room.say("ann", "new stroll @bob", channel=None)
    await room.say("bob", "decline", channel=None)
    assert "called off: Bob declined." in room.last("ann").text


async def test_a_rematch_can_be_declined_and_asked_for_again(room):
    played = await room.begin("stroll")
    for typed in ("!resign yes", "!seek stroll clock=16m", "!cancel", "!rematch"):
        await room.say("ann", typed)
    await room.say("bob", "!decline")
    await room.say("bob", "!rematch")
    await room.say("ann", "!accept")
    view = await room.view()
    assert (view.status, view.players) == ("playing", played.players[::-1])


async def test_a_seat_with_a_key_is_sent_elsewhere_and_so_is_its_rematch(room):
    players, match_id = [room.player("ann"), room.player("bob")], uuid.uuid4().hex[:8]
    create = {"type": "create", "players": players, "keys": [Signer().public_key, None]}
    (await room.client.send("lost_cities", match_id, create)).unwrap()
    assert "your own signature" in await room.hear("ann", "!resign yes")
    await room.say("bob", "!resign yes")
    assert "your own signature" in await room.hear("ann", "!rematch")


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("!seek chess", "Name a game"),
        ("!seek thebes bot", "A seek is open to anyone"),
        ("!seek thebes for=soon", "not a duration"),
        ("!seek thebes for=8d", "up to 7d"),
        ("!seek carcassonne open_piles", "urveyors"),
        ("!decline", "No invitation is waiting"),
        ("!cancel", "You are in no match"),
    ],
)
async def test_a_mistake_is_explained_and_starts_nothing(room, typed, answer):
    assert answer in await room.hear("ann", typed)
    assert await room.matches() == []
