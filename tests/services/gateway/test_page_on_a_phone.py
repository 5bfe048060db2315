"""Making moves at 390 by 720, and by keyboard."""

import time

import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import DESKTOP, PHONE, accessible, browsing, fits, shows
from tests.services.gateway.clicking import tap
from tests.services.gateway.support import issue, play, start, unique

# Those of the elements that lie off the screen, or whose middle or foot is under something else.
OUT_OF_SIGHT = """all => all.filter((each) => {
    const { left, right, top, bottom } = each.getBoundingClientRect();
    const over = (y) => document.elementFromPoint((left + right) / 2, y);
    const seen = each.closest(".board") ?? each;
    return left < 0 || right > innerWidth
        || ![(top + bottom) / 2, bottom - 2].every((y) => seen.contains(over(y)));
}).map((each) => each.textContent)"""
MOVE_TO = """(button, { x, y }) => {
    Object.assign(button.style, {position: "fixed", left: `${x - 9}px`, top: `${y - 9}px`});
}"""
COUNT_CHOICES = """() => {
    window.taps = 0;
    addEventListener("click", ({ target }) => (taps += !!target.closest("button, [data-pick]")));
}"""


async def sit(browser, client, game, device=PHONE, **fields):
    ann = unique("ann")
    match_id, _ = await start(client, ann, "bob", game=game, **fields)
    token = (await issue(client, ann)).token
    page = await browser.open(f"/matches/{game}/{match_id}#token={token}", device)
    await page.wait_for_selector(".board svg[data-picked]")
    return page, match_id, ann


async def in_sight(page, selector):
    assert await page.locator(selector).count() > 0
    assert await page.locator(selector).evaluate_all(OUT_OF_SIGHT) == []


async def previews(page, picked):
    await page.wait_for_selector(f'.board svg[data-picked^="{picked}"]')


@pytest.mark.parametrize("game", ["lost_cities", "carcassonne", "thebes"])
async def test_a_double_tap_is_one_tap(site, client, game):
    async with browsing(site.url) as browser:
        page, match_id, _ = await sit(browser, client, game)
        devtools, now = await page.context.new_cdp_session(page), time.time()
        await page.evaluate(COUNT_CHOICES)
        box = await page.locator(".picker .choices button").first.bounding_box()
        spot = {"x": box["x"] + 20, "y": box["y"] + 10, "button": "left", "clickCount": 1}
        for at in (now, now + 0.15):
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "timestamp": at, **spot}
                await devtools.send("Input.dispatchMouseEvent", event)
            # The worst case: one of the next choices has come to lie under the finger.
            await page.locator(".picker .choices button").first.evaluate(MOVE_TO, spot)
        assert await page.evaluate("window.taps") == 1
        await expect(page.locator(".trail")).to_be_visible()
        assert (await client.public_view(game, match_id)).version == 1


async def test_the_panel_leaves_the_hand_in_sight_and_there_is_one_clock(site, client):
    async with browsing(site.url) as browser:
        page, match_id, _ = await sit(browser, client, "lost_cities", clock={"seconds": 900})
        await in_sight(page, ".board .next, .picker button:visible, .clocks b")
        assert "15:00" in await page.text_content(".board [data-clock]")
        await expect(page.locator(".board [data-clock]:visible")).to_have_count(0)
        await play(client, match_id, 2)
        await shows(page, 3)
        await expect(page.locator(".caption p")).to_have_count(2)
        await in_sight(page, ".board .next, .picker button:visible, .caption p")
        await accessible(page)

        await page.get_by_label("Confirm each move").check()
        await page.reload()
        await expect(page.get_by_label("Confirm each move")).to_be_checked()


async def test_thebes_shows_each_choice_with_its_cost_and_all_since_ones_own_dig(site, client):
    async with browsing(site.url) as browser:
        page, match_id, ann = await sit(browser, client, "thebes")
        for _ in range(200):
            view = await client.public_view("thebes", match_id)
            table, mover = view.table, view.to_move
            if mover == ann and table["digs"] and table["players"][0]["place"] != "warsaw":
                break
            books = [n for n, card in enumerate(table["display"], 1) if card["kind"] == "book"]
            move = {"type": "take", "slot": (books or [1])[0]}
            (await client.send("thebes", match_id, move, player=mover)).unwrap()
        await shows(page, view.version)
        await in_sight(page, ".picker .choices button")
        sites = {dig["site"] for dig in table["digs"]}
        assert await page.locator('.board [data-pick="dig"] circle[r="10"]').count() == len(sites)

        travel = table["players"][0]["travel"]
        await tap(page, '.board [data-pick="exchange"]')
        await expect(page.locator(".trail")).to_contain_text(f"1 week + {travel['warsaw']} travel")
        assert (await client.public_view("thebes", match_id)).version == view.version

        where = min(sites)
        await tap(page, '.board [data-pick="dig"]')
        await previews(page, "dig")
        if len(sites) > 1:
            await tap(page, f'.board [data-pick="{where}"]')
        await previews(page, f"dig {where}")
        if await page.locator('[data-key="spend-none"]').count():
            await tap(page, '[data-key="spend-none"]')
            await previews(page, f"dig {where} spend-none")
        await in_sight(page, ".board .next")
        await expect(page.locator(".board .next").last).to_contain_text(f"+{travel[where]} wk")
        await tap(page, ".board .next >> nth=-1")
        if table["players"][0]["zeppelins"]:
            await tap(page, ".picker .choices button")
        await shows(page, view.version + 1)

        while (view := await client.public_view("thebes", match_id)).to_move != ann:
            move = {"type": "take", "slot": 1}
            (await client.send("thebes", match_id, move, player="bob")).unwrap()
        await expect(page.locator(f'.caption [data-key="{view.version}"]')).to_be_attached()
        await expect(page.locator(".caption p").first).to_contain_text(f"{ann} digs in")
        await in_sight(page, ".caption .own, .picker .choices button")
        assert await fits(page)
        await accessible(page)


@pytest.mark.slow
async def test_a_move_is_made_and_a_match_walked_through_by_keyboard(site, client):
    async with browsing(site.url) as browser:
        page, match_id, _ = await sit(browser, client, "carcassonne", DESKTOP)
        await accessible(page)
        for version in (1, 3):
            while (await client.public_view("carcassonne", match_id)).version == version:
                await page.wait_for_selector(".picker .choices button")
                for _ in range(30):
                    await page.keyboard.press("Tab")
                    if await page.locator(".choices button:focus").count():
                        break
                await page.keyboard.press("Enter")
                assert await page.locator(".picker:focus").count() == 1
                if not await page.locator(".picker button:visible").count():
                    await shows(page, version + 1)
            await play(client, match_id, game="carcassonne")
            await shows(page, version + 2)
        await page.keyboard.press("Home")
        await shows(page, 1)
