"""History on SQLite: how fast the service catches up on full matches, its memory, and what each
question takes with a tenth of the results and with all."""

import asyncio
import random
import shutil
import sqlite3
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, closing, suppress
from hashlib import sha256
from pathlib import Path

import psutil
from msgspec.structs import replace

from benchmarks.report import report
from tests.support.stack import Stack
from turnlog import LocalReferee, Unavailable, game_names, load_game
from turnlog.bus import DATA, PARTITIONS, Partition
from turnlog.history import Database, History, Writer, result_of
from turnlog.log import digest
from turnlog.runtime import Settings

GAME = "lost_cities"
PLAYERS = 10_000
_START = 1_767_225_600_000


def measure(matches, results):
    with tempfile.TemporaryDirectory() as folder:
        logs = [_played(game) for game in game_names()]
        figures = {"catching up": asyncio.run(_catch_up(Path(folder), logs, matches))}
        small, large = Path(folder, "small.sqlite"), Path(folder, "large.sqlite")
        written = max(100, results // 100)
        _fill(_settings(small), logs[0], written)
        _repeat(small, written, range(1, 10))
        shutil.copy(small, large)
        _repeat(large, written, range(10, 100))
        counts = {small: 10 * written, large: 100 * written}
        times = asyncio.run(_ask(counts))
        for count, each in zip(counts.values(), times, strict=True):
            figures[f"ms with {count:,} results"] = {q: round(ms, 2) for q, ms in each.items()}
        growth = max(times[1][question] / times[0][question] for question in times[0])
        figures["largest ratio of the two"] = round(growth, 2)
        figures["bytes for a result, without its log"] = large.stat().st_size // counts[large]
    return figures


def _settings(file):
    return Settings(database_url=f"sqlite:///{file}")


def _played(game):
    referee, players = LocalReferee(game, seed=1), ["<first>", "<second>"]
    referee.send("id-0", {"type": "create", "players": players}).unwrap()
    referee.play_out("id-0", dict.fromkeys(players, "random" if game != GAME else _plain_bot()))
    return referee.export("id-0")


def _plain_bot():
    return next(name for name in load_game(GAME).bots if name not in ("random", "expert"))


def _renamed(log, match_id, players):
    """Another chain of the same moves. History checks hashes, and replays nothing."""
    names = dict(zip(("id-0", "<first>", "<second>"), (match_id, *players), strict=True))
    text = b"\n".join(log.records)
    for old, new in names.items():
        text = text.replace(f'"{old}"'.encode(), f'"{new}"'.encode())
    records = text.split(b"\n")
    for n in range(1, len(records)):
        old, new = digest(log.records[n - 1]), digest(records[n - 1])
        records[n] = records[n].replace(old.encode(), new.encode())
    return records


async def _catch_up(folder, logs, matches):
    dice = random.Random(1)
    with Stack(folder, durable=False) as stack, stack.redis() as redis:
        for number in range(matches):
            log, match_id = logs[number % len(logs)], f"m{number:07}"
            keys, pipeline = Partition(log.game, 0), redis.pipeline(transaction=False)
            records = _renamed(log, match_id, [f"p{n}" for n in dice.sample(range(PLAYERS), 2)])
            for version, record in enumerate(records, 1):
                pipeline.xadd(keys.log(match_id), {DATA: record}, version)
            pipeline.xadd(keys.results, {DATA: records[-1]}).hset(PARTITIONS, log.game, 1).execute()
        started = time.perf_counter()
        service, peak, last = psutil.Process(stack.spawn("history", "run").pid), 0, None
        async with History(stack.settings) as history:
            while not (last and last.startswith(f"{matches}-")):
                await asyncio.sleep(0.05)
                peak = max(peak, service.memory_info().rss)
                with suppress(Unavailable):
                    last = await history.last_arrival()
            seconds, cpu = time.perf_counter() - started, sum(service.cpu_times()[:2])
            assert await history.log(log.game, match_id)
    return {
        "records in a match": round(statistics.mean(len(log.records) for log in logs)),
        "matches a second, start-up included": round(matches / seconds),
        "matches for each second of the service's CPU": round(matches / cpu),
        "the service's peak memory, MB": peak // 10**6,
    }


def _fill(settings, log, count):
    """A result a minute. p0 is in one of 20, half of those against p1."""
    dice, usual = random.Random(1), result_of(log.records[-1], log.records[0])
    games = game_names()

    def result(number):
        players = [f"p{n}" for n in dice.sample(range(2, PLAYERS), 2)]
        if number % 20 == 0:
            players = ["p0", "p1" if number % 40 else players[1]]
        cup = f"cup{number // 5000}" if number % 5 == 0 else None
        return replace(
            usual,
            game=games[number % len(games)],
            match_id=f"t.{cup}.1.{number}.1" if cup else f"m{number}",
            players=players,
            ranks=dice.choice([[1, 2], [2, 1]]),
            ended_at=_START + number * 60_000,
            labels={"club": f"c{number % 7}"},
            tournament=cup,
            head=sha256(b"%d" % number).hexdigest(),
        )

    with closing(Database(settings)) as database:
        database.prepare()
        with database.writing() as connection:
            Writer(connection).add([result(number) for number in range(count)])
            Writer(connection).rate()


def _repeat(file, count, rounds):
    """Copies the first results' rows to later times and other ids, which takes a tenth as long as
    writing and rating as many."""
    place = "game, ended_at + :later, :prefix || match_id"
    first = f"ended_at < {_START + count * 60_000}"
    stored = """CAST(json_set(CAST(result AS TEXT), '$.match_id', :prefix || match_id,
        '$.ended_at', ended_at + :later) AS BLOB)"""
    tables = {
        "results": (f"number + :number, {place}, head, checksum, set_aside, {stored}", first),
        "tags": (f"tag, {place}", first),
        "points": (f"player, {place}, mu, sigma, played, change", first),
        "records": ("player, :prefix || opponent, game, won, drawn, lost", "opponent LIKE 'p%'"),
    }
    shifts = [
        {"number": n * count, "later": n * count * 60_000, "prefix": f"r{n:02}"} for n in rounds
    ]
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.executescript("PRAGMA cache_size = -500000; PRAGMA synchronous = OFF")
        for name, (columns, which) in tables.items():
            table, source = f"history_{name}", f"first_{name}"
            connection.execute(f"CREATE TEMP TABLE {source} AS SELECT * FROM {table} WHERE {which}")
            connection.executemany(f"INSERT INTO {table} SELECT {columns} FROM {source}", shifts)


async def _ask(counts):
    """Medians of CPU time. The files take turns, so that a busy machine slows both alike."""
    async with AsyncExitStack() as stack:
        lists = [
            await _questions(await stack.enter_async_context(History(_settings(file))), count)
            for file, count in counts.items()
        ]
        times = [{name: [] for name in questions} for questions in lists]
        for _ in range(21):
            for questions, taken in zip(lists, times, strict=True):
                for name, question in questions.items():
                    before = time.process_time()
                    await question()
                    taken[name].append(1000 * (time.process_time() - before))
    return [{name: statistics.median(ms) for name, ms in taken.items()} for taken in times]


async def _questions(history, count):
    middle = _START + count * 30_000
    deep = (await history.results(until=middle)).next
    lower = (await history.leaderboard(GAME, limit=1000)).next
    first = (await history.arrivals(limit=1))[0].id
    return {
        "results": lambda: history.results(),
        "results, from the middle": lambda: history.results(after=deep),
        "results by date": lambda: history.results(game=GAME, since=_START, until=middle),
        "results by player": lambda: history.results(player="p0"),
        "results by opponent": lambda: history.results(player="p0", opponent="p1"),
        "results by tournament": lambda: history.results(tournament="cup0"),
        "results by label": lambda: history.results(label="club:c1"),
        "results by player and label": lambda: history.results(player="p0", label="club:c1"),
        "results by player and unused label": lambda: history.results(player="p0", label="a:b"),
        "results as they arrived": lambda: history.arrivals(first),
        "leaderboard": lambda: history.leaderboard(GAME),
        "leaderboard, past rank 1,000": lambda: history.leaderboard(GAME, after=lower),
        "record": lambda: history.player("p0"),
        "head to head": lambda: history.player("p0", versus="p1"),
        "rating over time": lambda: history.ratings(GAME, "p0"),
    }


if __name__ == "__main__":
    report(measure, __doc__, matches=3000, results=1_000_000)
