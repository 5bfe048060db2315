import asyncio
import json
import random
import time
from collections import Counter

import msgspec
import pytest

from tests.services.tournaments.support import SHORT, Cup
from tests.support.stack import Stack, eventually
from turnlog import tournament_messages as messages
from turnlog.log import Signer
from turnlog.protocol import Join, Look
from turnlog.tournament_messages import TOURNAMENTS, Entry, Settings, tournament_in
from turnlog_cli import main
from turnlog_tournaments import Bundle, audit
from turnlog_tournaments.conductor.export import export

GAME = "lost_cities"
SERVICES = (("worker", TOURNAMENTS), ("worker", GAME), ("bots", GAME))
STORM = {9: [0, 1], 64: [3, 0], 80: [1, 2], 128: [0, 3], 170: [0, 1, 3], 193: [3, 0]}
"""Matches ended -> which of the services are then killed."""


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("hall")) as stack:
        stack.serve(TOURNAMENTS, GAME, "thebes")
        stack.spawn("bots", GAME)
        yield stack


@pytest.fixture
async def client(hall):
    async with hall.client() as client:
        # The command line gives up sooner than a busy machine starts a worker.
        for game in (TOURNAMENTS, GAME):
            (await client.send(game, "ready", {"type": "help"})).unwrap()
        yield client


@pytest.fixture
def cli(hall, client, capsys):
    async def run(words, *more, code=0):
        where = [] if words.startswith("verify") else ["--redis-url", hall.url]
        argv = ["tournament", *words.split(), *map(str, more), *where]
        exit_code = await asyncio.to_thread(main, argv)
        printed = capsys.readouterr()
        assert exit_code == code, printed
        return printed.out + printed.err

    return run


def bots(count):
    return [Entry(f"Bot {n}", f"bot:random:{n}") for n in range(count)]


async def begin(client, id, settings, entrants):
    for action in (messages.Create(settings, entrants), messages.Start()):
        (await client.send(TOURNAMENTS, id, action)).unwrap()


async def reached(client, id, condition):
    async def holds():
        tournament = tournament_in(await client.public_view(TOURNAMENTS, id))
        return condition(tournament) and tournament

    return await eventually(holds)


async def check_in(client, game, match_id, *players):
    for player in players:

        async def joined(player=player):
            return (await client.join(game, match_id, player)).ok

        await eventually(joined)


@pytest.fixture
def stack(tmp_path):
    with Stack(tmp_path, lease_ms=1000) as stack:
        yield stack


@pytest.mark.slow
@pytest.mark.parametrize(
    "format",
    [
        {"format": "double_elimination", "best_of": 3},
        {"groups": 2, "cut": 4, "best_of_knockout": 3},
        {"format": "league", "best_of": 2},
    ],
    ids=str,
)
async def test_each_format_survives_its_services_being_killed(stack, format):
    services = [stack.spawn(*words) for words in SERVICES]
    if format.get("format") == "league":
        format = format | {"ends": int(time.time() * 1000) + 3_600_000}
    async with stack.client() as client:
        await begin(
            client, "cup", Settings(GAME, options=SHORT, auto_close=True, **format), bots(7)
        )
        results = (await client.bus.partition(GAME, "any")).results
        for ended, victim in ((2, 0), (6, 1), (10, 0)):

            async def so_far(ended=ended):
                return await client.bus.redis.xlen(results) >= ended

            await eventually(so_far)
            services[victim].kill()
            services[victim] = stack.spawn(*SERVICES[victim])
        await reached(client, "cup", lambda tournament: tournament.waiting_for is None)
        found = audit(await export(client, "cup"), [stack.public_key])
        stored = (await client.matches(GAME, limit=1000)).matches
    assert found.problems == [] and found.matches == len(stored)
    assert {match.status for match in stored} == {"finished"}


