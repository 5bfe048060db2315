"""Each test has a Redis and a gateway of its own, to break."""

import asyncio
import signal
import socket

import psutil

from tests.services.gateway.support import Site, bearer, issue, listening, play, refusal, start
from tests.support.stack import alive, eventually

VERSIONS = "/v1/feed/versions?of=thebes/none"
NAMES = "/v1/names?player=ann"
BODIES = {
    "/v1/members": {"name": "Ann", "invite": "0" * 40},
    "/v1/members/preview": {"invite": "0" * 40},
    "/v1/logins": {"code": "0" * 40},
    "/v1/logins/preview": {"code": "0" * 40},
}


async def until_its_end(events):
    while event := await events.next():
        yield event


async def test_with_redis_down_routes_answer_503_and_all_recovers_by_itself(stack):
    stack.serve("lost_cities")
    site = Site(stack, "--read-seconds", 2)
    async with stack.client() as client, site.http() as http:
        match_id, path = await start(client, "ann", "bob")
        bob = await issue(client, "bob")

        async def ready():
            return (await http.get("/readyz")).status_code == 200

        async with (
            listening(http, f"{path}/events", last_id="1") as records,
            listening(http, "/v1/turns", bob) as turns,
            listening(http, VERSIONS) as versions,
        ):
            stack.server.kill()
            # This one ends, so that a page can say that the server is away.
            assert [each.name async for each in until_its_end(versions)][-1] == "failure"

            async def lease_ended():
                return (await http.get("/v1/games", headers=bearer(bob))).status_code != 200

            await eventually(lease_ended)
            paths = (await http.get("/openapi.json")).json()["paths"]
            for template in (each for each in paths if each.startswith("/v1")):
                url = template.format(
                    game="lost_cities", match_id=match_id, token_id=bob.id, player="ann"
                )
                url += "?player=ann" * url.endswith(("/ratings", "/players"))
                url = next((each for each in (VERSIONS, NAMES) if each.startswith(f"{url}?")), url)
                for method, operation in paths[template].items():
                    needs_token = {} not in operation["security"] or url == "/v1/games"
                    response = await http.request(
                        method,
                        url,
                        headers=bearer(bob) if needs_token else {},
                        json=BODIES.get(url),
                    )
                    assert refusal(response) == (503, "unavailable"), url
                    assert "127.0.0.1" not in response.text
            assert not await ready()
            assert (await http.get("/healthz")).status_code == 200

            stack.server.start()
            await eventually(ready)
            await play(client, match_id)
            assert (await records.next()).id == "2"
            assert (await turns.next()).data["version"] == 2
        assert len((await http.get(path, headers=bearer(bob))).json()["hand"]) == 8

        server = psutil.Process((await client.bus.redis.info("server"))["process_id"])
        server.suspend()
        try:
            assert refusal(await http.get(path)) == (503, "unavailable")
        finally:
            server.resume()
        await eventually(ready)
    assert "Cannot reach Redis" in site.output


async def test_a_command_with_no_reply_is_said_to_be_unknown_and_is_played_once(stack):
    site = Site(stack, "--reply-seconds", 1)
    async with stack.client() as client, site.http() as http:
        ann, url = bearer(await issue(client, "ann")), "/v1/lost_cities/matches"
        lost = await http.post(url, headers=ann, json={})
        assert refusal(lost) == (504, "unknown_outcome")
        assert "unknown" in lost.json()["error"]["message"]
        stack.serve("lost_cities")

        async def resent():
            reply = await http.post(url, headers=ann, json={"id": lost.json()["id"]})
            return reply.status_code != 504 and reply.json()

        assert (await eventually(resent))["duplicate"]
        assert len((await http.get(url)).json()["matches"]) == 1


async def test_limits_hold_for_each_caller_and_spare_the_others(stack):
    site = Site(stack, "--rate", 1, "--burst", 8, "--streams", 2, "--caller-streams", 1)
    async with stack.client() as client, site.http() as http:
        ann, again, bob, operator = [
            await issue(client, who) for who in ("ann", "ann", "bob", None)
        ]
        async with listening(http, "/v1/turns", ann):
            second = await http.get("/v1/feed", headers=bearer(again))
            assert refusal(second) == (429, "too_many_streams")
            async with listening(http, "/v1/turns", bob):
                assert refusal(await http.get("/v1/feed")) == (503, "busy")

        async def all_closed():
            return "open_streams 0.0" in (await http.get("/metrics", headers=bearer(operator))).text

        await eventually(all_closed)
        for headers in (bearer(ann), {"authorization": "Bearer guess"}):
            answers = [await http.get("/v1/me", headers=headers) for _ in range(30)]
            limited = next(answer for answer in answers if answer.status_code == 429)
            assert limited.headers["retry-after"] == "1"
        assert (await http.get("/v1/me", headers=bearer(bob))).status_code == 200
        for _ in range(30):
            assert (await http.get("/v1/me", headers=bearer(operator))).status_code == 200


async def test_a_reader_that_stalls_holds_nobody_up_and_loses_nothing(stack):
    stack.serve("lost_cities")
    site = Site(stack)
    # 20 MB of records: far more than sockets hold.
    labels, count = {f"label{n}": "界" * 256 for n in range(16)}, 800
    async with stack.client() as client, site.http() as http:
        with socket.socket() as stalled:
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
            stalled.connect(("127.0.0.1", site.port))
            stalled.sendall(b"GET /v1/feed?game=lost_cities&after=0 HTTP/1.0\r\n\r\n")
            async with listening(http, "/v1/feed?game=lost_cities") as events:
                await asyncio.gather(*(start(client, labels=labels) for _ in range(count)))
                ids = [(await events.next()).id for _ in range(count)]
            assert ids == [f"lost_cities:{n}" for n in range(1, count + 1)]
            late = (line[4:-1].decode() for line in stalled.makefile("rb") if line[:4] == b"id: ")
            assert [next(late) for _ in range(count + 1)] == ["lost_cities:0", *ids]


async def test_a_gateway_outlives_its_helpers_and_they_do_not_outlive_it(stack):
    stack.serve("lost_cities")
    site = Site(stack)
    async with stack.client() as client, site.http() as http:
        match_id, path = await start(client, "ann", "bob")
        bob = await issue(client, "bob")
        assert (await http.get(f"{path}/picture.png")).status_code == 200
        for child in psutil.Process(site.process.pid).children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()
        assert (await http.get(f"{path}/picture.png?width=99")).status_code == 200

        taken = stack.run("gateway", "--http-port", site.port)
        assert taken.returncode == 1 and "already in use" in taken.stderr
        async with listening(http, "/v1/turns", bob) as turns:
            last_id = await turns.bookmark()
            site.process.send_signal(signal.SIGTERM)
            assert await turns.next() is None
        assert site.process.wait(60) == 0 and "Traceback" not in site.output

        await play(client, match_id)
        site = Site(stack, port=site.port)
        async with listening(http, "/v1/turns", bob, last_id) as turns:
            assert (await turns.next()).data["version"] == 2
        await http.get(f"{path}/verdict")
        children = psutil.Process(site.process.pid).children()
        site.process.kill()
        assert children
        await eventually(lambda: not any(alive(child.pid) for child in children))
