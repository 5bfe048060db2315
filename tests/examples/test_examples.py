"""The examples that import nothing of ours, as real processes on a bus of several partitions."""

import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.shared import ROOT, program_in
from tests.support.stack import Stack, eventually
from tests.support.workers import serving
from turnlog import verify

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def bus(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("examples"), partitions=3) as stack:
        stack.serve("lost_cities")
        yield stack


@pytest.fixture
async def client(bus):
    async with bus.client() as client:
        (await client.send("lost_cities", "any", {"type": "help"})).unwrap()
        yield client


@pytest.mark.parametrize("name", ["plain_redis.py", "win_statistics.py"])
def test_it_imports_nothing_of_ours(name):
    assert not re.search(r"(import|from) turnlog", (EXAMPLES / name).read_text())


async def test_plain_redis_plays_a_whole_match(bus, client):
    command = [sys.executable, EXAMPLES / "plain_redis.py", bus.url]
    *story, name = subprocess.check_output(command, text=True, timeout=180).splitlines()
    verdict = verify(await client.export(*name.split("/")), [bus.public_key])
    assert verdict.ok and verdict.result.reason == "completed"
    assert len(story) == verdict.records - 1


async def test_statistics_start_late_and_count_each_match_once_across_a_kill(bus, client, tmp_path):
    async def play(numbers):
        for number in numbers:
            where = "lost_cities", f"stats-{number}"
            await client.send(*where, {"type": "create", "players": ["cy", "di"]})
            await client.send(*where, {"type": "resign"}, player="di" if number % 3 else "cy")

    def start():
        return bus.spawn(
            EXAMPLES / "win_statistics.py", bus.url, database, program=[sys.executable]
        )

    database = tmp_path / "stats.db"
    await play(range(6))
    await client.send("lost_cities", "off", {"type": "create", "players": ["cy", "di"]})
    await client.send("lost_cities", "off", {"type": "abort"})
    first = start()
    await eventually(lambda: first.log.read_text().count("/stats-") == 6)
    first.kill()
    await play(range(6, 9))
    second = start()
    await eventually(lambda: second.log.read_text().count("/stats-") >= 3)
    await play(range(9, 12))
    await eventually(lambda: second.log.read_text().count("/stats-") >= 6)
    second.terminate()
    second.wait(60)
    assert second.log.read_text().count("/stats-") == 6
    with closing(sqlite3.connect(database)) as store:
        rows = store.execute(
            "SELECT player, played, won FROM standings WHERE player IN ('cy', 'di')"
        )
        assert sorted(rows) == [("cy", 12, 8), ("di", 12, 4)]


async def test_the_projection_in_the_docs_counts_old_and_new_results(stack):
    async def lose(match_id, loser):
        await client.send("lost_cities", match_id, {"type": "create", "players": ["cy", "di"]})
        await client.send("lost_cities", match_id, {"type": "resign"}, player=loser)

    script = program_in("integrating.md")
    assert not re.search(r"(import|from) turnlog", script)
    async with serving(stack, "lost_cities") as client:
        await lose("old", "di")
        wins = stack.spawn("-c", script, stack.url, program=[sys.executable])
        await eventually(lambda: "[('cy', 1)]" in wins.log.read_text())
        await lose("new", "cy")
        await lose("newer", "cy")
        await eventually(lambda: "[('di', 2), ('cy', 1)]" in wins.log.read_text())


@pytest.fixture
def node_bot(tmp_path):
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("Node is not installed")
    if subprocess.run(["node", "-e", "require('zlib').crc32('')"], capture_output=True).returncode:
        pytest.skip("Node is older than 20.15")
    folder = tmp_path / "bot"
    shutil.copytree(EXAMPLES / "node_bot", folder, ignore=shutil.ignore_patterns("node_modules"))
    install = ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund"]
    subprocess.run(install, cwd=folder, check=True, timeout=180)
    return folder / "bot.js"


@pytest.mark.slow
async def test_the_node_bot_signs_moves_and_survives_its_restart(bus, client, node_bot, tmp_path):
    where, room = ("lost_cities", "node"), tmp_path / "room.log"
    command = ["node", node_bot, bus.url, "/".join(where), tmp_path / "bot.key"]
    with room.open("wb") as output:
        first = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, bufsize=0)
    with first:
        try:
            first.stdin.write(b"ann: join\nbob: join\nann: hand\n")
            hand = await eventually(lambda: re.search(r"Your hand: (.*)\n", room.read_text()))
            assert hand[1].split() == (await client.view(*where, "ann")).hand
            move = f"#7 ann: discard {hand[1].split()[0]} draw deck\n"
            first.stdin.write(move.encode())
            await eventually(lambda: "ann draws from the deck." in room.read_text())
            await eventually(lambda: bus.redis().get("node-bot:told:lost_cities/node") == b"4")
        finally:
            first.kill()
    assert all(
        line.startswith("[to ann]") for line in room.read_text().splitlines() if "hand" in line
    )

    look = await client.send(*where, {"type": "view"}, player="bob", include=["legal"])
    (await client.move(*where, look.legal[0], player="bob", expect_version=4)).unwrap()
    said = subprocess.check_output(
        command, input=f"{move}bob: play r5 draw deck\nbob: board\n", text=True, timeout=120
    )
    assert "bob draws from the deck." in said and "ann discards" not in said
    assert re.search(r"\[to bob\] .*turn", said) and "ann to move" in said
    assert "Your hand" not in said and (await client.public_view(*where)).version == 5
    assert "[to ann]" not in said

    subprocess.run(command, input=b"ann: resign\n", check=True, timeout=120)
    key, log = re.search("[0-9a-f]{64}", room.read_text())[0], tmp_path / "log.jsonl"
    log.write_bytes((await client.export(*where)).dump())
    # One of Bob's moves did not come through the bot.
    verdicts = [bus.run("verify", log, "--player", f"{each}={key}") for each in ("ann", "bob")]
    assert [each.returncode for each in verdicts] == [0, 1], verdicts