@pytest.mark.parametrize(
    ("entrants", "rounds", "storm"),
    [(8, 3, {2: [0, 1], 12: [3, 2]}), pytest.param(64, 6, STORM, marks=pytest.mark.slow)],
)
async def test_bots_play_each_match_once_while_every_service_is_killed(
    stack, entrants, rounds, storm
):
    luck = random.Random(5)
    # Two tournament services, so that two conductors race throughout.
    services = [[words, stack.spawn(*words)] for words in (*SERVICES, SERVICES[0])]
    async with stack.client() as client:
        settings = Settings(GAME, cut=8, third_place=True, options=SHORT, auto_close=True)
        await begin(client, "storm", settings, bots(entrants))
        results = (await client.bus.partition(GAME, "any")).results
        # In the midst of rounds, and just as they end and the next is paired and created.
        for ended, victims in storm.items():

            async def so_far(ended=ended):
                return await client.bus.redis.xlen(results) >= ended

            await eventually(so_far)
            for service in (services[number] for number in victims):
                await asyncio.sleep(luck.random() / 20)
                service[1].kill()
                service[1] = stack.spawn(*service[0])
        await reached(client, "storm", lambda tournament: tournament.waiting_for is None)
        bundle = Bundle.parse((await export(client, "storm")).dump())
        stored = (await client.matches(GAME, limit=1000)).matches
    found = audit(bundle, [stack.public_key])
    assert found.problems == [] and found.rulings == []
    assert found.matches == len(stored) == rounds * entrants // 2 + 8
    assert Counter(match.status for match in stored) == {"finished": len(stored)}
    assert {row.wins + row.draws + row.losses for row in found.standings} == {rounds}


async def test_an_organiser_runs_an_event_from_roster_to_audit(cli, client, hall, tmp_path):
    roster, bundle, receipt = (tmp_path / name for name in ("r.csv", "cup.jsonl", "receipt.json"))
    roster.write_text("Name;Account\nAnn;irc:ann\nBjörn;\n", encoding="utf-16")
    flags = "--rounds 1 --seeding entry --option rounds=1 --option turn_limit=4 --bots 2"
    flags += " --clock 3d+1d/max1w --check-in 2d --player-column account"
    assert 'ids from "Account"' in await cli(f"create cup --game {GAME} {flags} --roster", roster)
    assert "clock 3d+1d/max7d" in await cli("show cup")
    assert "exists already" in await cli(f"create cup --game {GAME}", code=1)
    await cli("start cup")
    await check_in(client, GAME, "t.cup.1.1.1", "irc:ann", "Björn")
    await cli("withdraw cup ann")
    assert "Ann enters" in await cli("enter cup ANN")
    assert "paused" in await cli("pause cup 1.1 --reason lunch")
    await cli("add-time cup 1.1 ann 60 --reason lag")
    await cli("resume cup --reason back")
    await cli("replay cup 1.1 --reason misheard")
    await check_in(client, GAME, "t.cup.1.1.2", "irc:ann", "Björn")
    reply = await client.send(
        GAME, "t.cup.1.1.2", {"type": "resign"}, player="Björn", include=["receipt"]
    )
    receipt.write_text(json.dumps(msgspec.to_builtins(reply)))
    await reached(client, "cup", lambda tournament: tournament.waiting_for == "close")
    assert "Ann wins" in await cli("show cup")
    await cli("result cup 1.1 --winner björn --reason appeal")
    await cli("close cup")
    rows = json.loads(await cli("show cup standings --json"))
    assert {row["name"]: row["points"] for row in rows if row["player"][:4] != "bot:"} == {
        "Björn": 2,
        "Ann": 0,
    }
    await cli("export cup -o", bundle)
    report = await cli("verify", bundle, "--key", hall.public_key, "--receipt", receipt)
    for fact in ("3 matches", "Reason: misheard", "Reason: appeal", "irc:ann 60 s more (lag)"):
        assert fact in report
    assert "Ann gets 60 s more" in await cli("show cup rulings")
    assert "Receipts that agree with the bundle: 1" in report
    assert await cli("show", bundle, "crosstable") == await cli("show cup crosstable")
    assert "not one that you trust" in await cli("verify", bundle, "--key", "0" * 64, code=1)
    assert "no line of it is a record" in await cli("verify", roster, code=2)


