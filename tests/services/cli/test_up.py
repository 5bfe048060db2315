"""`up` and `demo`: real processes, started, killed and stopped."""

import os
import signal
import socket
import stat
import subprocess

import httpx
import psutil
import pytest
from redis import Redis

from tests.services.cli.support import environment, turnlog_up
from tests.support.stack import TURNLOG, Stack, alive, until
from turnlog import Log, game_names
from turnlog.bus import EmbeddedRedis
from turnlog.bus.embedded import free_port
from turnlog_cli.adapters.redis_check import judged
from turnlog_cli.supervisor.child import Child
from turnlog_cli.supervisor.ports import choose_port

CREATE = '{"type": "create", "players": ["ann", "bob"]}'


def only(*kept):
    names = [*game_names(), "tournaments", "bots", "history", "gateway"]
    return [f"--without={name}" for name in names if name not in kept]


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def test_each_service_is_its_own_process_and_the_addresses_are_private(up):
    assert stat.S_IMODE((up.data / "up.json").stat().st_mode) == 0o600
    assert httpx.get(
        f"{up.addresses['http_url']}/openapi.json", trust_env=False, timeout=60
    ).is_success
    children = {child.pid for child in psutil.Process(up.process.pid).children()}
    assert children == set(up.pids()) and len(children) == len(game_names()) + 5


def test_a_second_up_on_the_same_folder_refuses_and_harms_nothing(up, beside_up, cli):
    ran = cli("up", "--http-port", 0)
    assert ran.code == 1 and "running already" in ran.err and str(up.process.pid) in ran.err
    assert cli("list").code == 0


def test_a_killed_worker_and_a_killed_redis_come_back_and_a_signal_stops_all(cli, tmp_path):
    with turnlog_up(tmp_path / "data", *only("lost_cities")) as up:
        assert cli("send", "lost_cities/m1", CREATE).code == 0
        for child in ("worker-lost_cities", "redis"):
            os.kill(killed := up.pid(child), signal.SIGKILL)
            until(lambda: up.pid(child) not in (0, killed))  # noqa: B023
        until(lambda: cli("show", "lost_cities/m1").code == 0)
        assert cli("send", "lost_cities/m1", "--as", "bob", "resign", "--timeout", 90).code == 0
        assert "redis stopped (signal 9" in up.log.read_text()
        pids = up.pids()
        up.process.send_signal(signal.SIGHUP)
        assert up.process.wait(60) == 0
    assert not any(map(alive, pids)) and not (up.data / "up.json").exists()
    # A worker that outlived its Redis would have complained.
    assert "Cannot reach" not in up.log.read_text().partition("Stopping...")[2]


@pytest.mark.parametrize("orphan", [False, True], ids=["children go too", "Redis stays"])
def test_the_next_up_takes_over_from_one_that_was_killed(cli, tmp_path, orphan):
    with turnlog_up(tmp_path / "data", *only()) as first:
        key, addresses, redis = cli("key", "show").out, first.addresses, first.pid("redis")
        if orphan:
            os.kill(redis, signal.SIGSTOP)
        first.process.kill()
    if not orphan and psutil.LINUX:
        until(lambda: not alive(redis))
        assert "Is `turnlog up` still running?" in cli("list").err
    with turnlog_up(first.data, *only()) as second:
        assert not alive(redis) and second.addresses == addresses
        assert cli("key", "show").out == key and cli("list").code == 0
        second.process.send_signal(signal.SIGINT)
        assert second.process.wait(60) == 0


def test_a_port_that_was_asked_for_must_be_free_but_the_usual_one_need_not(cli, taken_port):
    for flag, other in (("--http-port", "--redis-port"), ("--redis-port", "--http-port")):
        ran = cli("up", flag, taken_port, other, 0)
        assert (
            ran.code == 1 and f"Port {taken_port} is in use. Choose another with {flag}" in ran.err
        )
    assert choose_port("127.0.0.1", None, taken_port, "--http-port") not in (0, taken_port)


