"""Series, double elimination, groups and a league on the page, on a phone."""

import time

import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import accessible, browsing, fits
from tests.services.gateway.support import unique
from tests.services.gateway.test_page_tournament import GAME, organise, visit

pytestmark = pytest.mark.slow


def card(page, title):
    return page.locator(f'.card[data-key="{title}"]')


async def test_a_series_links_its_games_and_says_which_a_ruling_set_aside(site, client):
    ann = unique("ann")
    cup, send = await organise(client, [ann, "bob"], format="knockout", best_of=3, check_in=None)
    await send("start")
    game = f"t.{cup}.1.1.{{}}".format
    async with browsing(site.url) as browser:
        page = await visit(browser, client, cup, ann)
        lines, figures = page.locator(".table > p"), page.locator(".table b")
        for number, loser in enumerate(["bob", ann, ann], 1):
            await page.get_by_role("link", name=f"Go to your match: game {number}").wait_for()
            if number == 1:
                await send("add_time", match=game(1), who=ann, seconds=60, reason="Doorbell")
            (await client.send(GAME, game(number), {"type": "resign"}, player=loser)).unwrap()
            if number == 1:
                board = await browser.tab(page, f"/matches/{GAME}/{game(1)}")
                onward = board.get_by_role("link", name="Go to your next match")
                await expect(onward).to_have_attribute("href", f"/matches/{GAME}/{game(2)}")
                await expect(onward).to_be_in_viewport()
                await board.close()
        await expect(figures).to_have_text(["1", "2"])
        await expect(lines).to_contain_text([f"1: {ann} won", "2: bob won", "3: bob won"])

        await send("set_result", match=game(2), scores=[9, 3], reason="A slip")
        await expect(figures).to_have_text(["2", "0"])
        await expect(lines).to_contain_text(
            [f"1: {ann} won", "2: set aside", f"2: {ann} won, 9 to 3, by ruling", "3: set aside"]
        )
        await expect(page.locator(".rulings a").last).to_contain_text("Final, table 1, game 2")
        await accessible(page)
        assert await fits(page)

        await lines.first.get_by_role("link").click()
        await expect(page.locator(".notes")).to_have_text("Game 1 of a best of 3. Go to game 3")
        for number in 2, 3:
            await page.goto(f"/matches/{GAME}/{game(number)}")
            await expect(page.locator(".ruling")).to_contain_text("This result does not count.")
            await expect(page.locator(".ruling")).to_contain_text("Reason: A slip")


async def test_a_double_elimination_has_two_brackets_and_its_finals(site, client):
    ann = unique("ann")
    settings = {"format": "double_elimination", "in_person": True, "auto_rounds": True}
    cup, send = await organise(client, [ann, "bob", "cy"], **settings)
    await send("start")
    async with browsing(site.url) as browser:
        page = await visit(browser, client, cup, ann)
        await expect(page.locator(".own")).to_contain_text("You have a bye in this round.")
        for number, table, ranks in (1, 2, [1, 2]), (2, 1, [1, 2]), (3, 1, [1, 1]), (4, 1, [2, 1]):
            title = "Grand final" if number == 4 else f"Round {number}"
            await page.get_by_role("heading", name=title).first.wait_for()
            await send("set_result", match=f"t.{cup}.{number}.{table}.1", ranks=ranks, reason="r")
        await expect(card(page, "Finals").locator("h3")).to_have_text(
            ["Grand final", "Second final"]
        )
        await expect(card(page, "Winners' bracket").locator(".name")).to_have_text(
            [ann, "bob", "cy", ann, "bob"]
        )
        losers = card(page, "Losers' bracket")
        await expect(losers.locator(".name")).to_have_text(["cy", "bob", "cy"])
        await expect(losers).to_contain_text("The tie goes to cy.")
        await accessible(page)
        assert await fits(page)
        await page.reload()
        await losers.scroll_into_view_if_needed()
        await expect(losers.locator("h3").last).to_be_in_viewport(ratio=0.9)


async def test_each_group_has_its_standings_and_the_lots_name_their_entropy(site, client):
    ann = unique("ann")
    settings = {"groups": 2, "cut": 2, "best_of": 3, "seeding": "lot", "in_person": True}
    cup, send = await organise(client, [ann, "bob", "cy", "dee"], **settings)
    await send("start", entropy="<7> 19 23")
    async with browsing(site.url) as browser:
        page = await visit(browser, client, cup, ann)
        await expect(page.locator("main")).to_contain_text("drawn with “<7> 19 23”")
        await expect(page.locator(".table .spread")).to_contain_text(["group A", "group B"])
        await expect(card(page, "Standings")).to_have_count(0)
        for table, games in (1, [2, 0]), (2, [1, 2]):
            await send("set_result", match=f"t.{cup}.1.{table}.1", scores=games, reason="Played")
        await send("next_round")
        await expect(card(page, "Standings").locator("tbody tr")).to_have_count(4)
        for group, lost in ("A", "0"), ("B", "1"):
            sheet = card(page, f"Group {group}")
            await expect(sheet.locator("td:first-child")).to_have_text(["1", "2"])
            await expect(sheet.locator("th:nth-child(6)")).to_have_text("Games won")
            await expect(sheet.locator("td:nth-child(6)")).to_have_text(["2", lost])
        await accessible(page)
        assert await fits(page)


async def test_a_league_lists_all_of_a_players_matches(site, client):
    ann, ends = unique("ann"), int(1000 * (time.time() + 3600))
    cup, send = await organise(client, [ann, "bob", "cy", "dee", "eve"], format="league", ends=ends)
    await send("start")
    async with browsing(site.url) as browser:
        page = await visit(browser, client, cup, ann)
        own = card(page, "Your matches").get_by_role("link")
        await expect(own).to_have_count(4)
        await expect(page.locator(".table")).to_have_count(15)
        await expect(page.locator("main")).to_contain_text("Play in any order until")
        for other, who, words in ("bob", "bob", "Waits for you"), ("cy", ann, "Checked in"):
            link = own.filter(has_text=f"Against {other}")
            await client.join(GAME, (await link.get_attribute("href")).rpartition("/")[2], who)
            await expect(link.locator(".tag")).to_have_text(words)
        await send("pause", reason="Holidays")
        await expect(own.locator(".tag")).to_have_text(["Paused"] * 4)
        await expect(page.locator(".rulings summary")).to_have_text("10 matches")
        await send("resume", reason="Back")
        await expect(page.locator(".progress")).to_contain_text("10 at check-in")
        await accessible(page)
        assert await fits(page)

        warnings = []
        page.on("dialog", lambda dialog: warnings.append(dialog.message) or dialog.accept())
        await page.get_by_role("button", name="Withdraw").click()
        await expect(page.locator(".table .tag", has_text="Forfeit")).to_have_count(4)
        assert "You forfeit at once every match" in warnings[0]

        # Whoever rests in the last round has no bye "in this round".
        rounds = (await client.public_view("tournaments", cup)).table["rounds"]
        [resting] = next(t["players"] for t in rounds[-1]["tables"] if len(t["players"]) == 1)
        page = await visit(browser, client, cup, resting)
        await expect(card(page, "Your matches").get_by_role("link")).to_have_count(3)
        await expect(page.locator(".own")).not_to_contain_text("bye")
