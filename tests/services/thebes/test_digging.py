import pytest
from msgspec.structs import replace

from tests.services.thebes.position import BareGame, alone, each, only
from turnlog_thebes import Dig
from turnlog_thebes import messages as m
from turnlog_thebes.bags import Tokens
from turnlog_thebes.view_types import TurnView


def dig(cards, move, **settings):
    """The knowledge and the number of tokens."""
    event = only(m.SiteExcavated, alone("crete", cards, **settings).play(move))
    return event.knowledge, event.found.count


def test_t20_a_dig_needs_a_book_and_no_other_knowledge_will_do():
    position = alone("crete", "rumor_crete assistant assistant general_2 book_egypt_3")
    assert {move.site for move in position.legal() if isinstance(move, Dig)} == {"egypt"}
    assert "no book about Crete" in position.refusal("dig crete 12 with rumor").message
    assert position.seen.players[0].knowledge["crete"] == 0


def test_t20_a_book_token_is_enough_to_dig():
    assert "dig crete 8" in alone().found("greece", book="crete").moves


@pytest.mark.parametrize("weeks", [-1, 0, 13])
def test_t20_a_dig_lasts_from_one_to_twelve_weeks(weeks):
    refusal = alone("crete", "book_crete_3").refusal(f"dig crete {weeks}")
    assert refusal.message == "A dig lasts from 1 to 12 weeks."


def test_t21_a_dig_uses_up_that_sites_permission():
    position = alone("crete", "book_crete_3")
    position.play("dig crete 3")
    assert position.players[0].permissions == ("greece", "egypt", "palestine", "mesopotamia")
    assert "no permission for Crete" in position.refusal("dig crete 3").message


def test_t21_special_permissions_are_spent_only_when_needed_and_two_allow_a_third_dig():
    position = alone("crete", "book_crete_3 special_permission_london special_permission_moscow")
    assert "is valid" in position.refusal("dig crete 3 with special permission").message
    assert not each(m.CardSpent, position.play("dig crete 3"))
    assert [way.special_permission for way in position.seen.digs] == [True]
    for move, left in (("dig crete 3", 1), ("dig crete 3 with special permission", 0)):
        assert only(m.CardSpent, position.play(move)).card.startswith("special_permission")
        assert position.seen.players[0].special_permissions == left
        assert "crete" not in position.players[0].permissions
    assert "no permission" in position.refusal("dig crete 3").message


def test_t22_a_rumor_adds_two_if_the_player_chooses_to_discard_it():
    kept, spent = (alone("crete", "book_crete_3 rumor_egypt rumor_crete") for _ in range(2))
    assert only(m.SiteExcavated, kept.play("dig crete 4")).knowledge == 3
    assert kept.seen.players[0].rumors == ["egypt", "crete"]
    assert only(m.SiteExcavated, spent.play("dig crete 4 with rumor")).knowledge == 5
    assert (spent.players[0].rumors, spent.seen.discards) == (["egypt"], ["rumor_crete_paris"])


def test_t22_a_rumor_is_of_no_use_at_another_site():
    refusal = alone("crete", "book_crete_3 rumor_egypt").refusal("dig crete 4 with rumor")
    assert refusal.message == "You hold no rumor about Crete."


@pytest.mark.parametrize(("held", "bonus"), list(enumerate([0, 0, 1, 2, 2, 3, 4])))
def test_t23_t26_assistants_and_shovels_count_as_pairs_and_trios_and_are_kept(held, bonus):
    assert dig("book_crete_3 " + "assistant " * held, "dig crete 12")[0] == 3 + bonus
    position = alone("crete", "book_crete_3 " + "shovel " * held)
    assert only(m.SiteExcavated, position.play("dig crete 12")).found.count == 4 + bonus
    assert position.seen.players[0].shovels == held


@pytest.mark.parametrize(("helper", "result"), [("assistant", (4, 2)), ("shovel", (3, 2))])
def test_t23_t26_only_a_lone_assistant_or_shovel_can_be_discarded_for_one(helper, result):
    move = f"dig crete 4 with {helper}"
    position = alone("crete", f"book_crete_3 {helper}")
    event = only(m.SiteExcavated, position.play(move))
    assert (event.knowledge, event.found.count) == result
    assert position.players[0].cards == ["book_crete_3_moscow"]
    assert alone("crete", "book_crete_3").refusal(move).message == f"You hold no {helper}."
    pair = alone("crete", f"book_crete_3 {helper} {helper}")
    assert f"Only a lone {helper}" in pair.refusal(move).message


