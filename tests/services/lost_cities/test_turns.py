import pytest

from tests.services.lost_cities.support import dealt


def after_red(*played):
    """Ann has played these red cards, and holds the rest of I, I, I, 2, 3, 4, 5 and 10."""
    match = dealt(ann="RI RI RI R2 R3 R4 R5 R10")
    for card in played:
        match.turns(f"play {card} draw deck")
        match.pass_turns(1)
    return match


def test_a_turn_puts_one_card_down_draws_one_and_passes_to_the_other_player():
    match = dealt(ann="R5", draws="G9")
    assert match.turns("play R5 draw deck") == [
        {"type": "card_played", "seat": 0, "card": "R5"},
        {"type": "card_drawn", "seat": 0},
    ]
    view = match.view("ann")
    assert (len(view.hand), view.hand[-1], view.to_move) == (8, "G9", "bob")
    assert (view.table.expeditions[0]["red"], view.table.draw_pile) == (["R5"], 43)
    assert match.refusal("play G9 draw deck", "ann").code == "not_your_turn"


@pytest.mark.parametrize("field", ["action", "card", "draw"])
def test_no_part_of_a_turn_may_be_left_out(field):
    turn = {"type": "turn", "action": "play", "card": "R5", "draw": "deck"}
    del turn[field]
    assert field in dealt(ann="R5").refusal(turn).message


@pytest.mark.parametrize("card", ["R9", "G9", "B2"])
def test_a_card_not_held_gets_one_refusal_wherever_it_is(card):
    error = dealt(bob="R9", draws="G9").refusal(f"discard {card} draw deck")
    assert (error.code, error.message[:11]) == ("illegal_move", "You hold no")


@pytest.mark.parametrize("card", ["r5", "R11", "", "R5\n", "x" * 9000])
def test_what_is_no_card_is_malformed(card):
    error = dealt(ann="R5").refusal(
        {"type": "turn", "action": "play", "card": card, "draw": "deck"}
    )
    assert (error.code, "is not a card" in error.message) == ("malformed", True)
    assert len(error.message) < 200


@pytest.mark.parametrize(
    ("played", "playable"),
    [
        ("", "RI R2 R3 R4 R5 R10"),
        ("RI RI", "RI R2 R3 R4 R5 R10"),
        ("RI RI RI", "R2 R3 R4 R5 R10"),
        ("RI R4", "R5 R10"),
        ("R2", "R3 R4 R5 R10"),
        ("R10", ""),
    ],
)
def test_numbers_must_rise_and_investments_come_first(played, playable):
    legal = after_red(*played.split()).legal()
    plays = [move.split()[1] for move in legal if move[:6] == "play R" and move.endswith("deck")]
    assert plays == playable.split()


def test_a_card_too_low_is_refused_with_the_reason_but_may_be_discarded():
    match = after_red("R5")
    assert match.refusal("play R3 draw deck").message == (
        "Red 3 cannot follow red 5: an expedition only goes up."
    )
    assert "investments go before any number" in match.refusal("play RI draw deck").message
    match.turns("discard R3 draw deck")
    assert match.table.discards["red"] == ["R3"]


def test_the_opponents_expedition_makes_no_difference():
    match = dealt(ann="R9", bob="RI")
    match.turns("play R9 draw deck", "play RI draw deck")
    assert [mine["red"] for mine in match.table.expeditions] == [["R9"], ["RI"]]


def test_the_pile_just_discarded_to_cannot_be_drawn_from():
    match = dealt(ann="B9", bob="B3")
    assert "in the turn you discard" in match.refusal("discard B9 draw blue").message
    match.turns("discard B9 draw deck")
    assert "in the turn you discard" in match.refusal("discard B3 draw blue").message
    assert "discard B3 draw blue" not in match.legal()


def test_after_playing_a_colour_its_pile_may_be_drawn_from_in_plain_sight():
    match = dealt(ann="B9", bob="B3")
    events = match.turns("discard B9 draw deck", "play B3 draw blue")
    assert events[1] == {"type": "card_taken", "seat": 1, "card": "B9"}
    assert "B9" in match.view("bob").hand
    assert (match.table.discards["blue"], match.table.draw_pile) == ([], 43)
    assert (match.table.last_turn.draw, match.table.last_turn.taken) == ("blue", "B9")


def test_only_the_top_discard_is_taken_and_it_may_be_ones_own():
    match = dealt(ann="G4 R2", bob="G7 R3")
    match.turns("discard G4 draw deck", "discard G7 draw deck")
    assert match.table.discards["green"] == ["G4", "G7"]
    assert match.turns("discard R2 draw green")[1]["card"] == "G7"
    match.pass_turns(1)
    assert match.turns("discard YI draw green")[1]["card"] == "G4"


def test_an_empty_pile_cannot_be_drawn_from():
    assert (
        dealt(ann="R5").refusal("play R5 draw green").message == "The green discard pile is empty."
    )


def test_purple_is_a_colour_only_in_the_long_game():
    assert "without purple" in dealt(ann="R5").refusal("play R5 draw purple").message
    match = dealt(ann="P9", bob="P3", sixth_colour=True)
    match.turns("discard P9 draw deck", "play P3 draw purple")
    assert match.table.expedition_scores[1]["purple"] == -17


def test_the_legal_turns_are_counted_right():
    match = dealt(ann="RI RI R2 R5 G3 G4 B6 W7", bob="B2 G9", draws="R9")
    assert len(match.legal()) == 7 * 2
    match.turns("play R5 draw deck", "discard G9 draw deck")
    # Five cards can be played with either draw; of seven discards, two green ones have one draw.
    assert len(match.legal()) == 5 * 2 + 7 * 2 - 2
