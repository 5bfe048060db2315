import json
from base64 import b64encode

import pytest

from tests.events.upkeep.support import cli, resigned
from tests.services.history.webhooks.support import delivering
from tests.support.stack import eventually
from turnlog.protocol import Malformed
from turnlog_history.webhooks.receiver import check_url


async def test_add_test_list_and_remove(stack, client, receiver, capsys):
    async def webhook(*words):
        return await cli(stack, capsys, "webhook", *words)

    async def shows_the_error():
        return "HTTP 404 Not Found." in (table := (await webhook("list"))[1]) and table

    assert "no webhooks" in (await webhook("list"))[1]
    url = receiver.url.replace("//", "//club:hunter2@")
    added = json.loads((await webhook("add", url, "--on", "turn, match_ended", "--json"))[1])
    id, receiver.secret = added["id"], added["secret"]
    assert added["events"] == ["match_ended", "turn"]
    assert (await webhook("test", id))[0] == 0
    assert receiver.taken[0]["data"] == {"webhook": id}
    login = receiver.requests[0].headers["authorization"]
    assert login == f"Basic {b64encode(b'club:hunter2').decode()}"

    receiver.status = 404
    code, _, errors = await webhook("test", id)
    assert code == 1 and "HTTP 404" in errors
    await resigned(client, "m")
    async with delivering(stack.settings):
        table = await eventually(shows_the_error)
    as_json = (await webhook("list", "--json"))[1]
    assert "1, for " in table and json.loads(as_json)[0]["lag"] == 1
    assert not any(secret in table + as_json for secret in ("hunter2", receiver.secret))

    assert (await webhook("remove", id))[0] == 0
    for action in ("remove", "test"):
        code, _, errors = await webhook(action, id)
        assert code == 1 and f"no webhook '{id}'" in errors
    code, _, errors = await webhook("add", url, "--on", "match_end")
    assert code == 1 and "Did you mean match_ended?" in errors
    assert stack.redis().keys("turnlog:webhooks:*") == []


@pytest.mark.parametrize(
    ("url", "fault"),
    [
        ("", "starts with"),
        ("club.example/hook", "starts with"),
        ("ftp://club.example/", "starts with"),
        ("https://", "valid host"),
        ("https:///hook", "valid host"),
        ("https://[::1/hook", "valid host"),
        ("https://club..example/", "valid host"),
        ("https://xn--/", "valid host"),
        ("https://<host>/hook", "valid host"),
        ("https://club.example:port/", "port"),
        ("https://club.example:70000/", "port"),
        ("https://club.example/a b", "no spaces"),
        ("https://club.example/\r\nx", "control"),
        ("https://club.example/\udcff", "control"),
        ("https://club.example/#hook", "never sent"),
        pytest.param("https://club.example/" + "x" * 2000, "2000", id="long"),
    ],
)
def test_a_bad_url_is_refused_with_its_cause(url, fault):
    with pytest.raises(Malformed, match=fault):
        check_url(url)


def test_usual_urls_are_taken():
    for url in ("HTTPS://club.example", "http://[::1]:81/a?b=c", "https://bücher.example/ü"):
        assert check_url(url) is None
