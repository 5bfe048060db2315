from msgspec.structs import replace

from tests.services.thebes.position import BareGame, alone, each, only
from turnlog_thebes import Exhibit, Take
from turnlog_thebes import messages as m


def test_t15_a_card_is_taken_in_its_city_for_its_weeks():
    position = alone("paris").show("car book_crete_3_moscow car car")
    position.play("take 2")
    player = position.seen.players[0]
    assert (player.place, player.time, player.books["crete"]) == ("moscow", 1 + 3 + 4, 3)
    assert player.cards == ["book_crete_3_moscow"]


def test_t15_a_card_works_only_from_the_next_turn():
    position = alone("london").show("car_moscow")
    assert only(m.Travelled, position.play("take 1")).weeks == 3
    assert position.seen.players[0].travel["london"] == 2


def test_t15_a_slot_that_is_empty_or_not_there_is_refused():
    position = alone().show("car")
    assert position.refusal("take 2").message == "Display slot 2 is empty."
    for slot in (-1, 0, 5):
        assert position.refusal(Take(slot)).message == "The display has slots 1 to 4."


def test_t16_an_exchange_replaces_the_display_and_leaves_the_exhibitions():
    position = alone()
    position.table.exhibitions = ["small_paris", None, None]
    old, new = list(position.table.display), position.piles.draw_pile[:-5:-1]
    position.play("exchange")
    assert (position.table.discards, position.table.display) == (old, new)
    assert position.table.exhibitions == ["small_paris", None, None]


def test_e8_t16_each_further_exchange_costs_a_week_more():
    position = BareGame().times(10, 13)
    assert [only(m.TimePassed, position.play("exchange")).week for _ in "123"] == [11, 13, 16]


def test_t16_a_players_own_other_actions_do_not_reset_the_price():
    position = alone()
    position.play("exchange")
    position.play("take 1")
    assert position.seen.exchange_weeks == 2
    assert only(m.DisplayExchanged, position.play("exchange")).weeks == 2


def test_t16_another_players_turn_resets_the_price():
    for rival_move in ("take 1", "exchange"):
        position = BareGame().times(10, 12)
        position.play("exchange")
        position.play("exchange")
        assert (position.table.to_move, position.seen.exchange_weeks) == (1, 1)
        while position.table.to_move == 1:
            position.play(rival_move)
        assert position.seen.exchange_weeks == 1


def test_t16_a_rival_who_has_to_stop_has_had_a_turn():
    position = BareGame().times(152, 154).stack("general_2 " * 8)
    position.players[1].place = "egypt"
    position.play("exchange")
    assert position.seen.exchange_weeks == 2
    assert only(m.Stopped, position.play("exchange")).seat == 1
    assert position.seen.exchange_weeks == 1


def test_t17_drawing_goes_on_past_exhibitions_until_the_display_has_four():
    position = alone().show("car congress car car").stack("small_paris small_london shovel car")
    position.play("take 2")
    assert position.table.display == ["car_rome", "shovel_london", "car_rome", "car_rome"]
    assert position.table.exhibitions == ["small_london", "small_paris", None]
    assert position.seen.draw_pile == 1


def test_t17_the_display_stays_short_when_no_researcher_card_is_left_to_draw():
    position = alone().stack("small_paris", discards="small_london", reserve="large_paris")
    position.show("car car congress car")
    events = position.play("take 3")
    assert [card is None for card in position.seen.display] == [False, False, True, False]
    assert not each(m.ExhibitionAnnounced | m.PileReshuffled, events)
    assert position.moves == ["take 1", "take 2", "take 4", "exchange"]


def test_t17_a_short_display_is_topped_up_with_a_card_spent_later():
    position = alone("crete", "book_crete_3 rumor_crete").show("car").stack("", reserve="")
    position.play("dig crete 3 with rumor")
    assert position.table.display == ["car_rome", "rumor_crete_paris", None, None]


def test_t17_even_an_empty_display_may_be_exchanged():
    position = alone().show("").stack("", reserve="")
    assert position.moves == ["exchange"]
    assert position.play("exchange")[0] == m.DisplayExchanged(seat=0, cards=(), weeks=1)


