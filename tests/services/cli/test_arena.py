import json
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.services.cli.support import Ran, environment
from tests.support.stack import TURNLOG, until
from turnlog import Log, Position, verify

MINE = Path(__file__).with_name("arena_bots.py")
SHORT = ["--option", "rounds=1", "--option", "turn_limit=8"]


def arena(*words, **variables):
    command = [*TURNLOG, "arena", *map(str, words)]
    done = subprocess.run(command, env=environment(**variables), capture_output=True, text=True)
    return Ran(done.returncode, done.stdout, done.stderr)


@pytest.mark.slow
def test_a_seed_repeats_the_figures_on_any_number_of_cores_and_the_logs_verify(tmp_path):
    words = ["lost_cities", f"{MINE}:careless", "sensible", *SHORT, "--pairs", 5, "--json"]
    first = arena(*words, "--jobs", 2, "--logs", tmp_path).json
    again = arena(*words, "--jobs", 1, "--seed", first["seed"]).json
    for row in first["bots"] + again["bots"]:
        assert 0 < row.pop("cpu_ms") <= row.pop("longest_cpu_ms")
    assert first == again and first["games"] == 10
    logs = {path.stem: Log.parse(path.read_bytes()) for path in tmp_path.iterdir()}
    assert len(logs) == 10 and all(verify(log).ok for log in logs.values())
    one, two = (Position.from_log(logs[f"deal-3-game-{n}"], 1).view(0) for n in (1, 2))
    dealt = Position.start("lost_cities", seed=first["seed"], match_id="deal-3")
    assert one.hand == two.hand == dealt.view(0).hand and one.players == two.players[::-1]


def test_no_process_plays_two_games_of_a_deal_or_is_told_the_seed(tmp_path):
    words = ["lost_cities", f"{MINE}:spy", f"{MINE}:spy", *SHORT, "--pairs", 3, "--seed", "s3cret"]
    ran = arena(*words, "--move-time", 100, "--jobs", 1, SPY_FILE=tmp_path / "seen")
    assert (ran.code, ran.err) == (0, "") and "50.0%" in ran.out
    seen = [json.loads(line) for line in (tmp_path / "seen").read_text().splitlines()]
    for deal in ("deal-1", "deal-2", "deal-3"):
        assert len({each["pid"] for each in seen if each["match"] == deal}) == 4
    assert {each["seconds"] for each in seen} == {80} and "s3cret" not in str(seen)


def test_a_fault_loses_that_game_and_no_more():
    words = [
        "lost_cities",
        f"{MINE}:unreliable",
        f"{MINE}:in_json",
        *SHORT,
        "--pairs",
        5,
        "--jobs",
        1,
    ]
    ran = arena(*words, "--move-time", 2, "--json")
    forfeits = {row["bot"][-6:]: row["forfeits"] for row in ran.json["bots"]}
    assert (ran.code, ran.json["games"], forfeits) == (0, 10, {"liable": 4, "n_json": 0})
    for cause in ("raised KeyError: 'oops' (", "chose 'pass'", "ended its process", "over 2 s"):
        assert cause in ran.err


@pytest.mark.slow
def test_three_bots_get_a_crosstable_and_an_endless_game_is_drawn():
    ran = arena("thebes", "random", "sensible", "random", "--seats", 3, "--pairs", 2, "--seed", 1)
    assert "Ranks above" in ran.out and ran.out.splitlines()[3].startswith("sensible")
    ran = arena("lost_cities", f"{MINE}:staller", f"{MINE}:staller", "--pairs", 1, "--json")
    assert ran.json["unfinished"] == 2
    assert [row["win_rate"]["mean"] for row in ran.json["bots"]] == [0.5, 0.5]


def test_no_bot_outlives_an_arena_that_is_killed(tmp_path):
    words = ["arena", "thebes", f"{MINE}:stuck", "random", "--move-time", "600", "--jobs", "1"]
    pids = tmp_path / "pids"
    with subprocess.Popen([*TURNLOG, *words], env=environment(SPY_FILE=pids)) as running:
        try:
            bot = psutil.Process(int(until(lambda: pids.exists() and pids.read_text())))
        finally:
            running.kill()

    def gone():
        try:
            return bot.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(gone)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["random"], "two bots or more"),
        (["random", "random", "--seats", 7], "for 2 to 4 players, not 7"),
        (["random", "random", "--option", "rounds=1"], "no option `rounds`"),
        (["random", "random", "--move-time", "nan"], "not a number of seconds"),
        (["clever", "clever"], "no bot 'clever'. It has random, sensible"),
        (["gone.py:bot"] * 2, "There is no file gone.py"),
        ([f"{MINE}:nobody"] * 2, "has no function 'nobody'"),
    ],
)
def test_bad_input_is_named_before_any_game(words, cause):
    ran = arena("thebes", *words, "--jobs", 1)
    assert (ran.code, ran.out) == (2, "") and cause in ran.err
