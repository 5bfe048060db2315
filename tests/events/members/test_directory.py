import asyncio

import pytest

from turnlog import Malformed, Refusal

ALIKE = {
    "Ann Lee": ["ann lee", "ANN LEE", "AnnLee", " Ann  Lee ", "Аnn Lее", "Ａｎｎ Lee", "Ann_Lee."],
    "Bill": ["BILL", "BiII", "B1ll", "Bi||", "Bíll", "𝐁𝐢𝐥𝐥", "Bi\u200dll", "Bill\u3164", "Bill ⭐"],
    "Martin": ["rnartin", "Μartin"],
    "Νίκος": ["ΝΙΚΟΣ", "νικος"],
    "Иван": ["ИВАН", "Ивaн"],
}


async def refusal(attempt):
    with pytest.raises(Refusal) as caught:
        await attempt
    return caught.value.code


async def test_a_name_cannot_pass_for_a_member_or_an_id(club):
    for name, alikes in ALIKE.items():
        await club.directory.choose(f"web:{name}", name)
        for alike in alikes:
            assert await refusal(club.directory.choose("web:eve", alike)) == "name_taken", alike
            assert await club.directory.find(alike) == f"web:{name}"
    await club.directory.reserve(["carol"])
    assert await refusal(club.directory.choose("web:eve", "CaroI")) == "name_taken"
    assert await club.directory.rename("carol", "Carol") == "Carol"
    assert await club.directory.names(["web:eve", "carol"]) == {"carol": "Carol"}


async def test_a_name_cannot_pass_for_a_bot_the_operator_or_a_platform(club):
    bots = ["bot:greedy", "bot꞉greedy", "Bot Greedy", "ВОТ", "b0t-expert"]
    others = ["0perator", "The Operator", "Орегаtоr", "o p e r a t o r", "discord：1", "Al (irc)"]
    for name in bots + others:
        assert await refusal(club.directory.choose("web:eve", name)) == "name_taken", name


async def test_names_of_any_script_are_kept_as_typed(club):
    names = ["李明", "李朋", "राम", "रीमा", "می‌خواهم", "O'Brien", "Botond", "Zoë 🎲", "<b>&", "7"]
    for number, name in enumerate(names):
        assert await club.directory.choose(f"web:{number}", name) == name
    assert sorted((await club.directory.everyone()).values()) == sorted(names)


async def test_an_unreadable_name_is_refused(club):
    odd = ["", " ", "\u3164", "...", "a\nb", "a\u202eb", "a\u200bb", "\ud800", "q" + "\u0301" * 9]
    for name in [*odd, "x" * 33, "x" * 10**6]:
        with pytest.raises(Malformed, match="`name`"):
            await club.directory.choose("web:eve", name)


async def test_one_of_many_gets_a_name(club):
    tries = (club.directory.choose(f"web:{n}", "Ann") for n in range(20))
    assert (await asyncio.gather(*tries, return_exceptions=True)).count("Ann") == 1


async def test_a_name_is_freed_by_renaming_or_dropping(club):
    directory = club.directory
    await directory.choose("web:a", "Ann")
    assert await directory.choose("web:a", "ANN") == "ANN"
    await directory.rename("web:a", "Anna")
    await directory.choose("web:b", "Ann")
    await directory.drop("web:a")
    await directory.choose("web:c", "Anna")
    assert [await directory.name(f"web:{each}") for each in "abc"] == ["web:a", "Ann", "Anna"]


async def test_a_namesake_in_chat_is_shown_with_the_platform(club):
    follow = club.directory.follow
    assert await follow("discord:1", "Ann") == "Ann"
    assert await follow("telegram:1", "Аnn") == "Аnn (telegram)"
    assert await follow("discord:2", "ann") == "ann (discord)"
    assert await follow("discord:3", "Ann") == "Ann (discord 2)"
    assert await follow("discord:2", "ann") == "ann (discord)"
    assert await follow("discord:4", "bot:greedy") == "bot:greedy (discord)"
    assert await follow("discord:5", "\u202e\n") == "someone"
    assert await follow("discord:6", "y" * 99) == "y" * 31 + "…"
    assert await follow("discord:1", "Bea") == "Bea"
    await club.directory.rename("discord:1", "Beatrix")
    assert await follow("discord:1", "Rude") == "Beatrix"
