import time

from tests.support.stack import eventually
from turnlog.log import Signer
from turnlog.tournament_messages import TOURNAMENTS, Abort, Create, Enter, Entry, Settings, Start


async def opened(room, **settings):
    settings = Settings(game="stroll", title="The @everyone Cup", auto_close=True, **settings)
    (await room.client.send(TOURNAMENTS, room.name, Create(settings))).unwrap()
    return room.name


def heard(room, to, words):
    return next((post for post in room.posts if post.to == to and words in post.text), None)


async def test_players_sign_up_check_in_play_and_see_pairings_and_standings(room):
    cup = await opened(room, rounds=1)
    (listed,) = await room.say("ann", "!tournaments")
    await room.press("ann", listed, next(label for label in listed.buttons if cup in label))
    assert "Bob has entered" in await room.hear("bob", f"!signup #{cup}")
    assert "Bob has entered already" in await room.hear("bob", f"!signup {cup}")
    assert "not been paired" in await room.hear("bob", "!pairings")
    room.closed_to.add("bob")
    (await room.client.send(TOURNAMENTS, cup, Start())).unwrap()

    pairings = await eventually(lambda: heard(room, "#main", "Table 1: "))
    assert "Ann" in pairings.text and "Bob" in pairings.text and "@everyone" not in pairings.text
    notice = await eventually(lambda: heard(room, "ann", "The time to check in is 10:00."))
    call = await eventually(lambda: heard(room, "#main", "I cannot write to Bob"))
    assert call.pinged == ["bob"]
    room.closed_to.clear()
    await room.press("ann", notice, "Check in")
    await room.press("bob", call, "Check in")
    first = room.names[(await room.view()).to_move]
    while mover := (await room.view()).to_move:
        user = mover.partition(":")[2]
        await room.press(user, room.last(user), "stride 3")

    final = await eventually(lambda: heard(room, "#main", f"won by {first}"))
    assert f"1) {first}: 2 (won 1, drawn 0, lost 0)" in final.text
    assert f"{first} wins (12 to 9)" in (await room.press("eve", final, "Pairings"))[0].text
    assert f"1) {first}: 2" in await room.hear("eve", f"!standings #{cup}")


async def test_namesakes_both_enter_and_leaving_a_started_tournament_asks_first(room):
    cup = await opened(room, in_person=True)
    for user in ("ann", "bob", "cy"):
        assert "has entered" in await room.hear(user, f"!signup {cup}", name="Sam")
    assert f"Sam ({room.name} 2) has left" in await room.hear("cy", "!withdraw")
    (await room.client.send(TOURNAMENTS, cup, Start())).unwrap()
    await eventually(lambda: heard(room, "#main", "Table 1: "))
    (question,) = await room.say("bob", "!withdraw")
    assert "withdrawn" not in await room.hear("ann", "!standings")
    await room.press("bob", question, "Yes, withdraw")
    assert f"Sam ({room.name}): 0 (won 0, drawn 0, lost 0), withdrawn" in await room.hear(
        "ann", "!standings"
    )


async def test_a_league_in_groups_shows_each_player_their_own_series(room):
    ends = int(time.time() * 1000) + 3_600_000
    cup = await opened(
        room, format="league", ends=ends, groups=2, cut=2, best_of=3, seeding="entry"
    )
    for user in ("ann", "bob", "cy", "di", "ed"):
        await room.hear(user, f"!signup {cup}")
    (await room.client.send(TOURNAMENTS, cup, Start())).unwrap()
    announced = await eventually(lambda: heard(room, "#main", "all rounds open"))
    assert announced.text.count("best of 3, games 0 to 0") == 4
    own = await room.hear("bob", f"!pairings #{cup}")
    assert own.count("Table") == 1 and "Cy" in own and "2 groups, top 2" in own
    assert "Group B, 1) Bob: 0" in await room.hear("bob", f"!standings #{cup}")
    assert "You forfeit at once every match" in await room.hear("bob", f"!withdraw #{cup}")
    (await room.client.send(TOURNAMENTS, cup, Abort("enough"))).unwrap()
    await eventually(lambda: heard(room, "#main", f"#{cup}: called off"))


async def test_a_signed_tournament_sends_its_players_elsewhere(room):
    cup = await opened(room, signed=True, format="knockout")
    assert "is signed. Each command needs your own" in await room.hear("ann", f"!signup {cup}")
    entrants = [Entry(user, room.player(user), Signer().public_key) for user in ("ann", "bob")]
    for action in (Enter(entrants), Start()):
        (await room.client.send(TOURNAMENTS, cup, action)).unwrap()
    # Bob's first, or it could arrive as the answer to Ann's press.
    await eventually(lambda: heard(room, "bob", "The time to check in"))
    notice = await eventually(lambda: heard(room, "ann", "The time to check in"))
    assert "Use the web page" in (await room.press("ann", notice, "Check in"))[0].text
    assert "Use the web page" in await room.hear("ann", f"!withdraw #{cup}")
    assert "(won 0" in (table := await room.hear("ann", f"!standings #{cup}"))
    assert ": 0 (won" not in table
    (await room.client.send(TOURNAMENTS, cup, Abort("enough"))).unwrap()


async def test_a_failing_channel_holds_up_no_other_and_hears_later(room):
    cup = await opened(room, in_person=True)
    channels = {"ann": "#a", "bob": "#b", "cy": "#c"}
    for user, channel in channels.items():
        await room.hear(user, f"!signup {cup}", channel=channel)
    room.failing = {"#a", "#c"}
    (await room.client.send(TOURNAMENTS, cup, Start())).unwrap()
    await eventually(lambda: heard(room, "#b", "Table 1: ") and room.failures > 2)
    room.failing = set()
    await room.chat.idle()
    assert sorted(post.to for post in room.posts if "Table 1: " in post.text) == ["#a", "#b", "#c"]
