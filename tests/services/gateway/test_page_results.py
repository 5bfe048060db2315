"""How a match's page tells its end, and links to its moves."""

from playwright.async_api import expect

from tests.services.gateway.browser import PHONE, accessible, browsing, shows
from tests.services.gateway.support import play, start, unique
from tests.support.stack import eventually


async def test_a_result_that_a_ruling_overturns_says_so_at_once(site, client):
    cup, players = unique("cup"), [unique("ann"), unique("bob")]

    async def organise(**command):
        (await client.send("tournaments", cup, command)).unwrap()

    async def started():
        return (await client.matches("lost_cities", player=players[0])).matches

    settings = {"game": "lost_cities", "format": "round_robin", "check_in": None}
    entrants = [{"name": each, "player": each} for each in players]
    await organise(type="create", settings=settings, entrants=entrants)
    await organise(type="start")
    await eventually(started)
    match_id = (await started())[0].match_id
    (await client.send("lost_cities", match_id, {"type": "resign"}, player=players[1])).unwrap()
    async with browsing(site.url) as browser:
        page = await browser.open(f"/matches/lost_cities/{match_id}", PHONE)
        await expect(page.locator(".status")).to_contain_text(f"{players[0]} wins")
        assert await page.locator(".ruling").count() == 0

        await organise(type="forfeit", match=match_id, who=players[0], reason="Had <help>")

        await expect(page.locator(".ruling")).to_contain_text("This result does not count.")
        await expect(page.locator(".ruling")).to_contain_text("forfeits. Reason: Had <help>")
        await expect(page.locator(".ruling")).to_be_in_viewport()
        await expect(page.locator(".status")).to_contain_text("Set aside by a ruling")
        await accessible(page)


async def test_every_move_has_a_link_and_a_match_called_off_gives_its_reason(site, client):
    match_id, _ = await start(client, "ann", "bob")
    await play(client, match_id, 2)
    async with browsing(site.url) as browser:
        page = await browser.open(f"/matches/lost_cities/{match_id}")
        await page.locator(".moves a").nth(2).click()
        await page.wait_for_url("**#at=3")
        await play(client, match_id)
        await page.reload()
        await expect(page.locator(".counter")).to_have_text("3 / 4")
        await page.get_by_text("Back to the live match").click()
        await shows(page, 4)

        abort = {"type": "abort", "reason": "The <hall> closed"}
        (await client.send("lost_cities", match_id, abort)).unwrap()

        await expect(page.locator(".status")).to_have_text("The match is called off.")
        await expect(page.locator(".caption")).to_contain_text("Reason: The <hall> closed")
        await expect(page.locator(".verdict")).to_be_visible()
        await page.keyboard.press("End")
        await page.wait_for_url("**#at=5*")
        await accessible(page)
