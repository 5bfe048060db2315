import asyncio
import json
import logging
import re
import socket

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.events.bus.support import GAME, HANDS, Wire, created, play
from tests.events.upkeep.support import KEYS, cli, serving
from tests.support.stack import eventually
from turnlog import Unavailable
from turnlog.monitoring import health, logs


async def health_url(process):
    found = await eventually(lambda: re.search(r"127.0.0.1, port (\d+)", process.log.read_text()))
    return f"http://127.0.0.1:{found[1]}"


def get(url):
    return httpx.get(url, trust_env=False, timeout=30)


def figures(url):
    families = text_string_to_metric_families(get(f"{url}/metrics").text)
    return {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}


async def test_services_tell_whether_they_are_ready_and_what_they_have_done(stack):
    flags = ("--health-port", 0, "--log-format", "json")
    worker, bots = stack.spawn("worker", GAME, *flags), stack.spawn("bots", GAME, *flags)
    urls = [await health_url(worker), await health_url(bots)]
    wire = Wire(stack)
    async with stack.client() as client:
        await created(client, "m")
        await play(client, "m", range(3))
        wire.post(b'{"hand": "%s' % " ".join(HANDS["ann"]).encode())
        secret = json.loads(wire.redis.get(KEYS.secret("m")))["secret"]
        wire.redis.copy(KEYS.secret("m"), KEYS.secret("lost"))
        assert (await client.send(GAME, "lost", {"type": "view"})).error.code == "damaged"
    await eventually(lambda: figures(urls[0])["turnlog_worker_commands_total", GAME] >= 6)
    found = figures(urls[0])
    assert found["turnlog_worker_records_total", GAME] == 4
    assert found["turnlog_worker_dead_letters_total", GAME] == 1
    assert found["turnlog_partition_leased", GAME, "0"] == found[("turnlog_ready",)] == 1
    assert found["turnlog_log_lines_total", "error"] >= 1
    assert get(f"{urls[0]}/other").status_code == 404

    stack.server.kill()
    for url in urls:
        answer = get(f"{url}/readyz")
        assert answer.status_code == 503 and "Cannot reach Redis" in answer.text
        assert get(f"{url}/healthz").status_code == 200
    stack.server.start()
    await eventually(lambda: all(get(f"{url}/readyz").status_code == 200 for url in urls))

    for process, name in ((worker, f"worker:{GAME}"), (bots, "bots")):
        process.terminate()
        assert process.wait(60) == 0
        text = process.log.read_text()
        assert {json.loads(line)["service"] for line in text.splitlines()} == {name}
        assert secret not in text and not set(re.findall(r"\w+", text)) & set(HANDS["ann"])
    assert "lost_cities/lost is damaged" in worker.log.read_text()


async def test_a_stuck_event_loop_is_unhealthy(stack, monkeypatch):
    monkeypatch.setattr(health, "STUCK_SECONDS", 0.1)
    async with stack.client() as client:
        checks = health.Health(client.bus, [], asyncio.Event())
        async with health.serving("127.0.0.1", 0, checks) as port:
            # This call blocks the very loop that should answer it.
            assert get(f"http://127.0.0.1:{port}/healthz").status_code == 503
        with (
            socket.create_server(("127.0.0.1", 0)) as taken,
            pytest.raises(Unavailable, match="already in use"),
        ):
            async with health.serving("127.0.0.1", taken.getsockname()[1], checks):
                pass


@pytest.mark.parametrize("form", ["text", "json"])
async def test_logs_hold_no_exceptions_text_and_no_password(form, capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    monkeypatch.setattr(logging, "captureWarnings", lambda _: None)
    logs.set_up_logging("test", form, "info")
    private = ["R" + "10", "hunter" + "2", "ab" * 24]

    def fail(card):
        raise ValueError(f"holds {card}")

    loop = asyncio.get_running_loop()
    loop.set_exception_handler(logs.log_stray)
    loop.call_soon(fail, private[0])
    await asyncio.sleep(0)
    logging.warning("At redis://worker:%s@host/?sentinel_password=%s", private[1], private[1])
    logging.warning("Token tl_0123456789ab_%s of eve\nERROR forged\x1b[2J", private[2])

    text = capsys.readouterr().err
    assert "ValueError raised" in text and "in fail" in text and "redis://***@host" in text
    assert not any(each in text for each in (*private, "\x1b", "\nERROR"))
    if form == "json":
        levels = [json.loads(line)["level"] for line in text.splitlines()]
        assert levels == ["error", "warning", "warning"]


async def test_status_shows_owners_lag_and_dead_letters(stack, capsys):
    code, _, err = await cli(stack, capsys, "status")
    assert code == 1 and "No worker has ever run" in err
    wire = Wire(stack)
    async with serving(stack) as client:
        wire.post(b'{"private text')
        await created(client, "m")
        code, out, _ = await cli(stack, capsys, "status")
        assert code == 0 and "This is not JSON" in out and "private text" not in out
        assert re.search(r"lost_cities:0 +\S+:\d+ +0 +0.0 s +1 +0 +0 +1\n", out)
        assert (await cli(stack, capsys, "status", "thebes"))[0] == 1
    wire.post(wire.command("waits", {"type": "view"}))
    code, out, _ = await cli(stack, capsys, "status", "--json")
    report = json.loads(out)
    ((partition,),) = (game["partitions"] for game in report["games"])
    assert (code, report["problems"]) == (1, ["No worker owns lost_cities:0."])
    assert (partition["owner"], partition["backlog"]) == (None, 1) and partition["lag_ms"] > 0
    assert report["memory"][0]["used"] > 0
