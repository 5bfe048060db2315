import pytest

from turnlog import Unreadable
from turnlog_chat import Chat, Person
from turnlog_chat.commands import seating
from turnlog_chat.commands.routing import COMMANDS
from turnlog_chat.notices import announcer


async def test_help_lists_every_command_and_rules_list_a_games_options(room):
    listed = await room.hear("ann", "!help")
    assert all(f"!{name}" in listed for name in COMMANDS)
    rules = await room.hear("ann", "!rules carc")
    assert "surveyors: 2 or 2-543 or off or original" in rules
    assert "Reiner Knizia" in await room.hear("ann", "!help lost cities")
    assert "Name a game" in await room.hear("ann", "!rules")


async def test_talk_in_a_channel_is_ignored(room):
    assert await room.say("ann", "new thebes anyone?") == []


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("!baord", "Did you mean !board?"),
        ("!xyzzy", "For a list: !help"),
        ("!new thebs", "Did you mean thebes?"),
        ("!new lc ronds=1", "Did you mean rounds?"),
        ("!new lc rounds=99", "It takes 1 to 50."),
        ("!new lc seats=3", "Lost Cities is for 2 players."),
        ("!new lc bot bot", "for 2 players, not 3"),
        ("!new lc bot:nosuch", "The bots for Lost Cities are: random, sensible, expert."),
        ("!new lc clock=soon", "is not a duration, such as 90s"),
        ("!new lc move=999d", "from 1s to 366d"),
        ("!new lc @stranger", "I have not met"),
        ("!new carcassonne surveyors=2 leave_out=nosuch", "nosuch"),
        ("!join", "No match is waiting for you."),
        ("!board #nosuch", "I know no match"),
        ("!board #.", "I know no match"),
        ("!hand", "You are in no match."),
        ("!rematch", "You have finished no match."),
        ("!move " + "x" * 5000, "the limit is 500 characters"),
    ],
    ids=lambda text: text[:24],
)
async def test_a_mistake_is_explained_and_starts_nothing(room, typed, answer):
    assert answer in await room.hear("ann", typed)
    assert await room.matches() == []


async def test_a_match_starts_with_options_a_clock_guests_and_bots(room):
    await room.say("bob", "!help")
    text = "!new Carcassonne vs @Bob bot bot surveyors=2 open_piles two-tile-city = 2 clock=10m+5"
    await room.say("ann", text, mentioned=(Person("cy", "Cy"),))
    assert room.last("#main").pinged == ["cy", "bob"]
    assert (
        "All seats are taken" in (await room.press("eve", room.last("#main"), "Check in"))[0].text
    )
    view = await room.view()
    assert view.players == [
        *map(room.player, ("ann", "cy", "bob")),
        "bot:sensible",
        "bot:sensible:2",
    ]
    wanted = {"surveyors": "2", "open_piles": True, "two_tile_city": 2, "leave_out": []}
    assert view.options == wanted
    created = (await room.client.records(view.game, view.match_id))[0].events[0]
    assert created["clock"] == {"seconds": 600, "increment": 5}


@pytest.mark.parametrize(
    "words", ["expansions=river,abbot", "expansions = abbot, river", "with River and abbot"]
)
async def test_a_list_option_is_typed_with_commas_or_as_bare_words(room, words):
    await room.say("ann", f"!new carcassonne {words}")
    assert (await room.view()).options["expansions"] == ["river", "abbot"]


async def test_a_match_against_a_bot_is_announced_once_it_has_started(room, monkeypatch):
    monkeypatch.setattr(announcer, "LINGER_SECONDS", 60)
    (told, menu) = await room.say("ann", "!play stroll vs bot")
    assert "The match starts: Ann and bot:random." in told.text and "stride 1" in menu.buttons


async def test_the_board_turn_and_history_are_there_for_onlookers(room):
    view = await room.begin()
    move = (await room.legal("ann"))[0]
    assert "Ann" in (told := await room.hear("ann", f"!move {move}")) and "Bob to move" in told
    assert await room.hear("eve", "!turn") == f"Lost Cities #{view.match_id}: Bob to move."
    assert "43 in the deck" in await room.hear("eve", "!board")
    assert (await room.hear("eve", "!history 1")).endswith("Ann draws from the deck.")
    assert "Ann, Bob (to move)" in await room.hear("bob", "!matches")


async def test_a_hand_and_a_refusal_that_names_a_card_go_only_to_their_owner(room):
    view = await room.begin()
    (hand,) = await room.say("ann", "!hand")
    assert (hand.to, hand.public) == ("ann", False) and " ".join(view.hand) in hand.text
    lacking = next(f"R{n}" for n in range(2, 11) if f"R{n}" not in view.hand)
    (refusal,) = await room.say("ann", f"!play {lacking} draw deck")
    assert refusal.to == "ann" and f"red {lacking[1:]}" in refusal.text.lower()


async def test_a_player_out_of_reach_is_told_so_in_public_and_shown_nothing(room):
    room.closed_to.add("ann")
    await room.begin()
    assert room.last("#main").text == "I cannot write to Ann in private."
    for command in ("!hand", "!moves", "!play", "!play p2 draw deck"):
        assert await room.hear("ann", command) == "I cannot write to Ann in private."
    room.closed_to.clear()
    assert "Which card?" in await room.hear("ann", "!start", channel=None)


