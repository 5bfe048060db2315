import subprocess
import sys
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import PHONE, browsing, fits, picture, shows
from turnlog import LocalReferee, Log, Unreadable
from turnlog_gateway import replay_page

NAMES = ["</script><b>ann", "]]>--> שלום"]


@pytest.fixture(scope="module")
def log():
    referee = LocalReferee("lost_cities", seed=1)
    referee.send("m", {"type": "create", "players": NAMES, "options": {"rounds": 1}}).unwrap()
    referee.play_out("m", dict.fromkeys(NAMES, "sensible"))
    return referee.export("m")


async def test_one_file_replays_a_match_with_its_hands_and_gives_its_log_back(log, tmp_path):
    whole, cut = tmp_path / "whole.html", tmp_path / "cut.html"
    whole.write_text(replay_page(log), encoding="utf-8")
    cut.write_text(replay_page(Log(log.records[:5])), encoding="utf-8")
    async with browsing(tmp_path.as_uri()) as browser:
        page = await browser.open(f"{whole.as_uri()}#at=7", PHONE)
        await shows(page, 7)
        assert await page.title() == f"Lost Cities: {', '.join(NAMES)}"
        seventh = await picture(page)
        await page.keyboard.press("ArrowRight")
        await shows(page, 8)
        await page.keyboard.press("ArrowLeft")
        await shows(page, 7)
        assert await picture(page) == seventh
        await page.locator(".hands").get_by_text(NAMES[1]).click()
        assert await picture(page) != seventh
        await expect(page.locator(".verdict")).to_have_text("✓ Verified")
        async with page.expect_download() as download:
            await page.get_by_text("Download the log").click()
        assert Path(await (await download.value).path()).read_bytes() == log.dump()
        assert await fits(page)

        await page.goto(cut.as_uri())
        await shows(page, 5)
        await expect(page.locator(".record")).to_contain_text("unfinished or cut off")
        assert await page.locator(".hands button").count() == 0


def test_a_damaged_log_makes_no_page(log):
    with pytest.raises(Unreadable, match="record 3"):
        replay_page(Log([*log.records[:2], *log.records[3:]], log.seal))


def test_making_a_page_needs_no_server_library():
    probe = "import sys, turnlog_gateway; print({'litestar', 'redis'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"