def test_a_key_file_that_was_named_is_never_made_afresh(cli, tmp_path):
    ran = cli("up", "--key-file", "typo.key", *only())
    assert ran.code == 2 and "no signing key" in ran.err and not (tmp_path / "typo.key").exists()


def test_an_outside_redis_is_used_warned_about_once_and_its_password_kept_out_of_sight(tmp_path):
    unsafe = ("--requirepass", "hunter2", "--appendonly", "no", "--maxmemory-policy", "allkeys-lru")
    with EmbeddedRedis(tmp_path / "outside", arguments=unsafe) as redis:
        url = redis.url.replace("//", "//:hunter2@")
        with turnlog_up(tmp_path / "data", *only("thebes"), "--redis-url", url) as up:
            (worker,) = psutil.Process(up.process.pid).children()
            assert "hunter2" not in " ".join(worker.cmdline())
            assert up.addresses["redis_url"] == url
        said = up.log.read_text()
        assert said.count("`appendonly yes`") == said.count("allkeys-lru") == 1
        assert "hunter2" not in said and redis.process.poll() is None


def test_a_worker_warns_about_an_unsafe_cluster(tmp_path):
    unsafe = ("--cluster-enabled", "yes", "--cluster-port", str(free_port()), "--appendfsync", "no")
    with EmbeddedRedis(tmp_path / "node", arguments=unsafe) as node:
        with Redis(port=node.port, host="127.0.0.1") as plain:
            plain.config_set("cluster-announce-ip", "127.0.0.1")
            plain.execute_command("CLUSTER ADDSLOTSRANGE", 0, 16383)
        with Stack(tmp_path, node.url.replace("redis", "redis+cluster")) as stack:
            worker = stack.worker("lost_cities")
            until(lambda: "set `appendfsync always`" in worker.log.read_text(), 60)


def test_a_redis_is_judged_by_its_version_and_how_it_stores_data():
    safe = {"redis_version": "7.2.4", "aof_enabled": 1, "appendfsync": "always"}
    assert judged(safe) == []
    assert "7 or later" in judged(safe | {"redis_version": "6.2.9"})[0]
    assert "power cut" in judged(safe | {"appendfsync": "everysec"})[0]
    assert "does not tell" in judged({})[0]


def test_a_child_that_keeps_dying_waits_longer_each_time(tmp_path):
    child = Child("doomed", tmp_path, lambda options: subprocess.Popen(["false"], **options))
    child.start()
    news = [until(child.tend) for _ in range(3)]
    assert [line.split()[-2] for line in news] == ["0.25", "0.5", "1"]


def test_the_demo_plays_every_game_and_leaves_nothing_behind(cli, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    # Settings that would fail, were the demo to heed them.
    env = environment(TMPDIR=scratch, TURNLOG_REDIS_URL="nonsense", TURNLOG_KEY_FILE="absent")
    done = subprocess.run([*TURNLOG, "demo", "--keep", "logs"], env=env, capture_output=True)
    out = done.stdout.decode()
    assert done.returncode == 0, done.stderr
    assert all(f"OK {game}/demo" in out for game in game_names())
    assert '"duplicate":true' in out and '"code":"bad_signature"' in out
    assert "FAILED lost_cities/demo" in out and "OK tournaments/season" in out
    assert "turnlog play lost_cities" in out.splitlines()[-2] and len(out.splitlines()) < 170
    records = Log.parse((tmp_path / "logs/carcassonne.jsonl").read_bytes()).records
    assert all(word in records[0] for word in (b"bot:expert", b"river", b"abbot", b"cathedrals"))
    # The ratings that it printed are those that the kept logs give.
    _, *rated = cli("ratings", "logs", "--key", "logs/server.pub").out.splitlines()
    printed = [line.split() for line in out.splitlines()]
    assert len(rated) == 4 and all(row.split() in printed for row in rated)
    assert cli("verify", "logs", "--key", "logs/server.pub").code == 0
    pids = [int(line.split()[-1]) for line in out.splitlines() if "  process " in line]
    assert len(pids) >= 4 and not any(map(alive, pids)) and not any(scratch.iterdir())
