from functools import partial

import pytest

from tests.events.support import Table, dealt
from turnlog import Budget, Refusal, asks_for, verify


def test_a_bot_gets_what_it_asks_for():
    seen = []

    @asks_for("history", "budget")
    def bot(view, legal, dice, history, budget, pick):
        seen.append((view.table.turns_played, len(history), budget.seconds))
        history.clear()
        return legal[pick]

    dealt().referee.play_out("m", {"ann": partial(bot, pick=0), "bob": "random"}, seconds=0.5)
    assert len(seen) > 20
    assert all((events, seconds) == (1 + 2 * turns, 0.5) for turns, events, seconds in seen)


def test_a_bot_that_does_not_ask_keeps_its_own_arguments():
    def bot(view, legal, dice, *, history="mine", budget=7):
        assert (history, budget) == ("mine", 7)
        return legal[0]

    assert dealt().referee.play_out("m", {"ann": bot, "bob": bot}).reason == "completed"


def test_a_bot_that_asks_can_still_be_called_with_three_arguments():
    bot = asks_for("history", "budget")(lambda *_, history, budget: (history, budget.left()))
    assert bot(None, [], None) == ((), float("inf"))
    assert Budget(0).left() == 0
    with pytest.raises(TypeError, match="history"):
        asks_for("hands")


@pytest.mark.parametrize("clock", [{"seconds": 10}, {"move_seconds": 1}])
def test_a_bot_that_spends_its_whole_budget_never_runs_out_of_time(clock):
    table = dealt(clock=clock)

    @asks_for("budget")
    def slow(view, legal, dice, budget):
        assert budget.seconds > 0
        table.now += int(1000 * budget.seconds)
        return legal[0]

    assert table.referee.play_out("m", {"ann": slow, "bob": slow}).reason == "completed"


@pytest.mark.parametrize(("players", "reason"), [("ab", "timeout"), ("abc", "completed")])
def test_a_bot_that_runs_out_of_time_loses(players, reason):
    table = Table("thebes").create(players=list(players), clock={"seconds": 10})

    def slow(view, legal, dice):
        table.now += 6000
        return legal[0]

    view = table.referee.play_out("m", dict.fromkeys(players, "random") | {"a": slow})
    assert (view.reason, view.retired, view.ranks[0]) == (reason, ["a"], len(players))
    assert verify(table.log(), [table.referee.public_key]).ok


@pytest.mark.parametrize(
    ("bots", "words"),
    [
        ({"ann": "random", "bbo": "random"}, "bbo is not playing in this match. ann, bob are."),
        ({"ann": "random", "bob": "clever"}, "no bot 'clever'. It has random, sensible"),
    ],
)
def test_an_unknown_name_is_refused_before_any_move(bots, words):
    table = dealt()
    with pytest.raises(Refusal, match=words):
        table.referee.play_out("m", bots)
    assert table.view().version == 1
