import pytest

from tests.services.thebes.position import BareGame
from turnlog import LocalReferee
from turnlog_thebes.messages import Exchange, Score, Stop


def test_e6_t31_artifacts_exhibitions_and_congresses_add_up():
    position = BareGame().give("congress " * 5)
    position.found("palestine", 1, 1, 7).found("mesopotamia", 4).found("egypt", 1, 2, 3, 3, 4)
    position.players[0].exhibitions += ["small_paris", "small_london", "large_london"]
    position.found("crete", 2, 5).found("greece", 1, 5)
    assert position.seen.players[0].score == Score(39, 13, 15, majorities=0, total=67)
    assert position.table.scores == [67, 0]


@pytest.mark.parametrize(("cards", "points"), list(enumerate([0, 1, 3, 6, 10, 15, 21, 28, 28, 28])))
def test_t32_congress_cards_score_more_and_more_up_to_seven(cards, points):
    assert BareGame().give("congress " * cards).table.scores == [points, 0]


@pytest.mark.parametrize(
    ("books", "points"), [((4, 4, 2), [3, 3, 0]), ((1, 0, 0), [5, 0, 0]), ((0, 0, 0), [0, 0, 0])]
)
def test_e12_t33_the_most_books_score_five_or_three_each_if_tied(books, points):
    position = BareGame(3)
    for seat, count in enumerate(books):
        position.give("book_greece_1 " * count, seat)
    assert position.table.scores == points


def test_t33_book_tokens_count_for_a_majority_and_other_knowledge_does_not():
    position = BareGame().give("rumor_greece assistant assistant assistant general_2 book_egypt_1")
    position.found("crete", book="greece", seat=1).give("book_crete_1", seat=1)
    assert position.table.scores == [5, 10]


def test_t34_the_highest_total_wins():
    referee = LocalReferee("thebes", seed=1)
    referee.send("m", {"type": "create", "players": ["a", "b", "c"]}).unwrap()
    view = referee.play_out("m", {"a": "random", "b": "sensible", "c": "random"})
    assert (view.winners, max(view.scores)) == (["b"], view.scores[1])


def test_t34_tied_players_share_the_win():
    def idle(view, legal, dice):
        return Stop() if Stop() in legal else Exchange()

    referee = LocalReferee("thebes", seed=1)
    create = {"type": "create", "players": ["a", "b"], "options": {"may_stop": True}}
    referee.send("m", create).unwrap()
    view = referee.play_out("m", {"a": idle, "b": idle})
    assert (view.scores, view.winners) == ([0, 0], ["a", "b"])
