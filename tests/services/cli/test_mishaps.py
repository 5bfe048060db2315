"""Lost keys, full disks, and files that were damaged or saved by other tools."""

import json
import resource
import shlex
import shutil
import subprocess
import tracemalloc
from pathlib import Path

import pytest

from tests.services.cli.support import SEED, SEED_KEY, SEEDS, environment, turnlog_up
from tests.services.cli.test_up import CREATE, only
from tests.support.stack import TURNLOG
from turnlog import Log
from turnlog_tournaments import Bundle


def test_up_warns_of_a_key_that_it_had_to_make_anew(cli, tmp_path):
    with turnlog_up(tmp_path / "data", *only()) as up:
        key = cli("key", "show").out.strip()
    assert "WARNING" not in up.log.read_text()
    (up.data / "signing.key").unlink()
    with turnlog_up(up.data, *only()) as up:
        pass
    assert f"belong to {key}" in up.log.read_text().partition("SIGNING KEY HAS CHANGED")[2]


def on_a_small_disk(folder, script):
    """Runs a shell script that has 2 MB at $D, and `turnlog up` on it as $UP."""
    folder.mkdir()
    own_mounts, mount = ("unshare", "-Urm", "sh", "-c"), "mount -t tmpfs -o size=2m none $D"
    up = shlex.join([*map(str, TURNLOG), "up", *only()])
    env = environment(D=folder, TURNLOG_DATA=folder / "data", UP=up)
    if not shutil.which("unshare") or subprocess.run([*own_mounts, mount], env=env).returncode:
        pytest.skip("A small disk cannot be mounted here")
    command = [*own_mounts, f"{mount}; {script}"]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=100).stdout


def test_up_names_a_full_disk_while_it_runs_and_when_it_starts(tmp_path):
    script = """
    $UP >$D.log 2>&1 & up=$!
    until grep -q 'is up' $D.log; do sleep 0.05; done
    cat /dev/zero >$D/filler
    kill -9 $(cat $D/data/run/redis.pid)
    until grep -q 'redis stopped' $D.log; do sleep 0.05; done
    kill $up; wait $up; grep 'redis stopped' $D.log | head -1
    cat /dev/zero >>$D/filler
    $UP 2>&1
    """
    lines = on_a_small_disk(tmp_path / "disk", script).splitlines()
    assert len(lines) == 2 and all("is full" in line for line in lines), lines


def test_a_failed_export_leaves_the_earlier_file(cli, up, beside_up, name):
    assert cli("send", name, CREATE).code == 0
    (file := Path("kept.jsonl")).write_text("earlier")
    done = subprocess.run(
        [*TURNLOG, "export", name, "-o", file],
        env=up.env | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert done.returncode == 2 and b"Cannot write kept.jsonl" in done.stderr
    assert list(Path().iterdir()) == [file] and file.read_text() == "earlier"


def test_a_token_for_a_built_in_bots_seat_comes_with_a_warning(cli, beside_up):
    ran = cli("token", "new", "bot:sensible", "--json")
    assert ran.json["player"] == "bot:sensible" and "sees that bot's hand" in ran.err
    assert "Warning" not in cli("token", "new", "botanist").err


def test_an_archive_with_a_tournament_and_a_macs_files_verifies_until_a_match_is_missing(cli):
    bundle = Bundle.parse((SEEDS / "tournament.jsonl").read_bytes())
    for log in (bundle.tournament, *bundle.matches):
        (folder := Path("archive", log.game)).mkdir(parents=True, exist_ok=True)
        (last := folder / f"{log.match_id}.jsonl").write_bytes(log.dump())
        (folder / f"._{last.name}").write_bytes(b"\0\5\26\7Mac OS X")
    ran, files = (
        cli("verify", "archive", "--key", SEEDS / "tournament.pub"),
        1 + len(bundle.matches),
    )
    assert ran.code == 0 and f"{files} of {files} files are OK" in ran.out
    last.unlink()
    ran = cli("verify", "archive")
    assert ran.code == 1 and "missing" in ran.out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_key_files_are_read_however_an_editor_saved_them(cli, encoding):
    key, old = cli("key", "new").out.strip(), SEED_KEY.read_text().strip()
    secret = Path("data/signing.key")
    secret.write_bytes(secret.read_text().encode(encoding))
    Path("data/signing.key.retired").write_bytes(f"# 2025\r\n{old.upper()}\r\n".encode(encoding))
    newest = cli("key", "rotate").out.strip()
    assert cli("key", "show", "--all").out.split() == [newest, key, old]


def test_a_key_file_that_is_damaged_or_huge_is_refused(cli):
    cli("key", "new")
    Path("data/signing.key.retired").write_text("\nabc\n")
    ran = cli("key", "show", "--all")
    assert ran.code == 2 and "Line 2 of" in ran.err
    for words in ("key", "show", "--key-file"), ("verify", SEED, "--key"):
        ran = cli(*words, "/dev/zero")
        assert ran.code == 2 and "larger than 1 MiB" in ran.err


@pytest.mark.parametrize(
    ("start", "part", "end"),
    [(b"[", b"{},", b"{}]"), (b"", b"{}\n", b""), (b'{"events":[', b"{},", b'{}],"version":1}')],
)
def test_junk_is_refused_without_being_built(cli, start, part, end):
    size = Path("junk").write_bytes(start + part * 600_000 + end)
    cli("verify", SEED_KEY)  # So that no import is measured.
    tracemalloc.start()
    ran, peak = cli("verify", "junk"), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ran.code == 2 and "not a turnlog export" in ran.err and peak < 4 * size


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{\n"a": 1,\n"b": oops\n}', "line 3"), ('{"data": {"logs": [1, 2', "it is cut off")],
)
def test_broken_json_is_called_that(cli, text, cause):
    Path("file").write_text(text)
    for words in ("verify",), ("replay",), ("tournament", "verify"), ("verify", SEED, "--receipt"):
        ran = cli(*words, "file")
        assert ran.code == 2 and f"JSON is broken: {cause}" in ran.err, words


def test_an_export_is_the_same_when_spread_over_lines_or_gathered_into_an_array():
    values = [json.loads(line) for line in SEED.read_bytes().splitlines()]
    spread = "\n".join(json.dumps(each, indent=1) for each in values)
    for text in spread, json.dumps(values), json.dumps(values, indent=2):
        assert Log.parse(text.encode()).dump() == SEED.read_bytes()
