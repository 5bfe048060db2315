"""A tournament's page, as its organiser and its players change it."""

import json
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import PHONE, accessible, browsing, fits, tab_to
from tests.services.gateway.support import issue, unique
from turnlog.log import Signer
from turnlog_tournaments import Bundle

GAME = "lost_cities"


async def organise(client, players, **settings):
    """Gives the tournament's id, and a way to send it commands."""
    cup = unique("cup")

    async def send(kind, player=None, **fields):
        (await client.send("tournaments", cup, {"type": kind, **fields}, player=player)).unwrap()

    settings = {"game": GAME, "seeding": "entry", "auto_rounds": False, **settings}
    await send("create", settings=settings, entrants=[{"name": name} for name in players])
    return cup, send


async def visit(browser, client, cup, player):
    token = (await issue(client, player)).token
    return await browser.open(f"/tournaments/{cup}#token={token}", PHONE)


@pytest.mark.slow
async def test_tables_say_how_they_stand_and_rulings_name_their_match(site, client):
    ann = unique("ann")
    cup, send = await organise(client, [ann, "bob", "cy"], rounds=2)
    async with browsing(site.url) as browser:
        page = await visit(browser, client, cup, ann)
        progress, table = page.locator(".progress"), page.locator(".table.mine")
        own = page.get_by_role("link", name="Go to your match")
        await expect(progress).to_have_text("Waiting for the organiser to start it.")
        await send("start")
        await expect(progress).to_have_text("Waiting for 1 result: 1 at check-in.")
        await expect(page.locator(".table .tag")).to_have_text(["Check-in", "Bye"])
        await expect(page.locator(".standings th", has_text="Byes")).to_be_visible()

        first = (await own.get_attribute("href")).rpartition("/")[2]
        players = (await client.public_view(GAME, first)).players
        [other] = set(players) - {ann}
        for player in players:
            await client.join(GAME, first, player)
        (await client.send(GAME, first, {"type": "pause"})).unwrap()
        await expect(table.locator(".tag")).to_have_text("Paused")

        (await client.send(GAME, first, {"type": "abort"})).unwrap()
        await expect(table.locator(".tag")).to_have_text("Aborted")
        await expect(progress).to_contain_text("1 aborted, in need of a ruling")
        await expect(own).to_have_count(0)
        await expect(page.locator(".own")).to_contain_text("Your match was aborted")
        await accessible(page)

        await send("replay", match=first, reason="Power <cut>")
        second = (await own.get_attribute("href")).rpartition("/")[2]
        assert second != first
        for player in players:
            await client.join(GAME, second, player)
        (await client.send(GAME, second, {"type": "resign"}, player=other)).unwrap()
        await expect(table.locator(".winner .name")).to_have_text(ann)
        await expect(progress).to_contain_text("to call the next round")

        await send("forfeit", match=second, who=ann, reason="Took advice")
        await expect(table.locator(".winner .name")).to_have_text(other)
        await expect(table.locator(".tag")).to_have_text("Forfeit")
        await expect(table).to_contain_text(f"A ruling replaced the played result: {ann} won")
        await expect(table).to_contain_text("Match 1: set aside")
        rulings = page.locator(".rulings li")
        await expect(rulings).to_contain_text(["Reason: Power <cut>", "Reason: Took advice"])
        for at, match_id in enumerate([first, second]):
            link = rulings.nth(at).get_by_role("link")
            await expect(link).to_have_text(f"Round 1, table 1: {' v '.join(players)}")
            await expect(link).to_have_attribute("href", f"/matches/{GAME}/{match_id}")

        home = await browser.tab(page, f"/?player={ann}&status=finished")
        await expect(home.locator(".row", has_text=second)).to_be_visible()
        await expect(home.locator(".row .winner")).to_have_count(0)
        await home.close()

        await send("next_round")
        await expect(progress).to_contain_text("at check-in")
        await send("abort", reason="The hall closed")
        await expect(progress).to_have_text("Called off: The hall closed")
        await expect(own).to_have_count(0)
        await expect(page.locator(".table .tag").first).to_have_text("Called off")
        await accessible(page)
        assert await fits(page)


