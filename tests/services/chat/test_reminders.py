import pytest

from tests.services.chat.room import Room
from tests.support.stack import eventually
from turnlog import reminders
from turnlog.protocol import Create


@pytest.fixture(autouse=True)
def early(monkeypatch):
    """Reminders fall due half a second into a turn, and their deadlines stay far off."""
    usual = reminders._reminder

    def soon(players, start, *times):
        return usual(players, start, *times)._replace(due_at=start.at + 500)

    monkeypatch.setattr(reminders, "_reminder", soon)


def reminded(room):
    return [post for post in room.posts if post.text.startswith("Reminder")]


async def test_each_turn_has_one_private_reminder_across_restarts_and_pauses(room):
    view = await room.begin("stroll move=1d")
    (first,) = await eventually(lambda: reminded(room))
    assert "Ann has 23:5" in first.text and f"to move in A Stroll #{view.match_id}" in first.text
    await room.chat.idle()
    await room.stop()
    for type in ("pause", "resume"):
        (await room.client.send("stroll", view.match_id, {"type": type})).unwrap()
    await room.start()
    await eventually(lambda: "Which move?" in room.last("ann").text)
    await room.chat.idle()
    await room.press("ann", (await room.press("ann", first, "Play"))[0], "stride 1")
    await room.stop()
    await room.start()
    await eventually(lambda: len(reminded(room)) > 1)
    assert [post.to for post in reminded(room)] == ["ann", "bob"]


async def test_only_those_who_have_not_checked_in_are_reminded(client):
    room = Room(client)
    create = Create([room.player("ann"), room.player("bob")], check_in=600)
    (await client.send("stroll", room.name, create)).unwrap()
    (await client.join("stroll", room.name, room.player("ann"))).unwrap()
    async with room:
        await eventually(lambda: reminded(room))
        await room.chat.idle()
        (reminder,) = reminded(room)
        assert reminder.to == "bob" and "left to check in" in reminder.text
        await room.press("bob", reminder, "Check in")
        assert (await room.view()).status == "playing"


async def test_a_player_who_takes_no_private_messages_is_reminded_in_the_channel(room):
    room.closed_to.add("ann")
    await room.begin("stroll move=1d")
    (reminder,) = await eventually(lambda: reminded(room))
    assert (reminder.to, reminder.pinged) == ("#main", ["ann"])
