"""HTTP as various clients speak it, and query parameters that fit no route."""

import asyncio
import json
import re
from contextlib import closing, suppress

import pytest

from tests.services.gateway.support import bearer, issue, refusal, start
from turnlog import Malformed
from turnlog_gateway.web.query import Query

HEADER = "turnlog-ignored-parameters"


async def exchange(site, request):
    """All that the gateway sends until it closes the connection."""
    reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
    answer = b""
    with closing(writer), suppress(ConnectionError):
        writer.write(request.encode())
        while part := await reader.read(1 << 16):
            answer += part
    return answer


async def test_a_request_that_offers_an_upgrade_keeps_its_body(site, client):
    token, body = (await issue(client, "ann")).token, '{"labels": {"from": "java"}}'
    post = (
        f"POST /v1/thebes/matches HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
        "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    )
    answer = await exchange(site, post * 2 + "GET /healthz HTTP/1.0\r\n\r\n")
    assert re.findall(rb"HTTP/1.1 (\d+)", answer) == [b"201", b"201", b"200"]
    assert answer.count(b'"from":"java"') == 2


async def test_pipelined_requests_are_all_answered_in_order(site):
    pair = "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\nGET /v1/me HTTP/1.1\r\nHost: a\r\n\r\n"
    answer = await exchange(site, pair * 1200 + "GET /healthz HTTP/1.0\r\n\r\n")
    assert re.findall(rb"HTTP/1.1 (\d+)", answer) == [b"200", b"401"] * 1200 + [b"200"]


async def test_a_stream_for_http_1_0_has_no_chunks(site, client):
    match_id, path = await start(client, "ann", "bob")
    await client.send("lost_cities", match_id, {"type": "resign"}, player="bob")
    answer = await exchange(site, f"GET {path}/events HTTP/1.0\r\n\r\n")
    head, _, body = answer.partition(b"\r\n\r\n")
    assert b"chunked" not in head and b"\r" not in body
    assert json.loads(body.rpartition(b"data: ")[2])["version"] == 2


@pytest.mark.parametrize(
    ("head", "status"),
    [
        ("GET /healthz HTTP/1.0\r\nCookie: " + "x" * 50_000 + "\r\n\r\n", b"200"),
        ("GET /healthz HTTP/1.1\r\nCookie: " + "x" * 70_000, b"400"),
        ("GET /healthz HTTP/1.1\r\n" + "A: b\r\n" * 12_000, b"400"),
        ("GET /" + "x" * 70_000, b"400"),
        ("CONNECT localhost:1 HTTP/1.1\r\n\r\n", b"400"),
        ("GET /healthz HTTP/1.0\r\nHost: a/b\r\n\r\n", b"400"),
        ("hello\r\n\r\n", b"400"),
    ],
    ids=["long", "endless header", "endless headers", "endless path", "connect", "host", "no HTTP"],
)
async def test_a_head_is_bounded(site, head, status):
    assert (await exchange(site, head))[9:12] == status


async def test_a_released_route_names_the_parameters_that_it_ignores(http, client):
    _, path = await start(client, "ann", "bob")
    for url, status, named in (
        ("/v1/matches?status=lobby&status=playing&limit=1", 200, None),
        ("/v1/matches?limit=1&limit=2&stauts=lobby&flag", 200, "limit, stauts, flag"),
        (f"{path}?a%0D%0Ab%2C=1", 200, "a%0D%0Ab%2C"),
        (f"{path}/log?version=1", 200, "version"),
        ("/v1/thebes/matches/none?x=1", 404, "x"),
        ("/?utm_source=club", 200, "utm_source"),
    ):
        response = await http.get(url)
        assert (response.status_code, response.headers.get(HEADER)) == (status, named)


def test_a_new_route_refuses_them():
    query = Query("a_new_route", {"limit": False, "game": True})
    assert not query.ignored(b"limit=1&game=a&game=b")
    with pytest.raises(Malformed, match="`limit` may be given only once"):
        query.ignored(b"limit=1&limit=2")
    with pytest.raises(Malformed, match=r"no query parameter `limt`\. This route takes `game`, "):
        query.ignored(b"limt=1")


async def test_a_route_says_which_methods_it_takes(http):
    assert (await http.options("/v1/games")).headers["allow"] == "GET, OPTIONS"
    assert refusal(await http.put("/v1/games")) == (405, "method_not_allowed")


async def test_every_kind_of_answer_has_the_safe_headers(http, client):
    _, path = await start(client, "ann", "bob")
    ann = bearer(await issue(client, "ann"))
    for response in (
        await http.post(f"{path}/commands", headers=ann, json={"command": {"type": "view"}}),
        await http.get(f"{path}/log"),
        await http.get(f"{path}/scene"),
        await http.get("/nowhere"),
        await http.get(path, headers={"authorization": "Bearer wrong"}),
    ):
        headers = response.headers
        assert (headers["cache-control"], headers["x-content-type-options"]) == (
            "no-store",
            "nosniff",
        )
        assert "frame-ancestors 'none'" in headers["content-security-policy"]
        assert int(headers["content-length"]) == response.num_bytes_downloaded


async def test_no_other_site_may_read_or_frame_unless_it_is_allowed(http):
    for path in "/v1/results", "/embed/leaderboards/thebes":
        headers = (await http.get(path, headers={"origin": "https://club.example"})).headers
        assert not any(name.startswith("access-control-") for name in headers)
        assert "Origin" not in headers.get("vary", "")
        assert headers["content-security-policy"].endswith("frame-ancestors 'none'")