def test_e10_t18_a_push_stops_at_a_gap_and_a_card_pushed_out_of_c_is_discarded():
    v, w, x, z = "small_vienna", "small_moscow", "small_paris", "small_berlin"
    position = alone().stack(f"{w} car {v} car")
    position.table.exhibitions = [x, None, z]
    assert only(m.ExhibitionAnnounced, position.play("take 1")).pushed_out is None
    assert position.table.exhibitions == [w, x, z]
    assert only(m.ExhibitionAnnounced, position.play("take 1")).pushed_out == z
    assert (position.table.exhibitions, position.table.discards) == ([v, w, x], [z])


def test_t18_a_new_exhibition_pushes_nothing_when_slot_a_is_empty():
    position = alone().stack("small_vienna car")
    position.table.exhibitions = [None, "small_paris", "small_berlin"]
    position.play("take 1")
    assert position.table.exhibitions == ["small_vienna", "small_paris", "small_berlin"]


def test_t19_the_reserve_is_shuffled_with_the_discards_only_when_a_card_must_be_drawn():
    position = alone().stack("car", discards="shovel small_paris")
    reserve = position.piles.deal.reserve
    assert not each(m.PileReshuffled, position.play("take 1"))
    assert (position.seen.draw_pile, position.seen.reserve) == (0, 32)
    events = position.play("take 1")
    assert only(m.PileReshuffled, events) == m.PileReshuffled(cards=34, with_reserve=True)
    drawn = [event.card for event in each(m.CardRevealed | m.ExhibitionAnnounced, events)]
    pile = drawn + position.piles.draw_pile
    assert sorted(pile) == sorted([*reserve, "shovel_london", "small_paris"])
    assert (position.seen.reserve, position.seen.discards) == (0, [])


def test_t19_later_the_discards_alone_are_shuffled_with_those_of_the_same_turn():
    position = alone().show("car shovel congress zeppelin").stack("", reserve="assistant")
    assert only(m.PileReshuffled, position.play("take 1")).with_reserve
    shown = sorted(position.table.display)
    events = position.play("exchange")
    assert only(m.PileReshuffled, events) == m.PileReshuffled(cards=4, with_reserve=False)
    assert sorted(position.table.display) == shown


def exhibiting():
    position = alone("paris")
    position.table.exhibitions = ["large_london", "small_london", None]
    return position


def test_e4_t28_an_exhibition_scores_and_the_artifacts_are_kept():
    position = exhibiting().found("greece", 5).found("egypt", 1, 3)
    assert [move for move in position.legal() if isinstance(move, Exhibit)] == [Exhibit("b")]
    events = position.play("exhibit london")
    assert events[1] == m.ExhibitionHeld(0, "small_london", "b", weeks=3, points=4)
    player = position.seen.players[0]
    assert (player.time, player.score.exhibitions, player.score.artifacts) == (1 + 1 + 3, 4, 9)


def test_t28_artifacts_serve_again_and_nothing_replaces_the_exhibition():
    position = exhibiting().found("greece", 1, 1).found("egypt", 1, 1, 1).found("crete", 1)
    position.play("exhibit b")
    position.play("exhibit a")
    assert (position.seen.exhibitions, position.seen.draw_pile) == ([None] * 3, 59)
    assert position.seen.players[0].score.exhibitions == 9


def test_t28_the_refusal_names_the_missing_artifacts_and_knowledge_tokens_are_none():
    position = exhibiting().found("egypt", 6, book="mesopotamia", general=True).found("crete", 1)
    assert position.refusal("exhibit a").message == (
        "You lack artifacts for the large London exhibition: 2 from Greece and 2 from Egypt."
    )
    assert position.refusal("exhibit c").message == "Exhibition slot c is empty."


def test_t28_the_bonus_artifact_counts_for_an_exhibition():
    position = exhibiting().found("egypt", 1, 3).give("book_greece_1")
    position.table.bags["greece"] = replace(position.table.bags["greece"], artifacts=())
    position.play("dig greece 8")
    assert position.players[0].artifacts["greece"] == [1]
    assert Exhibit("b") in position.legal()