async def test_a_mistake_in_create_leaves_nothing_behind(cli):
    assert "rouns" in await cli(f"create typo --game {GAME} --option rouns=1", code=2)
    assert "two entrants" in await cli(f"create typo --game {GAME} --start", code=2)
    assert "There is no tournament typo" in await cli("show typo", code=1)


async def test_who_does_not_check_in_forfeits_without_anyone_asking(client):
    settings = Settings(GAME, format="knockout", check_in=1, auto_close=True)
    await begin(client, "empty-hall", settings, [Entry("ann"), Entry("bo")])
    tournament = await reached(client, "empty-hall", lambda now: now.waiting_for is None)
    assert sorted(tournament.rounds[0].tables[0].result.forfeited) == ["ann", "bo"]
    found = audit(await export(client, "empty-hall"))
    assert found.ok and "no_show" in [incident.kind for incident in found.incidents]


async def test_a_forfeit_reaches_the_match_and_an_abort_ends_it(client):
    settings = Settings("thebes", table_size=3, check_in=None)
    await begin(client, "dig", settings, [Entry(name) for name in ("ann", "bo", "cy")])
    await reached(client, "dig", lambda tournament: tournament.rounds)
    (await client.send(TOURNAMENTS, "dig", messages.Forfeit("t.dig.1.1.1", "bo", "rude"))).unwrap()

    async def retired():
        view = (await client.send("thebes", "t.dig.1.1.1", {"type": "view"})).view
        return view and view.retired

    assert await eventually(retired) == ["bo"]
    (await client.send(TOURNAMENTS, "dig", messages.Abort("fire drill"))).unwrap()
    await reached(client, "dig", lambda tournament: tournament.waiting_for is None)
    found = audit(await export(client, "dig"))
    assert found.ok and found.aborted
    assert [each.kind for each in found.incidents if each.kind != "credit"] == [
        "forfeit",
        "aborted",
    ]


async def test_two_start_when_the_third_is_forfeited_before_checking_in(client):
    await begin(client, "trio", Settings("thebes", table_size=3), list(map(Entry, "abc")))
    await check_in(client, "thebes", "t.trio.1.1.1", "a", "c")
    (await client.send(TOURNAMENTS, "trio", messages.Forfeit("t.trio.1.1.1", "b", "ill"))).unwrap()

    async def to_move():
        return (await client.public_view("thebes", "t.trio.1.1.1")).to_move

    assert await eventually(to_move) in "ac"


async def test_the_conductor_passes_rulings_on_clocks_to_a_match(client):
    await begin(client, "lunch", Settings(GAME, seeding="entry"), list(map(Entry, "ab")))
    await reached(client, "lunch", lambda tournament: tournament.rounds)
    for ruling in (messages.Pause("lunch"), messages.AddTime("t.lunch.1.1.1", "b", 60, "slow")):
        (await client.send(TOURNAMENTS, "lunch", ruling)).unwrap()
    await check_in(client, GAME, "t.lunch.1.1.1", "a", "b")

    async def obeyed():
        clock = (await client.public_view(GAME, "t.lunch.1.1.1")).clock
        return clock.paused and clock.remaining_ms[1] == 960_000

    assert await eventually(obeyed)


@pytest.mark.parametrize("moved", [False, True])
async def test_a_correction_cuts_again_if_the_final_has_no_move(cli, client, moved):
    id = f"recut-{moved}"
    await begin(
        client, id, Settings(GAME, rounds=1, cut=2, seeding="entry"), list(map(Entry, "abcd"))
    )
    await reached(client, id, lambda tournament: tournament.rounds)
    for table in ("1.1", "1.2"):
        await cli(f"result {id} {table} 10 4 --reason board")
    await check_in(client, GAME, final := f"t.{id}.2.1.1", "a", "c")
    if moved:
        look = await client.send(GAME, final, {"type": "view"}, player="a", include=["legal"])
        (await client.send(GAME, final, look.legal[0], player="a")).unwrap()
    assert "changes who qualifies" in await cli(f"result {id} 1.2 4 10 --reason typo")
    tournament = await reached(client, id, lambda now: not now.recut_due)
    assert tournament.rounds[-1].tables[0].players == ["a", "c" if moved else "d"]
    assert "the cut is made again: a, d" in await cli(f"recut {id} --reason appeal")
    await check_in(client, GAME, f"t.{id}.2.1.2", "a", "d")
    await cli(f"close {id} --reason enough")
    assert audit(await export(client, id)).problems == []