async def test_players_hear_all_in_private_when_the_channel_is_closed_to_the_bot(room):
    room.closed_to.add("#main")
    await room.begin("stroll")
    await room.say("ann", "!resign yes")
    assert all("Bob wins by resignation" in room.last(user).text for user in ("ann", "bob"))


async def test_a_player_in_several_matches_is_asked_which_only_when_it_is_not_plain(room):
    cards = await room.begin("lost_cities", "#a")
    one, two = await room.begin("stroll", "#b"), await room.begin("stroll", "#c")

    async def scores():
        return [(await room.client.public_view("stroll", v.match_id)).scores for v in (one, two)]

    assert "Which match?" in await room.hear("ann", "stride 1", channel=None)
    (question,) = await room.say("ann", "board", channel=None)
    assert cards.match_id in (await room.press("ann", question, [*question.buttons][-1]))[0].text
    await room.say("ann", "!stride 1", channel="#b")
    assert await room.hear("ann", "!stride 2", channel="#b") == "It is Bob's turn."
    await room.say("ann", "stride 3", channel=None)
    assert await scores() == [[1, 0], [3, 0]]
    await room.say("bob", f"stride 2 #{two.match_id[:5]}", channel=None)
    assert await scores() == [[1, 0], [3, 2]]
    assert "Which match?" in await room.hear("ann", "resign yes", channel=None)


async def test_resigning_asks_first_and_a_rematch_swaps_the_seats(room):
    await room.begin("lost_cities rounds=2 clock=2d/move")
    (question,) = await room.say("ann", "!resign")
    assert (await room.view()).status == "playing"
    await room.press("ann", question, "Yes, resign")
    ending = room.last("#main")
    assert "Bob wins by resignation" in ending.text
    assert "Only those who played" in (await room.press("eve", ending, "Rematch"))[0].text
    await room.deliver(*(room.message(u, button=ending.buttons["Rematch"]) for u in ("ann", "bob")))
    view = await room.view()
    assert len(await room.matches()) == 2
    assert (view.to_move, view.options["rounds"]) == (room.player("bob"), 2)
    assert "Bob to move (2d on the clock)" in room.last("#main").text


async def test_a_guest_leaves_a_lobby_and_its_host_closes_it(room):
    await room.begin("thebes 3")
    assert "Bob leaves." in await room.hear("bob", "!leave")
    assert "called off" in await room.hear("ann", "!leave")


async def test_someone_who_joins_from_elsewhere_hears_the_end_in_private(room):
    await room.say("ann", "!new stroll")
    await room.say("bob", f"join {(await room.view()).match_id}", channel=None)
    await room.say("ann", "!resign yes")
    assert "Bob wins by resignation" in room.last("bob").text


async def test_a_menu_has_pages_and_a_way_back(room):
    await room.begin("stroll")
    menu = room.last("ann")
    for _ in range(5):
        (menu,) = await room.press("ann", menu, "More")
    assert "page 6 of 6" in menu.text and "stride 60" in menu.buttons and "More" not in menu.buttons
    assert "stride 50" in (await room.press("ann", menu, "Previous"))[0].buttons
    await room.begin("lost_cities", "#cards")
    first = room.last("ann")
    (second,) = await room.press("ann", first, next(iter(first.buttons)))
    assert (await room.press("ann", second, "Back"))[0].buttons == first.buttons


async def test_one_person_cannot_open_matches_without_end(room, monkeypatch):
    monkeypatch.setattr(seating, "MOST_OPEN", 2)
    answers = [await room.hear("ann", "!new stroll") for _ in range(3)]
    assert "the limit is 2" in answers[-1] and len(await room.matches()) == 2


@pytest.mark.parametrize("user", ["bot:sensible", "discord:1", "operator"])
async def test_nobody_speaks_as_a_bot_another_platform_or_the_operator(room, user):
    await room.begin("stroll", second=user)
    for command in ("!abort", "!forfeit ann", "!pause", '!move {"type": "abort"}'):
        await room.say(user, command)
    view = await room.view()
    records = await room.client.records(view.game, view.match_id)
    assert [each.player for each in records] == [*map(room.player, ("ann", "ann", user))]


@pytest.mark.parametrize("name", ["bot", "", "a:b", "Discord"])
async def test_a_platform_cannot_take_the_bots_prefix_or_an_odd_one(room, name):
    adapter = type(room)(room.client)
    adapter.name = name
    with pytest.raises(Unreadable, match="A chat's name"):
        Chat(room.client, adapter)


@pytest.mark.parametrize("level", ["random", "sensible", "expert"])
async def test_the_buttons_offer_each_level_of_bot(room, level):
    (games,) = await room.say("ann", "new", channel=None)
    (levels,) = await room.press("ann", games, "Lost Cities against a bot")
    assert list(levels.buttons) == ["Random", "Sensible", "Expert"]
    assert not await room.matches()
    await room.press("ann", levels, level.title())
    assert (await room.view()).players[1] == f"bot:{level}"


async def test_a_bot_with_two_names_is_offered_once(room):
    (games,) = await room.say("ann", "new", channel=None)
    (levels,) = await room.press("ann", games, "Carcassonne against a bot")
    assert "Sensible" in levels.buttons and "Greedy" not in levels.buttons