@pytest.mark.slow
async def test_signing_up_is_offered_where_it_works_and_withdrawing_warns(site, client):
    ann, late = unique("ann"), unique("late")
    cup, send = await organise(client, ["bob", "cy"], rounds=2, in_person=True)
    async with browsing(site.url) as browser:
        page = await visit(browser, client, cup, ann)
        await tab_to(page.get_by_role("button", name="Sign up"), "Enter")
        await expect(page.locator(".own")).to_contain_text("You are signed up.")
        await send("start")
        await expect(page.locator(".progress")).to_contain_text("organiser to enter 1 result")

        warnings = []

        async def answer(dialog):
            warnings.append(dialog.message)
            await (dialog.accept() if len(warnings) > 1 else dialog.dismiss())

        page.on("dialog", answer)
        await tab_to(page.get_by_role("button", name="Withdraw"), "Enter")
        await page.keyboard.press("Enter")
        await expect(page.locator(".own")).to_contain_text("You have withdrawn")
        assert len(warnings) == 2 and "Only the organiser can bring you back" in warnings[0]
        await expect(page.get_by_role("button", name="Sign up")).to_have_count(0)

        page = await visit(browser, client, cup, late)
        await expect(page.get_by_role("button", name="Sign up")).to_be_visible()
        await send("set_result", match=f"t.{cup}.1.1.1", ranks=[1, 2], reason="Played")
        await send("next_round")
        await expect(page.locator(".own")).to_contain_text("It takes no more entries.")
        await expect(page.get_by_role("button", name="Sign up")).to_have_count(0)


async def test_an_update_keeps_scroll_and_focus_and_clears_a_failed_download(site, client):
    players = [f"A player called {n}" for n in range(24)]
    cup, send = await organise(client, players, rounds=2, in_person=True)
    await send("start")
    async with browsing(site.url) as browser:
        page = await browser.open(f"/tournaments/{cup}", PHONE)
        button = page.get_by_role("button", name="Download the bundle")
        busy = {"ok": False, "error": {"code": "busy", "message": "Too many bundles are queued."}}
        await page.route(
            "**/bundle", lambda route: route.fulfill(status=503, body=json.dumps(busy)), times=1
        )
        await tab_to(button, "Enter")
        await expect(page.locator(".refusal")).to_contain_text("Too many bundles are queued.")
        browser.excuse("503")
        await send("set_result", match=f"t.{cup}.1.1.1", ranks=[1, 2], reason="Played")
        await expect(page.locator(".refusal")).to_be_hidden()

        scroller = page.get_by_role("group", name="Standings")
        await tab_to(scroller)
        await scroller.evaluate("s => { s.scrollLeft = 60; scrollTo(0, 500) }")
        await send("set_result", match=f"t.{cup}.1.2.1", ranks=[2, 1], reason="Played")
        await expect(page.locator(".rulings li")).to_have_count(2)
        await expect(scroller).to_be_focused()
        assert await scroller.evaluate("s => [s.scrollLeft, scrollY]") == [60, 500]

        async with page.expect_download() as download:
            await button.click()
        bundle = Bundle.parse(Path(await (await download.value).path()).read_bytes())
        assert bundle.tournament == await client.export("tournaments", cup)


@pytest.mark.slow
async def test_a_signed_tournament_shows_its_keys_and_the_ruling_that_replaces_one(site, client):
    cup, send = await organise(client, ["bot:random"], signed=True)
    old, new = Signer().public_key, Signer().public_key
    await send("enter", entrants=[{"name": "ann", "key": old}])
    async with browsing(site.url) as browser:
        page = await visit(browser, client, cup, unique("eve"))
        await expect(page.get_by_text("Signed: each player’s own key")).to_be_visible()
        await page.get_by_text("The players’ keys").click()
        await expect(page.locator(".keys code")).to_have_text(old)
        await send("rekey", who="ann", key=new, reason="lost her laptop")
        await expect(page.locator(".rulings")).to_contain_text(f"ann has the new key {new}")
        await expect(page.locator(".keys code")).to_have_text(new)
        assert await fits(page)
        await accessible(page)