@pytest.mark.slow
async def test_a_league_settles_itself_at_its_end(cli, client):
    await cli(f"create slow --game {GAME} --format league --ends 20s --seeding entry --auto-close")
    await cli("enter slow a b c")
    await cli("start slow")
    now = await reached(client, "slow", lambda tournament: tournament.rounds)
    ids = {"".join(sorted(t.players)): t.match_id for each in now.rounds for t in each.tables}
    await check_in(client, GAME, ids["ab"], "a", "b")
    await check_in(client, GAME, ids["ac"], "a")
    assert "clock 2d/move" in await cli("show slow")
    now = await reached(client, "slow", lambda tournament: tournament.waiting_for is None)
    assert [(row.player, row.points) for row in now.standings] == [("a", 3), ("b", 1), ("c", 0)]
    assert audit(await export(client, "slow")).problems == []


@pytest.mark.parametrize(
    ("ends", "cause"),
    [("2001-01-01", "in the past"), ("2030-02-30", "not a time"), ("8", "not a time")],
)
def test_a_leagues_end_must_be_a_time_to_come(ends, cause, capsys):
    with pytest.raises(SystemExit):
        main(["tournament", "create", "cup", "--format", "league", "--ends", ends])
    assert cause in capsys.readouterr().err


async def test_a_large_field_is_paired_in_a_process_of_its_own(client):
    await begin(client, "large", Settings(GAME, in_person=True), bots(301))
    tournament = await reached(client, "large", lambda tournament: tournament.rounds)
    assert Counter(len(table.players) for table in tournament.rounds[0].tables) == {2: 150, 1: 1}


async def leave_redis(client, log):
    """What archiving leaves of a match."""
    keys = await client.bus.partition(GAME, log.match_id)
    await client.bus.redis.hset(keys.archived, log.match_id, log.seal.head)
    await client.bus.redis.delete(keys.log(log.match_id), keys.view(log.match_id))


async def test_a_match_archived_before_it_was_reported_still_counts(client):
    await client.send(GAME, "t.gone.1.1.1", {"type": "create", "players": ["ann", "bo"]})
    await client.send(GAME, "t.gone.1.1.1", {"type": "resign"}, player="ann")
    await leave_redis(client, log := await client.export(GAME, "t.gone.1.1.1"))
    await begin(client, "gone", Settings(GAME, seeding="entry"), [Entry("ann"), Entry("bo")])
    tournament = await reached(client, "gone", lambda now: now.waiting_for == "close")
    assert tournament.standings[0].player == "bo"
    assert tournament.rounds[0].tables[0].matches[0].outcome.head == log.seal.head


