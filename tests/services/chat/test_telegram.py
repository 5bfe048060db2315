import re

import pytest

from tests.services.chat.room import GAMES
from tests.services.chat.serving import pick_a_move, serving
from tests.services.chat.telegram_stand_in import TOKEN, USERNAME, TelegramStandIn
from turnlog import Unreadable


@pytest.fixture
async def telegram():
    async with TelegramStandIn() as stand_in:
        yield stand_in


def bot(client, telegram, pictures=False, token=TOKEN):
    # Here and not at the top: aiogram takes seconds to import, in every process that collects.
    adapter = pytest.importorskip("turnlog_chat.adapters.telegram").Telegram(token, telegram.url)
    adapter.pictures = pictures
    return serving(client, adapter, telegram)


async def started(telegram, host, guest, game):
    start = telegram.type(host, f"/new@{USERNAME} {game}")
    await telegram.next_post(start, telegram.group, "Waiting")
    telegram.type(guest, "/join")
    return await telegram.next_post(start, telegram.group, "to move")


async def test_a_match_is_played_with_keyboards_pictures_and_a_rate_limit(client, telegram):
    ann, bob = telegram.person("Ann 🎲"), telegram.person("Bob")
    async with bot(client, telegram, pictures=True):
        start = 0
        table = await started(telegram, ann, bob, "lost_cities rounds=1 turn_limit=2")
        assert (await telegram.press(bob, table, "Play")).text.startswith("It is not your turn.")
        telegram.throttle_next.add(telegram.group)
        for user in (ann, bob):
            assert table.picture and table.pinged == [user]
            menu = await telegram.next_post(start, user, "Which card?")
            start = len(telegram.posts)
            await pick_a_move(telegram, user, menu)
            table = await telegram.next_post(start, telegram.group)
        assert list(table.buttons) == ["Rematch"]
        assert (telegram.throttled, telegram.edits) == (1, 6)


async def test_long_menus_long_texts_and_repeated_updates_keep_within_limits(client, telegram):
    ann, bob = telegram.person("Ann"), telegram.person("Bob")
    async with bot(client, telegram):
        text = "/new stroll Bob"
        mention = {"type": "text_mention", "offset": 12, "length": 3, "user": telegram.user(bob)}
        lobby = await telegram.next_post(
            telegram.type(ann, text, entities=[mention]), telegram.group
        )
        assert "You have a seat" in (await telegram.press(bob, lobby, "Check in")).text
        menu = await telegram.press(ann, await telegram.next_post(0, ann, "Which move?"), "More")
        assert (await telegram.press(ann, menu, "stride 60")).text == "Played: stride 60"
        assert "out of date" in (await telegram.press(ann, menu, "stride 60")).text
        await telegram.next_post(telegram.type(bob, "stride 1", bob), bob, "Played")
        repeated = telegram.latest
        await telegram.next_post(telegram.type(ann, "/stride 1"), telegram.group, "Bob to move")
        telegram.deliver(repeated)
        telegram.type(bob, "/stride@another_bot 2")
        for game in GAMES:
            await telegram.next_post(telegram.type(bob, f"/rules {game}", bob), bob, "To start")
    (match,) = (await client.matches("stroll", player=f"{telegram.name}:{ann}")).matches
    assert match.scores == [4, 1]


async def test_someone_who_never_started_the_bot_is_told_how_to(client, telegram):
    ann, bob = telegram.person("Ann"), telegram.person("Bob")
    telegram.closed_to.add(ann)
    async with bot(client, telegram):
        await started(telegram, ann, bob, "lost_cities")
        await telegram.next_post(
            0, telegram.group, f"Open a chat with @{USERNAME} and press Start."
        )
        await telegram.next_post(telegram.type(ann, "/hand"), telegram.group, "cannot write to Ann")
        telegram.closed_to.clear()
        await telegram.next_post(telegram.type(ann, "/start", ann), ann, "Your hand")


async def test_names_ping_nobody_and_make_no_command(client, telegram):
    names = ["@everyone", "</b> *x* <@123>", "a\n/resign yes", "tg://user?id=1 t.me/x"]
    async with bot(client, telegram) as chat:
        for host, guest in zip(names[::2], names[1::2], strict=True):
            await started(telegram, telegram.person(host), telegram.person(guest), "lost_cities")
        await chat.idle()
    shown = "\n".join(post.text for post in telegram.posts)
    assert all(" ".join(name.split()) in shown.replace("\u200b", "") for name in names)
    assert not re.search(r"/resign|://|t\.me", shown)
    assert {user for post in telegram.posts for user in post.pinged} <= set(telegram.names)


async def test_a_wrong_token_is_named_as_the_cause_and_not_repeated(client, telegram):
    with pytest.raises(Unreadable, match="does not accept the bot token") as refusal:
        async with bot(client, telegram, token=TOKEN + "x"):
            pass
    assert "secret-part" not in str(refusal.value)
