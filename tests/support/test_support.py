"""The tools that other tests lean on."""

import pytest

from tests.support.shared import need
from tests.support.stack import Stack
from tests.support.workers import serving
from turnlog.bus import Partition

CREATE = {"type": "create", "seats": 2}


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip), ("true", pytest.fail)])
def test_a_missing_program_is_skipped_but_fails_in_ci(ci, outcome, monkeypatch, tmp_path):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "present").touch(0o755)
    assert need("absent", "present") == str(tmp_path / "present")
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="absent is") as raised:
        need("absent")
    assert raised.type is outcome.Exception


@pytest.mark.parametrize(("asked", "sync"), [({}, "no"), ({"durable": True}, "always")])
def test_redis_syncs_only_when_asked(asked, sync, tmp_path):
    with Stack(tmp_path, **asked) as stack:
        assert stack.redis().config_get("appendfsync") == {"appendfsync": sync}


async def test_workers_in_process_serve_and_then_free_their_leases(stack):
    lease = Partition("thebes", 0).lease
    workers = stack.serve("thebes", "tournaments")
    async with stack.client() as client:
        assert (await client.send("thebes", "a", CREATE)).ok
    workers.stop()
    assert not stack.redis().exists(lease)
    async with serving(stack, "thebes") as client:
        assert (await client.send("thebes", "b", CREATE)).ok
    assert not stack.redis().exists(lease)
