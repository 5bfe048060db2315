from tests.services.thebes.position import BareGame, alone, each, only
from turnlog_thebes import Dig, Exchange, Stop
from turnlog_thebes import messages as m
from turnlog_thebes.places import SITES


def test_e1_t11_the_rearmost_moves_and_on_a_shared_week_the_latest_to_arrive():
    blue, red, yellow, green = 1, 0, 2, 3
    position = BareGame(4).times(7, 7, 9, 10)
    position.play("exchange")
    position.play("exchange")
    assert [player.week for player in position.seen.players] == [8, 8, 9, 10]
    assert position.seen.order == [blue, red, yellow, green]
    assert position.table.to_move == blue


def test_t11_a_player_who_stays_behind_moves_again():
    position = BareGame().times(1, 5).show("book_crete_1_berlin")
    position.play("take 1")
    assert position.table.to_move == 0


def test_t12_a_turn_is_the_journey_the_action_the_refill_and_then_the_marker():
    events = alone(time=51).show("congress_paris car car car").play("take 1")
    assert list(map(type, events)) == [
        *(m.Travelled, m.CardTaken, m.CardRevealed, m.TimePassed, m.PermissionsRenewed)
    ]


def test_t12_there_is_no_moving_or_waiting_without_an_action():
    position = BareGame()
    assert position.moves == ["take 1", "take 2", "take 3", "take 4", "exchange"]
    assert position.refusal("go paris").code == "malformed"


def test_e2_t13_london_to_warsaw_and_an_exchange_take_three_weeks():
    position = alone("london", time=4)
    position.play("exchange")
    assert (position.seen.players[0].place, position.seen.players[0].week) == ("warsaw", 7)


def journey(cards, move):
    travelled = only(m.Travelled, alone("london", f"book_egypt_3 {cards}").play(move))
    return travelled.weeks, travelled.by


def test_e7_t13_a_car_saves_a_week_on_three_segments_or_more_and_a_zeppelin_all():
    assert journey("", "dig egypt 3") == (4, "land")
    assert journey("car", "dig egypt 3") == (3, "car")
    assert journey("zeppelin", "dig egypt 3 by zeppelin") == (0, "zeppelin")
    assert journey("", "exchange") == journey("car", "exchange") == (2, "land")
    assert journey("car book_crete_3", "dig crete 3") == (2, "car")


def test_t13_a_second_car_adds_nothing_and_a_car_is_kept():
    position = alone("london", "book_egypt_3 car_rome car_moscow")
    assert only(m.Travelled, position.play("dig egypt 3")).weeks == 3
    assert position.seen.players[0].cars == 2


def test_t13_a_zeppelin_is_discarded_only_when_the_player_says_so():
    position = alone("london", "zeppelin_vienna zeppelin_rome").show("congress_london")
    position.play("exchange")
    assert position.seen.players[0].zeppelins == 2
    position.show("congress_london").play("take 1 by zeppelin")
    assert position.seen.players[0].cards == ["zeppelin_vienna", "congress_london"]
    assert position.seen.discards[-1] == "zeppelin_rome"


def test_t13_a_zeppelin_cannot_be_spent_without_owning_one_or_without_going_anywhere():
    assert alone("rome").refusal("exchange by zeppelin").message == "You hold no zeppelin."
    position = alone("warsaw", "zeppelin")
    assert Exchange(zeppelin=True) not in position.legal()
    assert "in Warsaw already" in position.refusal("exchange by zeppelin").message


def test_t13_pawns_do_not_block_each_other():
    position = BareGame().show("congress_berlin congress_berlin")
    position.play("take 1")
    position.play("take 2")
    assert [player.place for player in position.players] == ["berlin", "berlin"]


def test_e5_t14_with_five_weeks_left_a_dig_may_last_five_but_not_six():
    position = alone("greece", "book_greece_3", time=152)
    assert (position.seen.players[0].year, position.seen.players[0].week) == (1903, 48)
    assert [move.weeks for move in position.legal() if isinstance(move, Dig)] == [3, 4, 5]
    assert position.refusal("dig greece 6").message == (
        "Too few weeks are left: that takes 6, and you have 5."
    )
    position.play("dig greece 5")
    assert position.table.to_move is None


