"""Getting in, the form for a new match, and the lobby."""

import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import PHONE, accessible, browsing, fits, tab_to
from tests.services.gateway.support import issue, start, unique


async def created(client, page):
    await page.wait_for_url("**/matches/**")
    game, match_id = page.url.split("/")[-2:]
    return (await client.records(game, match_id))[0].events[0]


@pytest.mark.slow
async def test_a_match_is_started_by_keyboard_and_its_lobby_lets_a_visitor_in(site, client):
    ann, bob = unique("ann"), unique("bob")
    async with browsing(site.url) as browser:
        page = await browser.open(f"/#token={(await issue(client, ann)).token}", PHONE)
        await expect(page.get_by_role("link", name="New match")).to_be_in_viewport()
        await tab_to(page.get_by_role("link", name="New match"), "Enter")
        for label, typed in [
            *(("Game", "Carc"), ("Players", "3"), ("Seat 2", "You"), ("Seat 3", "Open")),
            *(("Clock", "5"), ("Land Surveyors", "The original")),
        ]:
            await tab_to(page.get_by_role("combobox", name=label))
            await page.keyboard.type(typed)
        await tab_to(page.get_by_label("The River"), "Space")
        await expect(page.locator("form")).to_contain_text("With Land Surveyors 2: five, four")
        await accessible(page)
        assert await fits(page)
        await tab_to(page.get_by_role("button", name="Start"), "Enter")

        event = await created(client, page)
        assert (event["players"], event["seats"]) == (["bot:sensible", ann], 3)
        assert event["clock"] == {"seconds": 300, "increment": 5}
        await expect(page.locator(".settings dd")).to_contain_text(
            ["5 minutes each, plus 5 seconds a move", "The original 12", "The River"]
        )
        await expect(page.locator(".seats li")).to_contain_text(["Ready", "Ready", "Open seat"])
        await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        await tab_to(page.get_by_role("button", name="Copy the link"), "Enter")
        await expect(page.locator(".lobby .invitation")).to_contain_text("Copied.")
        link = await page.evaluate("navigator.clipboard.readText()")
        assert link == page.url.partition("#")[0]
        await accessible(page)

        guest = await browser.open(link, PHONE)
        await expect(guest.locator("main")).to_contain_text("ask the organiser for a link")
        await accessible(guest)
        assert await fits(guest)
        await tab_to(guest.get_by_label("Your link"))
        await guest.keyboard.insert_text(f"{site.url}/#token={(await issue(client, bob)).token}")
        await guest.keyboard.press("Enter")
        await tab_to(guest.get_by_role("button", name="Take a seat"), "Enter")
        await expect(page.locator(".seats")).to_have_count(0)
        view = await client.public_view("carcassonne", link.rpartition("/")[2])
        assert view.players == ["bot:sensible", ann, bob]


async def test_a_refusal_stands_beside_its_cause_and_seats_keep_their_order(site, client):
    ann, bob = unique("ann"), unique("bob")
    async with browsing(site.url) as browser:
        page = await browser.open(f"/new#token={(await issue(client, ann)).token}", PHONE)

        def menu(label):
            return page.get_by_role("combobox", name=label)

        async def refused(cause, words):
            await page.get_by_role("button", name="Start").click()
            refusal = page.locator(f'.part[data-key="{cause}"] .refusal')
            await expect(refusal).to_contain_text(words)
            await expect(refusal).to_be_in_viewport()
            await expect(page.locator(".faulty :focus")).to_have_count(1)

        await menu("Game").select_option("Lost Cities")
        await page.get_by_label("Rounds").fill("51")
        await refused("options.rounds", "50")

        await menu("Game").select_option("Carcassonne")
        await menu("Players").select_option("6")
        await refused("options.expansions", "A sixth needs “Inns & Cathedrals”")
        await accessible(page)
        await page.get_by_label("Inns & Cathedrals").check()
        await expect(page.locator(".refusal")).to_have_count(0)

        await page.locator("form summary").click()
        await page.get_by_label("Siege (city)").check()
        await page.locator("form summary", has_text="Siege (city)").click()
        await refused("options.leave_out", "“Leave out” need “Land Surveyors”")
        await page.get_by_label("Siege (city)").uncheck()

        await menu("Seat 2").select_option("By name")
        await page.get_by_label("Who takes seat 2").fill(ann)
        await refused("seats", "cannot take two seats")
        await page.get_by_label("Who takes seat 2").fill(bob)

        await menu("Seat 5").select_option("Open seat")
        await expect(menu("Seat 6")).to_have_value("open")
        await expect(menu("Seat 6")).to_be_disabled()
        await menu("Clock").select_option("Another clock")
        await page.get_by_role("spinbutton", name="Time each").fill("7")
        await page.get_by_role("button", name="Start").dblclick()
        event = await created(client, page)
        assert event["players"] == [ann, bob, "bot:sensible", "bot:sensible:4"]
        assert (event["seats"], event["clock"]) == (6, {"seconds": 420})
        assert len((await client.matches("carcassonne", player=ann)).matches) == 1
        browser.excuse("400")


@pytest.mark.slow
async def test_a_clock_takes_days_and_a_cap_and_the_lobby_is_not_live(site, client):
    async with browsing(site.url) as browser:
        token = (await issue(client, unique("ann"))).token
        page = await browser.open(f"/new#token={token}", PHONE)

        async def give(label, count, unit):
            await page.get_by_role("spinbutton", name=label).fill(count)
            await page.get_by_label(f"Unit: {label}").select_option(unit)

        await page.get_by_role("combobox", name="Seat 2").select_option("Open seat")
        await page.get_by_role("combobox", name="Clock").select_option("Another clock")
        await give("Time each", "3", "days")
        await give("Added a move", "12", "hours")
        await give("Up to", "2", "days")
        await page.get_by_role("button", name="Start").click()
        await expect(page.locator("[data-key=clock] .refusal")).to_contain_text("is below the time")
        browser.excuse("400")
        await accessible(page)
        await give("Up to", "7", "days")
        await page.get_by_role("button", name="Start").click()
        clock = (await created(client, page))["clock"]
        assert clock == {"seconds": 259_200, "increment": 43_200, "max_seconds": 604_800}
        await expect(page.locator(".title .tag")).to_have_text("Waiting")

        await page.goto("/new")
        menu = page.get_by_role("combobox", name="Clock")
        await menu.select_option("Another limit for each move")
        await page.get_by_role("button", name="Start").click()
        assert (await created(client, page))["clock"] == {"move_seconds": 172_800}


@pytest.mark.slow
async def test_visitors_and_operators_are_told_how_to_play(site, client):
    match_id, _ = await start(client, "a", "b", check_in=600)
    async with browsing(site.url) as browser:
        page = await browser.open("/", PHONE)
        for address in "/", "/new", f"/matches/lost_cities/{match_id}":
            await page.goto(address)
            await expect(page.get_by_text("turnlog invite new")).to_be_in_viewport()
        await page.goto(f"/new#token={(await issue(client)).token}")
        await expect(page.locator("main")).to_contain_text("An operator has no seat")
