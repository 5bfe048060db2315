import random
from dataclasses import replace

import pytest

from tests.services.chat.posts import leaks
from tests.services.chat.room import GAMES, Room
from tests.support.stack import eventually
from turnlog.drawing import png_of
from turnlog_chat.pictures import WIDTH


async def assert_played_out(room):
    view = await room.view()
    assert (view.status, view.reason) == ("finished", "completed")
    ann, bob = view.scores
    assert any(f"(Ann {ann}, Bob {bob})." in post.text for post in room.posts if post.public)
    assert list(room.last("#main").buttons) == ["Rematch"] * bool(room.max_choices)


@pytest.mark.parametrize("game", GAMES)
async def test_a_whole_match_is_played_by_typed_text(room, game):
    room.max_choices, dice = 0, random.Random(1)
    await room.begin(game + " rounds=1" * (game == "lost_cities"))
    while pinged := room.last("#main").pinged:
        moves = await room.legal(pinged[0])
        move = dice.choice([each for each in moves if each.endswith("deck")] or moves)
        assert (await room.say(pinged[0], f"!{move}"))[0].public
    await assert_played_out(room)
    assert not any(post.buttons for post in room.posts)


@pytest.mark.parametrize("game", GAMES)
async def test_a_whole_match_is_played_by_buttons_alone(room, game):
    dice = random.Random(2)
    if game == "lost_cities":
        await room.say("ann", "!new lost_cities rounds=1")
    else:
        (offer,) = await room.say("ann", "!new")
        await room.press("ann", offer, GAMES[game].title)
    await room.press("bob", room.last("#main"), "Join")
    while pinged := room.last("#main").pinged:
        await room.pick_a_move(pinged[0], room.last(pinged[0]), dice)
    await assert_played_out(room)
    assert max(len(post.raw.choices) for post in room.posts) <= room.max_choices
    assert max(len(data) for post in room.posts for data in post.buttons.values()) <= 64


async def test_a_bot_is_played_in_a_private_chat_without_any_prefix(room):
    await room.say("ann", "new lost cities vs bot rounds=1 turn_limit=6", channel=None)
    for turn in range(3):
        await eventually(lambda t=turn: sum("Which card?" in p.text for p in room.posts) > t)
        await room.say("ann", (await room.legal("ann", channel=None))[0], channel=None)
    await eventually(lambda: "Rematch" in room.last("ann").buttons)
    view = await room.view()
    assert (view.reason, view.players[1]) == ("completed", "bot:sensible")
    assert not any(post.public for post in room.posts)


async def test_each_person_adds_entropy_after_the_commitment(room):
    view = await room.begin()
    created, *joins = await room.client.records(view.game, view.match_id)
    assert [each.command["commitment"] for each in joins] == [created.events[0]["commitment"]] * 2
    assert len({each.command["entropy"] for each in joins}) == 2


async def test_a_game_that_is_not_installed_and_does_not_pickle_is_drawn(client, monkeypatch):
    blank = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 1"/>'
    monkeypatch.setitem(GAMES, "stroll", replace(GAMES["stroll"], picture=lambda *_: blank))
    async with Room(client) as room:
        room.pictures = True
        await room.begin("stroll")
        assert room.last("#main").picture == png_of(blank, WIDTH)


async def test_public_pictures_are_of_the_public_view_and_the_check_can_tell(client):
    async with Room(client) as room:
        room.pictures = True
        await room.begin("lost_cities rounds=1 turn_limit=1")
        (hand,) = await room.say("ann", "!hand")
        (text,) = await room.say("ann", "!hand text")
        (board,) = await room.say("ann", "!board")
        (moves,) = await room.say("ann", "!moves")
        assert board.public and board.picture.startswith(b"\x89PNG")
        assert await leaks(client, [board, hand, text, moves], room.names) == [hand, text, moves]
