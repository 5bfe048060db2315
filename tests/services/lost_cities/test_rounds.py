from tests.services.lost_cities.support import Match, dealt, deck


def test_a_round_ends_with_the_last_card_and_cards_in_hand_count_for_nothing():
    match = dealt(ann="R9", rounds=1)
    match.turns("play R9 draw deck")
    match.pass_turns(42)
    assert (match.view().status, match.table.draw_pile) == ("playing", 1)
    _, _, ended, _ = match.pass_turns(1)
    nothing = {"yellow": 0, "blue": 0, "white": 0, "green": 0, "red": 0}
    assert ended == {
        "type": "round_ended",
        "round": 1,
        "reason": "last_card",
        "expedition_scores": [nothing | {"red": -11}, nothing],
        "scores": [-11, 0],
        "totals": [-11, 0],
    }
    assert (match.view().winners, match.view().to_move) == (["bob"], None)


def test_each_draw_from_a_discard_pile_makes_the_round_a_turn_longer():
    match = dealt(ann="R9", bob="G2", rounds=1)
    match.turns("discard R9 draw deck", "discard G2 draw red")
    match.pass_turns(43)
    assert (match.view().status, match.table.turns_played) == ("finished", 45)


def test_the_scores_count_finished_rounds_and_the_table_shows_the_one_in_play():
    match = dealt(ann="RI G9", bob="B7", turn_limit=4)
    match.turns("play RI draw deck", "play B7 draw deck", "play G9 draw deck")
    assert (match.view().scores, match.table.round_scores) == ([0, 0], [-51, -13])
    match.pass_turns(1)
    assert (match.view().scores, match.table.round_scores) == ([-51, -13], [0, 0])
    assert match.table.past_rounds[0].expedition_scores[0]["red"] == -40
    assert not any(match.table.expeditions[0].values())
    assert not any(match.table.discards.values())


def test_the_leader_on_totals_starts_and_wins_whoever_won_more_rounds():
    match = dealt(ann="RI R9", bob="B8", turn_limit=2)
    match.turns("play RI draw deck", "play B8 draw deck")
    assert (match.view().scores, match.view().to_move) == ([-40, -12], "bob")
    assert "B8" in match.view("bob").hand, "the second hand is seat 1's, whoever starts"
    match.turns("play B8 draw deck", "play R9 draw deck")
    assert (match.view().scores, match.view().to_move) == ([-51, -24], "bob")
    match.turns("play B8 draw deck", "play R9 draw deck")
    assert (match.view().scores, match.view().winners) == ([-62, -36], ["bob"])


def test_when_level_the_player_who_did_not_move_last_starts():
    for limit, starter in [(1, "bob"), (2, "ann")]:
        match = dealt(turn_limit=limit)
        match.pass_turns(limit)
        assert (match.table.round, match.view().to_move) == (2, starter)


def test_equal_totals_are_a_draw():
    match = dealt(ann="R9", bob="B9", rounds=1, turn_limit=2)
    match.turns("play R9 draw deck", "play B9 draw deck")
    assert (match.view().winners, match.view().ranks) == (["ann", "bob"], [1, 1])


def test_each_round_has_its_own_deck():
    match = Match([deck(ann="R9"), deck(ann="G3")], rounds=2, turn_limit=1)
    match.pass_turns(1)
    assert match.view("ann").hand[-1] == "G3"


def stall(match, turns):
    """Ann and Bob each keep swapping two cards through two piles of their own."""
    match.turns("discard R2 draw deck", "discard B2 draw deck")
    loop = ["discard G2 draw red", "discard W2 draw blue"]
    loop += ["discard R2 draw green", "discard B2 draw white"]
    return match.turns(*(loop * turns)[: turns - 2])


def test_by_default_a_round_has_no_limit():
    match = dealt(ann="R2 G2", bob="B2 W2")
    stall(match, 400)
    assert (match.table.round, match.table.turns_played, match.table.draw_pile) == (1, 400, 42)


def test_a_turn_limit_ends_the_round_once_that_turn_is_complete():
    match = dealt(ann="R2 G2", bob="B2 W2", turn_limit=30)
    _, taken, ended, started = stall(match, 30)
    assert (taken["type"], ended["reason"], started["round"]) == ("card_taken", "turn_limit", 2)


def test_a_limit_reached_with_the_last_card_ends_the_round_once():
    events = dealt(turn_limit=44).pass_turns(44)
    assert [event.get("reason") for event in events[2:]] == ["last_card", None]
