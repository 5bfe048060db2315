"""One entrant's or table's command does the same work in a field of any size. Work is counted in
lines run and in Redis's calls, which a busy machine does not change."""

import asyncio
import sys

import pytest

from tests.services.tournaments.support import LEAGUE, Cup
from tests.support.stack import Stack
from tests.support.workers import serving
from turnlog import tournament_messages as messages
from turnlog.tournament_messages import TOURNAMENTS, Entry, Outcome, Settings, tournament_in
from turnlog_tournaments import HANDLER
from turnlog_tournaments.aggregate import RunningTournament
from turnlog_tournaments.domain.standings import standings

LAST = "t.cup.1.{}.1"
COMMANDS = {
    "sign_up": lambda last: (messages.SignUp(), "newcomer"),
    "enter": lambda last: (messages.Enter([Entry("newcomer")]), None),
    "withdraw": lambda last: (messages.Withdraw(), "p1"),
    "set_result": lambda last: (messages.SetResult(last, reason="why", ranks=[1, 2]), None),
    "replay": lambda last: (messages.Rematch(last, reason="why"), None),
    "report": lambda last: (messages.Report([Outcome(last, "", "", [1, 2], [1, 0])]), None),
    "pause": lambda last: (messages.Pause("why", last), None),
    "resume": lambda last: (messages.Resume("why", last), None),
}


def lines_run(size, command, format):
    cup, last = Cup(size, start=False, open=True, format=format or "swiss"), LAST.format(size // 2)
    if format:
        cup.send(messages.Start())
        cup.send(messages.Pair(1, [[n, n + 1] for n in range(1, size, 2)] * (format == "swiss")))
        others = [Outcome(table.match_id, "", "", [1, 2], [1, 0]) for table in cup.tables[:-1]]
        cup.send(messages.Report(others))
    return traced(cup, *COMMANDS[command](last))


def traced(cup, action, player=None):
    lines, before = [], sys.gettrace()

    def trace(frame, event, _):
        if "turnlog_tournaments" in frame.f_code.co_filename:
            lines.append(event)
            return trace
        return None

    sys.settrace(trace)
    try:
        cup.send(action, player, include=["legal"])
    finally:
        sys.settrace(before)
    return len(lines)


@pytest.mark.parametrize(
    ("command", "format"),
    [(command, None) for command in ("sign_up", "enter", "withdraw")]
    + [(command, "swiss") for command in COMMANDS]
    + [(command, "knockout") for command in ("set_result", "report")],
)
def test_a_command_runs_as_many_lines_in_a_large_field(command, format):
    assert 0 < lines_run(8, command, format) == lines_run(128, command, format)


@pytest.mark.parametrize(
    "settings", [{"format": "double_elimination"}, {"groups": 2, "cut": 2}, LEAGUE], ids=str
)
@pytest.mark.parametrize("best_of", [1, 3])
def test_so_does_a_tables_command_in_every_format(settings, best_of):
    def lines(size):
        cup = Cup(size, best_of=best_of, **settings)
        cup.pair()
        table = cup.tables[0]
        counts = [traced(cup, messages.AddTime(table.match_id, table.players[0], 5, "why"))]
        for command in ("pause", "report", "replay", "set_result"):
            counts.append(traced(cup, *COMMANDS[command](cup.tables[0].match_id)))
        return counts

    assert lines(8) == lines(16)


def test_a_lobby_keeps_its_standings_and_names_as_entrants_come_and_go():
    cup = Cup("ann bob", start=False, open=True)
    for action, player in (
        (messages.SignUp("Cy"), "c"),
        (messages.Withdraw(), "bob"),
        (messages.SignUp("BOB"), "b"),
        (messages.Enter([Entry("Di"), Entry("Ed")]), None),
    ):
        earlier = cup.send(action, player, include=["view"]).view
        now = cup.now
        assert now.standings == standings(now.settings, now.entrants, [], [])
    assert [row.name for row in tournament_in(earlier).standings] == [
        "ann",
        "Cy",
        "BOB",
        "Di",
        "Ed",
    ]
    assert cup.refusal(messages.SignUp(" cy"), "d").code == "name_taken"


@pytest.fixture
async def client(tmp_path):
    with Stack(tmp_path) as stack:
        async with serving(stack, HANDLER) as client:
            create = messages.Create(Settings("lost_cities", open=True))
            (await client.send(TOURNAMENTS, "cup", create)).unwrap()
            yield client


async def sign_up(client, *players):
    return await asyncio.gather(
        *(client.send(TOURNAMENTS, "cup", messages.SignUp(), player=each) for each in players)
    )


async def test_a_commit_makes_one_view_and_writes_only_the_lists_that_change(client, monkeypatch):
    made, view = [], RunningTournament.view
    monkeypatch.setattr(RunningTournament, "view", lambda *a: made.append(a) or view(*a))
    await sign_up(client, *(f"p{n}" for n in range(100)))
    assert len(made) < 10
    await client.bus.redis.config_resetstat()
    await sign_up(client, "last")
    (await client.send(TOURNAMENTS, "cup", messages.Withdraw(), player="p7")).unwrap()
    calls = await client.bus.redis.info("commandstats")
    assert calls["cmdstat_zadd"]["calls"] < 20 and calls["cmdstat_zrem"]["calls"] < 20
    assert len((await client.public_view(TOURNAMENTS, "cup")).players) == 100
    for player, lists in (("p6", 1), ("p7", 0), ("last", 1)):
        assert len((await client.matches(TOURNAMENTS, player=player)).matches) == lists


async def test_a_bug_later_in_the_batch_does_not_lose_the_view(client, monkeypatch):
    decide = RunningTournament.decide

    def buggy(self, player, action, at):
        assert player != "bug"
        return decide(self, player, action, at)

    monkeypatch.setattr(RunningTournament, "decide", buggy)
    ann, bug = await sign_up(client, "ann", "bug")
    assert ann.ok and bug.error.code == "internal"
    assert (await client.public_view(TOURNAMENTS, "cup")).players == ["ann"]


async def test_a_bug_in_the_view_does_not_stop_the_partition(client, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(RunningTournament, "view", lambda *_: 1 / 0)
        assert (await sign_up(client, "ann"))[0].ok
    assert "tournaments/cup keeps its earlier view" in caplog.text
    await sign_up(client, "bob")
    assert (await client.public_view(TOURNAMENTS, "cup")).players == ["ann", "bob"]