async def test_an_event_verifies_and_is_exported_from_an_archive(cli, client, hall, tmp_path):
    flags = "--option rounds=1 --bots 6 --rounds 2 --cut 2 --auto-close --start"
    await cli(f"create old-cup --game {GAME} {flags}")
    await reached(client, "old-cup", lambda now: now.waiting_for is None)
    bundle = await export(client, "old-cup")
    assert audit(bundle).matches == 7
    id, first = bundle.tournament.match_id, bundle.matches[0].match_id
    # An earlier installation's logs have taken two of the names, so ours get `~2`.
    older = Cup(2).play_to_the_end()
    for name, log in ((id, older.tournament), (first, older.matches[0])):
        (tmp_path / log.game).mkdir()
        (tmp_path / log.game / f"{name}.jsonl").write_bytes(log.dump())
    argv = ["archive", str(tmp_path), "--redis-url", hall.url]
    assert await asyncio.to_thread(main, argv) == 0
    assert "--archive" in await cli(f"export {id}", code=1)
    assert f"show DIR/tournaments/{id}.jsonl" in await cli(f"show {id}", code=1)
    assert await cli(f"export {id} --archive", tmp_path) == bundle.dump().decode()
    assert "neither in Redis nor in" in await cli(f"export {id} --archive nowhere", code=2)
    # An id that this Redis never had leaves nothing to choose by.
    for name in ("old.jsonl", "old~2.jsonl"):
        (tmp_path / TOURNAMENTS / name).write_bytes(older.tournament.dump())
    assert "several logs" in await cli("export old --archive", tmp_path, code=2)
    (tmp_path / GAME / f"{first}~2.jsonl").unlink()
    assert f"of that name: {first}.jsonl" in await cli(f"export {id} --archive", tmp_path, code=2)


async def play_signed(client, match_id, pens, until=None):
    """Checks in and plays the first legal move for whoever has a pen, up to a version."""

    async def step():
        view = await client.public_view(GAME, match_id)
        for player in pens.keys() & {view.to_move, *view.awaiting}:
            seen = await client.send(GAME, match_id, Look(), player=player, include=["legal"])
            action = Join() if view.awaiting else seen.legal[0]
            signed = pens[player].sign(GAME, match_id, player, seen.head, action)
            options = {"player": player, "expect_version": seen.version, "signed": signed}
            reply = await client.send(GAME, match_id, action, **options)
            assert reply.ok or reply.error.code == "version_conflict"
        return view.status == "finished" or view.status == until

    async def created():
        return (await client.send(GAME, match_id, Look())).ok

    await eventually(created)
    await eventually(step)


@pytest.mark.slow
async def test_a_signed_knockout_of_series_outlasts_a_lost_key(client, cli, tmp_path):
    pens, roster, bundle = {n: Signer() for n in "abc"}, tmp_path / "r.csv", tmp_path / "b.jsonl"
    roster.write_text("name,key\n" + "".join(f"{n},{pen.public_key}\n" for n, pen in pens.items()))
    flags = "--format knockout --best-of 3 --seeding entry --option rounds=1 --option turn_limit=4"
    await cli(f"create inked --game {GAME} --signed {flags} --bots 1 --start --roster", roster)
    await reached(client, "inked", lambda now: now.rounds)
    await play_signed(client, "t.inked.1.2.1", pens, until="playing")
    forged = await client.send(GAME, "t.inked.1.2.1", {"type": "resign"}, player="b")
    assert forged.error.code == "bad_signature"

    known = [f"--player={name}={pen.public_key}" for name, pen in pens.items()]
    for name, said in (("a", "t.inked.1.1.1 is called off"), ("b", "t.inked.1.2.1 has started")):
        pens[name] = Signer()
        assert said in await cli(f"rekey inked {name} {pens[name].public_key} --reason lost")
    await cli("replay inked 1.2 --reason lost")
    while True:
        now = await reached(client, "inked", lambda now: now.waiting_for != "pairing")
        if now.waiting_for == "close":
            break
        for table in now.rounds[-1].tables:
            if table.live:
                await play_signed(client, table.match_id, pens)
    await cli("close inked")
    await cli("export inked -o", bundle)
    assert pens["a"].public_key in await cli("verify", bundle, *known, code=1)
    known += [f"--player={name}={pens[name].public_key}" for name in "ab"]
    report = await cli("verify", bundle, *known)
    assert report.count(", as you gave.") == 3 and "a has the new key" in report
    assert "No entrant is called d" in await cli("verify", bundle, f"--player=d={'0' * 64}", code=1)
    assert await asyncio.to_thread(main, ["verify", str(bundle), *known]) == 0
    assert await asyncio.to_thread(main, ["verify", str(bundle), *known[:1]]) == 1
