"""Messages that come twice, and buttons that are stale or someone else's."""

import time

from tests.support.stack import eventually
from turnlog_chat.store import Store


async def final_step(room):
    """Ann's menu at the last step of her first turn, and the label that ends it."""
    menu = room.last("ann")
    (menu,) = await room.press("ann", menu, next(iter(menu.buttons)))
    (menu,) = await room.press("ann", menu, "Discard")
    return menu, next(iter(menu.buttons))


async def test_a_message_delivered_twice_at_once_makes_one_move(room):
    before = await room.begin("stroll")
    message = room.message("ann", "!stride 2")
    await room.deliver(message, message)
    assert (await room.view()).version == before.version + 1


async def test_a_move_delivered_again_on_a_later_turn_and_after_a_restart_is_not_played(room):
    await room.begin("stroll")
    message = room.message("ann", "!stride 2")
    await room.deliver(message)
    await room.say("bob", "!stride 1")
    await room.stop()
    await room.start()
    assert await room.deliver(message) == []
    assert (await room.view()).scores == [2, 1]


async def test_a_refused_move_is_not_played_when_it_comes_again(room):
    await room.begin("stroll")
    early = room.message("bob", "!stride 3")
    assert (await room.deliver(early))[0].text == "It is Ann's turn."
    await room.say("ann", "!stride 1")
    await room.deliver(early)
    assert (await room.view()).scores == [1, 0]


async def test_messages_cut_off_before_they_were_marked_done_are_resumed_harmlessly(
    room, monkeypatch
):
    async def die_first(store, key):
        pass

    with monkeypatch.context() as patch:
        patch.setattr(Store, "finish", die_first)
        await room.begin("stroll")
        await room.say("ann", "!stride 2")
        await room.say("bob", "!resign yes")
        await room.say("ann", "!rematch")
    await room.say("bob", "!join")
    await room.say("bob", "!stride 1")
    await room.stop()
    await room.start()
    await room.chat.idle()
    assert [(m.status, m.scores) for m in await room.matches()] == [
        ("playing", [1, 0]),
        ("finished", [2, 0]),
    ]


async def test_a_message_accepted_but_not_yet_handled_is_handled_after_a_restart(room):
    await room.begin("stroll")
    await room.stop()
    await Store(room.client.bus, room.name).accept("key", room.message("ann", "!stride 3"))
    await room.start()
    await eventually(lambda: room.last("#main").pinged == ["bob"])
    assert (await room.view()).scores == [3, 0]


async def test_a_move_typed_twice_to_a_bot_that_was_down_is_played_once(room):
    await room.begin("stroll")
    await room.stop()
    typed_at = time.time()
    first, again = (room.message("ann", "!stride 2", sent_at=typed_at) for _ in range(2))
    await eventually(lambda: time.time() > typed_at + 1)  # Platforms give whole seconds.
    await room.start()
    await room.deliver(first)
    await room.say("bob", "!stride 1")
    assert "moved on" in (await room.deliver(again))[0].text
    assert (await room.view()).scores == [2, 1]


async def test_new_delivered_twice_or_pressed_twice_starts_one_match(room):
    message = room.message("ann", "!new thebes")
    await room.deliver(message, message)
    await room.deliver(message)
    assert len(await room.matches()) == 1
    (offer,) = await room.say("bob", "!new")
    await room.press("bob", offer, "Thebes")
    (again,) = await room.press("bob", offer, "Thebes")
    assert "has started its match" in again.text
    assert len(await room.matches("bob")) == 1


async def test_a_button_pressed_twice_makes_one_move(room):
    before = await room.begin()
    menu, label = await final_step(room)
    presses = [room.message("ann", button=menu.buttons[label], channel=None) for _ in range(2)]
    first, second = [post.text for post in await room.deliver(*presses) if post.to == "ann"]
    assert first.startswith("Played: discard")
    assert "out of date, so nothing was played" in second
    assert (await room.view()).version == before.version + 1


async def test_a_stale_button_is_refused_with_the_current_menu(room):
    await room.begin("stroll")
    old = room.last("ann")
    await room.say("ann", "!stride 1")
    await room.say("bob", "!stride 1")
    (answer,) = await room.press("ann", old, "stride 3")
    assert answer.text.startswith("That button is out of date")
    assert (await room.view()).scores == [1, 1]
    await room.press("ann", answer, "stride 3")
    assert (await room.view()).scores == [4, 1]


async def test_another_players_button_is_refused_and_shows_nothing(room):
    before = await room.begin()
    menu, label = await final_step(room)
    (question,) = await room.say("ann", "!resign")
    for user in ("bob", "eve"):
        for post, pressed in ((menu, label), (question, "Yes, resign")):
            (answer,) = await room.press(user, post, pressed)
            assert (answer.to, answer.text) == (user, "Sorry, that button is another player's.")
    table = next(post for post in room.posts if "Play" in post.buttons)
    assert (await room.press("bob", table, "Play"))[0].text.startswith("It is not your turn.")
    assert (await room.press("eve", table, "My hand"))[
        0
    ].text == "You are not playing in that match."
    assert (await room.view()).version == before.version


async def test_garbled_button_data_is_refused(room):
    before = await room.begin()
    menu, label = await final_step(room)
    command, subject, version, _, detail, page = menu.buttons[label].split(".")
    unowned = ".".join([command, subject, version, "", detail, page])
    for data in ("", "x" * 500, "pick.nosuchmatch.3...0", "abort..0...0", "new.zz.0...1", unowned):
        (answer,) = await room.deliver(room.message("bob", button=data))
        assert not answer.public and "out of date" in answer.text
    assert (await room.view()).version == before.version