def test_t14_the_journey_counts_against_the_time_left():
    position = alone("london", "zeppelin", time=155)
    assert position.refusal("exchange").message == (
        "Too few weeks are left: that takes 3 (2 to reach Warsaw), and you have 2. "
        "It would fit by zeppelin."
    )


def test_e11_t29_a_dig_that_ends_in_the_new_year_leaves_all_five_permissions_valid():
    position = alone("rome", "book_crete_3", time=102)
    position.players[0].permissions = ("crete",)
    assert only(m.PermissionsRenewed, position.play("dig crete 6")).year == 1903
    player = position.seen.players[0]
    assert (player.year, player.week, player.permissions) == (1903, 5, SITES)


def test_t29_a_journey_into_the_new_year_does_not_renew_a_permission_in_time_for_its_dig():
    position = alone("london", "book_crete_3", time=52)
    position.players[0].permissions = ()
    assert "no permission for Crete" in position.refusal("dig crete 6").message


def test_t29_permissions_return_on_leaving_week_52_not_on_reaching_it():
    position = alone(time=51)
    position.players[0].permissions = position.players[1].permissions = ()
    position.play("exchange")
    assert (position.seen.year, position.players[0].permissions) == (1901, ())
    position.play("exchange")
    assert (position.seen.year, position.players[0].permissions) == (1902, SITES)
    assert position.players[1].permissions == ()


def test_t29_leaving_the_start_space_is_no_new_year():
    assert not each(m.PermissionsRenewed, BareGame().play("exchange"))


def test_t30_a_player_at_the_end_takes_no_more_turns_and_the_game_ends_when_all_are_there():
    position = BareGame().times(156, 156)
    assert not each(m.PointsCounted, position.play("exchange"))
    assert position.seen.order == [1]
    assert isinstance(position.play("exchange")[-1], m.PointsCounted)
    assert position.table.to_move is None


def stranded(cards=""):
    """Seat 1 is in Egypt with three weeks left, and seat 0 is about to pass it."""
    position = BareGame().times(153, 154).give(cards, seat=1)
    position.players[1].place = "egypt"
    position.show("congress_vienna general_2 general_2 general_2").stack("general_2")
    return position, position.play("take 1")


def test_t30_a_player_with_no_legal_action_goes_straight_to_the_end():
    position, events = stranded()
    assert each(m.Stopped, events) == [m.Stopped(1, 3, forced=True), m.Stopped(0, 1, forced=True)]
    assert ([player.time for player in position.players], position.seen.order) == ([157, 157], [])
    assert position.seen.last_turn.action == "take"


def test_t30_an_action_that_only_a_car_or_a_zeppelin_reaches_must_still_be_taken():
    assert stranded("car")[0].moves == ["exchange"]
    assert stranded("zeppelin")[0].moves == ["exchange by zeppelin"]


def test_t30_a_player_who_can_act_may_not_stop():
    position = alone(time=156)
    assert Stop() not in position.legal()
    assert "without the option may_stop" in position.refusal("stop").message


def test_t30_an_option_lets_a_player_stop_by_choice_in_the_last_year():
    early = alone(time=104, may_stop=True)
    assert Stop() not in early.legal()
    assert "only in the last year" in early.refusal("stop").message
    position = BareGame(may_stop=True).times(105, 110)
    assert Stop() in position.legal()
    assert position.play("stop") == [m.Stopped(seat=0, weeks=52, forced=False)]
    assert (position.seen.order, position.seen.last_turn.action) == ([1], "stop")


def test_a_retired_player_is_skipped_and_their_books_still_count_against_the_others():
    position = BareGame(3).give("book_crete_3").give("book_crete_1", seat=1)
    position.retire(0)
    assert (position.seen.order, position.table.scores) == ([1, 2], [5, 0, 0])
    assert {seat for seat, _, _ in position.random_turns(0)} == {1, 2}
    assert (position.seen.players[0].retired, position.players[0].time) == (True, 16)


def test_the_game_ends_when_the_last_player_who_can_act_retires():
    position = BareGame(3).times(100, 156, 157)
    position.players[1].place = "egypt"
    assert list(map(type, position.retire(0))) == [m.MarkerWithdrawn, m.Stopped, m.PointsCounted]
    assert position.table.to_move is None
