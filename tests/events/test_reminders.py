import pytest

from turnlog import LocalReferee
from turnlog.bus import read_record
from turnlog.reminders import next_reminder

MINUTE, HOUR = 60_000, 3_600_000


class Played:
    """A match on a clock of the test's own, and a reader of it."""

    def __init__(self, players="abc", **fields):
        self.time = 0
        self.referee = LocalReferee("thebes", seed=1, now=lambda: self.time)
        self.send(0, "create", players=list(players), **fields)

    def send(self, at, type, player=None, **fields):
        self.time = at
        self.referee.send("m", {"type": type, **fields}, player=player).unwrap()

    def outage(self, start, end):
        self.send(end, "outage", spans=[[start, end]])

    async def records(self, game, match_id, after, limit):
        return [read_record(raw) for raw in self.referee.export("m").records[after : after + limit]]

    async def reminder(self):
        return await next_reminder(self, self.referee.view("m"))

    @property
    def mover(self):
        return self.referee.view("m").to_move


@pytest.mark.parametrize(
    ("clock", "ahead"),
    [
        (None, None),
        ({"seconds": 599}, None),
        ({"seconds": 600}, 150_000),
        ({"move_seconds": 86400}, 6 * HOUR),
        ({"move_seconds": 7 * 86400}, 12 * HOUR),
    ],
)
async def test_a_long_turn_has_a_reminder_in_its_last_quarter(clock, ahead):
    reminder = await Played(clock=clock).reminder()
    assert (reminder and reminder.deadline - reminder.due_at) == ahead


async def test_only_a_move_begins_another_turn():
    match = Played(clock={"move_seconds": 4 * 3600})
    first = await match.reminder()
    assert first == ([match.mover], 1, 3 * HOUR, 4 * HOUR)
    for hour in range(10):
        match.send(hour * HOUR, "pause")
        assert await match.reminder() is None
        match.send((hour + 1) * HOUR, "resume")
    match.send(11 * HOUR, "resign", next(each for each in "abc" if each != match.mover))
    assert await match.reminder() == first._replace(due_at=13 * HOUR, deadline=14 * HOUR)
    match.outage(11 * HOUR, 12 * HOUR)
    later = await match.reminder()
    assert (later.version, later.deadline) == (1, 15 * HOUR)
    match.send(13 * HOUR, "say", match.mover, text="take 1")
    assert await match.reminder() == ([match.mover], 24, 16 * HOUR, 17 * HOUR)


async def test_a_check_in_has_the_referees_deadline_through_pauses_and_outages():
    match = Played(check_in=240)
    match.send(1, "join", "b")
    assert await match.reminder() == (["a", "c"], 1, 3 * MINUTE, 4 * MINUTE)
    match.send(MINUTE, "pause")
    assert await match.reminder() is None
    match.send(10 * MINUTE, "resume")
    match.outage(10 * MINUTE, 11 * MINUTE)
    assert await match.reminder() == (["a", "c"], 1, 13 * MINUTE, 14 * MINUTE)
    match.time = 14 * MINUTE - 1
    assert match.referee.send("m", {"type": "timeout"}).error.code == "not_due"
    match.send(14 * MINUTE, "timeout")
    assert await match.reminder() is None


async def test_an_open_lobby_reminds_nobody():
    assert await Played("a", seats=2, clock={"seconds": 9000}).reminder() is None
