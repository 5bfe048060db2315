"""Each class of Telegram's errors, as the Bot API server words them."""

import pytest
from aiohttp import web

from tests.services.chat.telegram_stand_in import error
from tests.services.chat.test_telegram import bot, started, telegram  # noqa: F401
from tests.support.stack import eventually
from turnlog_chat import Busy, Outgoing, Rejected, Unreachable

# ruff: noqa: F811


async def test_each_error_has_its_treatment_and_is_named(client, telegram):
    cases = [
        (error(400, "Bad Request: CHAT_RESTRICTED"), Unreachable, "CHAT_RESTRICTED"),
        (error(400, "Bad Request: CHAT_WRITE_FORBIDDEN"), Unreachable, "CHAT_WRITE_FORBIDDEN"),
        (error(400, "Bad Request: message thread not found"), Unreachable, "thread"),
        (error(403, "Forbidden: bot was kicked from the group chat"), Unreachable, "kicked"),
        (error(400, "Bad Request: CHAT_SEND_PHOTOS_FORBIDDEN"), Rejected, "PHOTOS"),
        (error(400, "Bad Request: NEVER_SEEN"), Rejected, "NEVER_SEEN"),
        (error(413, "Request Entity Too Large"), Rejected, "TooLarge"),
        (error(400, "Bad Request: SLOWMODE_WAIT_10"), Busy, "SLOWMODE"),
        (error(429, "Too Many Requests"), Busy, "TelegramAPIError"),
        (error(500, "Internal Server Error: restart"), Busy, "Restarting"),
        (web.Response(status=502, text="<html>"), Busy, "ClientDecodeError"),
    ]
    async with bot(client, telegram) as chat:
        for response, kind, name in cases:
            telegram.faults[telegram.group] = lambda _, response=response: response
            with pytest.raises(kind, match=name) as raised:
                await chat._adapter.send(telegram.group, Outgoing(text="x"))
            assert raised.type is kind and "secret-part" not in str(raised.value)
        # A message that was taken is not sent again, though its copy cannot be read.
        telegram.faults[telegram.group] = lambda _: web.json_response({"ok": True, "result": {}})
        await chat._adapter.send(telegram.group, Outgoing(text="x"))
        assert telegram.refused == len(cases) + 1


@pytest.mark.parametrize(
    ("status", "words", "more"),
    [
        (400, "CHAT_RESTRICTED", {}),
        (400, "NEVER_SEEN", {}),
        (429, "Too Many Requests", {"parameters": {"retry_after": 600}}),
    ],
)
async def test_play_goes_on_in_private_whatever_the_group_answers(
    client, telegram, caplog, status, words, more
):
    ann, bob = telegram.person("Ann"), telegram.person("Bob")
    async with bot(client, telegram):
        await started(telegram, ann, bob, "stroll")
        telegram.faults[telegram.group] = lambda _: error(status, words, **more)
        telegram.type(ann, "/board")
        for mover, other in ((ann, bob), (bob, ann)):
            await telegram.next_post(telegram.type(mover, "stride 1", mover), other, "Which move?")
    assert words in caplog.text


async def test_without_the_right_to_send_photos_the_hand_comes_as_text(client, telegram):
    ann, bob = telegram.person("Ann"), telegram.person("Bob")
    refusal = "Bad Request: not enough rights to send photos to the chat"
    for place in (ann, telegram.group):
        telegram.faults[place] = lambda picture: error(400, refusal) if picture else None
    async with bot(client, telegram, pictures=True):
        table = await started(telegram, ann, bob, "lost_cities")
        menu = await telegram.next_post(0, ann, "Your hand")
        assert table.buttons and menu.buttons and not (table.picture or menu.picture)


async def test_a_rejected_private_message_is_not_blamed_on_the_player(client, telegram):
    ann, bob = telegram.person("Ann"), telegram.person("Bob")
    telegram.faults[ann] = lambda _: error(400, "Bad Request: NEVER_SEEN")
    async with bot(client, telegram):
        await started(telegram, ann, bob, "stroll")
        told = await telegram.next_post(0, telegram.group, "private")
        assert told.text == "My private message to Ann did not go through."


@pytest.mark.parametrize("sign", ["migrate_to_chat_id", "migrate_from_chat_id", "error"])
async def test_a_group_that_becomes_a_supergroup_keeps_its_matches(client, telegram, sign):
    ann, bob, eve = map(telegram.person, ("Ann", "Bob", "Eve"))
    old, new = telegram.group, telegram.group + "0"
    async with bot(client, telegram) as chat:
        await telegram.next_post(telegram.type(ann, "/new stroll"), old, "Waiting")
        moved = {"migrate_to_chat_id": int(new)}
        telegram.faults[old] = lambda _: error(400, "Bad Request: upgraded", parameters=moved)
        if sign == "error":
            await telegram.next_post(telegram.type(ann, "/turn", old), new)
        else:
            told, other = (old, new) if sign in moved else (new, old)
            telegram.type(ann, None, told, **{sign: int(other)})
        await eventually(lambda: not telegram.updates)
        await chat.idle()
    telegram.commands = []
    async with bot(client, telegram):
        await telegram.next_post(telegram.type(bob, "/join", new), new, "Ann to move")
        await telegram.next_post(telegram.type(eve, "/board", new), new, "Ann to move")


async def test_an_update_that_cannot_be_read_holds_up_no_other(client, telegram, caplog):
    ann = telegram.person("Ann")
    telegram.deliver({"message": {"message_id": "one"}})
    telegram.deliver({"callback_query": 7})
    start = telegram.type(ann, "/matches", reply_to_message={"of": "a new kind"})
    async with bot(client, telegram):
        await telegram.next_post(start, telegram.group, "You are in no match")
        await eventually(lambda: not telegram.updates)
    assert caplog.text.count("is skipped: ValidationError") == 2
