import sys

from playwright.async_api import expect

from tests.services.gateway.browser import PHONE, browsing, fits
from tests.services.gateway.support import bearer, issue, unique
from tests.support.shared import ROOT
from tests.support.stack import eventually
from turnlog import Signer
from turnlog_tournaments import Bundle, audit

BOT = ROOT / "examples" / "http_bot.py"


async def organise(http, client, **settings):
    """Creates a tournament with three bots. Gives its id and a way to send it commands."""
    cup, operator = unique("cup"), bearer(await issue(client))

    async def send(**command):
        url = f"/v1/tournaments/{cup}/commands"
        response = await http.post(url, headers=operator, json={"command": command})
        assert response.is_success, response.text

    options = {"rounds": 1, "turn_limit": 10}
    settings = {"game": "lost_cities", "options": options, "auto_close": True, **settings}
    entrants = [{"name": f"Bot {n}", "player": f"bot:random:{n}"} for n in range(3)]
    await send(type="create", settings=settings, entrants=entrants)
    return cup, send


async def test_the_example_bot_plays_a_whole_tournament_with_one_token(
    site, http, client, tmp_path
):
    assert len(BOT.read_text().splitlines()) < 100
    cup, send = await organise(http, client, rounds=2, cut=4, third_place=True, signed=True)
    ann = unique("ann")
    env = {"TURNLOG_TOKEN": (await issue(client, ann)).token, "no_proxy": "*"}
    env["TURNLOG_SIGN"] = str(key := tmp_path / "ann.key")
    bot = site.stack.spawn(site.url, cup, program=(sys.executable, BOT), env=env)

    async def signed_up():
        return (await http.get("/v1/tournaments", params={"player": ann})).json()["matches"]

    await eventually(signed_up)
    await send(type="start")
    await eventually(lambda: bot.poll() is not None)
    assert bot.returncode == 0 and bot.log.read_text().startswith("Winners: ")

    bundle = Bundle.parse((await http.get(f"/v1/tournaments/{cup}/bundle")).content)
    found = audit(bundle, [site.stack.public_key], players={ann: Signer.load(key).public_key})
    assert found.ok and found.players[ann].signed > 4
    assert (
        bundle.tournament
        == Bundle.parse((await http.get(f"/v1/tournaments/{cup}/log")).content).tournament
    )
    endings = [log.record(-1).event("match_ended") for log in bundle.matches]
    assert [end["reason"] for end in endings if ann in end["players"]] == ["completed"] * 4


async def test_a_tournaments_page_takes_an_entry_and_follows_to_the_final(site, http, client):
    cup, send = await organise(http, client, format="knockout", title="Autumn Cup")
    ann = unique("ann")
    async with browsing(site.url) as browser:
        page = await browser.open(f"/#token={(await issue(client, ann)).token}", PHONE)
        await page.locator(f'a[href="/tournaments/{cup}"]').click()
        await page.get_by_role("button", name="Sign up").click()
        await expect(page.locator("main .person")).to_have_count(4)
        await send(type="start")
        link = page.get_by_text("Go to your match")
        match_id = (await link.get_attribute("href")).rpartition("/")[2]
        await send(type="forfeit", match=match_id, who=ann, reason="Went <home>")
        await expect(page.locator(".champion")).to_contain_text("Won by Bot")
        await expect(page.locator(".bracket .table")).to_have_count(3)
        await expect(page.locator(".standings tbody tr")).to_have_count(4)
        await expect(page.locator("main")).to_contain_text("Reason: Went <home>")
        assert await fits(page)
        await page.locator(".bracket .table").last.click()
        await page.get_by_role("link", name="Tournament").click()
        await expect(page.locator("h1")).to_have_text("Autumn Cup")