def test_t24_general_knowledge_counts_up_to_the_specific_and_the_total_up_to_twelve():
    assert dig("book_crete_3 general_2", "dig crete 9")[0] == 5
    assert dig("book_crete_1 general_2 general_2", "dig crete 9")[0] == 2
    assert dig("book_crete_1 general_2 general_2 rumor_crete", "dig crete 9 with rumor")[0] == 6
    assert dig("book_crete_3 " * 3 + "general_2 " * 3, "dig crete 9")[0] == 12


def test_t25_a_dig_for_which_the_wheel_gives_nothing_is_refused_even_with_shovels():
    assert alone("crete", "book_crete_1 shovel shovel").refusal("dig crete 7").message == (
        "With knowledge 1, the wheel gives no token for 7 weeks: "
        "a dig in Crete must last at least 8."
    )


def test_t26_shovels_take_the_total_past_ten():
    assert dig("book_crete_3 " * 4 + "shovel " * 6, "dig crete 12") == (12, 14)


def test_e3_t27_knowledge_eight_and_four_weeks_draw_five_tokens_and_the_debris_goes_back():
    position = alone("crete", "book_crete_2 assistant assistant general_2 general_2", seed=225)
    position.found("greece", book="crete", general=True).table.bags["crete"] = before = replace(
        position.table.bags["crete"], bonus=0
    )
    event = only(m.SiteExcavated, position.play("dig crete 4"))
    assert (event.knowledge, event.found) == (8, Tokens((2, 3, 3), None, False, 2, 0))
    assert position.seen.players[0].artifacts["crete"] == [2, 3, 3]
    after = position.seen.bags["crete"]
    assert (after.artifacts, after.debris) == ((1, 1, 2, 3, 3, 4, 4, 4, 5), 16)
    assert after.count == before.count - 3


def test_e9_a_rumor_and_a_lone_assistant_make_a_dig_possible():
    cards = "book_egypt_1 rumor_egypt assistant general_1 general_2 shovel shovel shovel"
    assert dig(cards, "dig egypt 3 with rumor and assistant") == (7, 6)
    assert "With knowledge 2" in alone("egypt", cards).refusal("dig egypt 3").message


def test_t27_knowledge_that_is_dug_up_is_kept_and_counts_from_the_next_dig():
    position = alone("crete", "book_crete_3", seed=837)
    event = only(m.SiteExcavated, position.play("dig crete 6"))
    assert (event.knowledge, event.found) == (3, Tokens((), "greece", True, 0, 1))
    player = position.seen.players[0]
    assert (player.knowledge["crete"], player.knowledge["greece"]) == (4, 2)
    assert (position.seen.bags["crete"].book, position.seen.bags["crete"].general) == (None, False)


def test_t27_only_the_first_to_dig_at_a_site_takes_its_bonus_whatever_they_draw():
    position = BareGame().give("book_crete_3").give("book_crete_3", seat=1)
    position.table.bags["crete"] = Tokens((), None, False, 16, 1)
    position.play("dig crete 3")
    position.play("dig crete 3")
    assert [player.artifacts["crete"] for player in position.players] == [[1], []]
    assert (position.seen.bags["crete"].bonus, position.seen.bags["egypt"].bonus) == (0, 1)


def test_the_view_gives_each_way_to_dig_with_its_tokens_and_expected_points():
    seen = alone("rome", "book_crete_3 shovel book_egypt_1", time=150).seen
    plain, with_shovel = seen.digs  # Egypt is too far for the 8 weeks that one book needs.
    assert (plain.site, plain.knowledge, plain.tokens) == ("crete", 3, (0, 0, 1, 1, 1, 2))
    assert plain.expected_points == (0, 0, 2.17, 2.17, 2.17, 3.33)
    assert plain.blank_percent == (100, 100, 60, 60, 60, 35)
    assert (with_shovel.shovel, with_shovel.tokens) == (True, (0, 0, 2, 2, 2, 3))


def test_the_view_holds_the_last_turn():
    position = alone("london", "book_crete_3 zeppelin rumor_crete")
    found = only(m.SiteExcavated, position.play("dig crete 4 with rumor by zeppelin")).found
    spent = ("zeppelin_rome", "rumor_crete_paris")
    assert position.seen.last_turn == TurnView(0, "dig", "london", "crete", 4, None, found, spent)
    position.show("car_rome").play("take 1")
    assert position.seen.last_turn == TurnView(0, "take", "crete", "rome", 2, "car_rome")
