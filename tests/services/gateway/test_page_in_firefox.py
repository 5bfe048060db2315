import pytest

from tests.services.gateway.browser import DESKTOP, PHONE
from tests.services.gateway.clicking import click_through
from tests.services.gateway.firefox import firefox
from tests.services.gateway.support import issue, start, unique
from turnlog import verify
from turnlog_gateway import replay_page

LEFT, HOME = "\ue012", "\ue011"
SHOWS = "n => document.querySelector('.board')?.dataset.version == n"
TEXT = "selector => document.querySelector(selector)?.textContent"
EXPANSIONS = ["river", "abbot", "inns_and_cathedrals"]


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("game", "options", "device"),
    [
        ("lost_cities", {"rounds": 1, "turn_limit": 20}, DESKTOP),
        ("carcassonne", {"expansions": EXPANSIONS}, PHONE),
        ("thebes", {}, PHONE),
    ],
    ids=["lost_cities", "carcassonne with every expansion", "thebes"],
)
async def test_a_match_is_played_and_replayed(site, client, tmp_path, game, options, device):
    ann = unique("ann")
    token = (await issue(client, ann)).token
    match_id, _ = await start(client, ann, "bot:random", game=game, options=options)
    async with firefox(tmp_path / "profile", device["viewport"]) as tab:
        await tab.goto(f"{site.url}/matches/{game}/{match_id}#token={token}")
        await tab.wait_for(TEXT, ".prompt")
        assert await click_through(tab.wait_for, tab.click) > 10

        log = await client.export(game, match_id)
        assert verify(log).result.reason == "completed"
        key = await tab.evaluate("() => document.querySelector('.signature input').value")
        assert verify(log, players={ann: [key]}).ok
        await tab.wait_for(
            "() => /final log fits/.test(document.querySelector('.receipt')?.innerText)"
        )
        saved, last = tmp_path / "replay.html", len(log.records)
        saved.write_text(replay_page(log), encoding="utf-8")
        for url in (None, saved.as_uri()):
            if url:
                await tab.goto(url)
            await tab.wait_for(SHOWS, last)
            assert await tab.wait_for(TEXT, ".verdict") == "✓ Verified"
            end = await tab.evaluate(TEXT, ".board")
            await tab.press(LEFT)
            await tab.wait_for(SHOWS, last - 1)
            await tab.press(HOME)
            await tab.wait_for(SHOWS, 1)
            assert await tab.evaluate(TEXT, ".board") != end
            assert await tab.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
