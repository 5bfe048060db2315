"""The home page's lists and search, and the API's page."""

import json

import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import PHONE, accessible, browsing, fits, tab_to
from tests.services.gateway.support import issue, start, unique


async def test_the_home_page_leads_with_what_is_due(site, client):
    ann = unique("ann")
    due, _ = await start(client, ann, "bob")
    check_in, _ = await start(client, ann, "bob", check_in=600)
    paused, _ = await start(client, ann, "bob", clock={"seconds": 900})
    (await client.send("lost_cities", paused, {"type": "pause"})).unwrap()
    for _ in range(25):
        await start(client, "bob", ann)
    async with browsing(site.url) as browser:
        page = await browser.open(f"/#token={(await issue(client, ann)).token}", PHONE)
        rows = page.locator('[data-key="due"] .row')
        await expect(rows).to_have_count(2)
        for match_id, tag in (due, "Your move"), (check_in, "Check in"):
            await expect(rows.filter(has_text=match_id)).to_contain_text(tag)
        await expect(rows.last).to_be_in_viewport()
        await expect(page).to_have_title("● Your turn (2) · turnlog")
        await accessible(page)
        assert await fits(page)


@pytest.mark.slow
async def test_search_filters_and_pages_are_in_the_address(site, client):
    ann, cup = unique("irc:Ann&co"), unique("cup")
    oldest, _ = await start(client, ann, "bob", game="thebes")
    create = {"settings": {"game": "thebes", "title": "Winter <Cup>"}, "entrants": [{"name": ann}]}
    (await client.send("tournaments", cup, {"type": "create", **create})).unwrap()
    for players in [(ann, "bob")] * 21 + [("cy", "bob")] * 20:
        await start(client, *players)
    async with browsing(site.url) as browser:
        page = await browser.open("/")
        rows, box = page.locator('[data-key="after"] .row'), page.get_by_role("searchbox")
        await tab_to(box)
        await page.keyboard.type(ann[4:].lower() + "\n")
        await tab_to(page.get_by_role("button", name=ann), "Enter")
        await expect(box).to_have_value(ann)
        await expect(rows.filter(has_text=ann)).to_have_count(20)
        await expect(page.locator('[data-key="tournaments_after"] .what b')).to_have_text(
            "Winter <Cup>"
        )
        await tab_to(page.get_by_role("button", name="Older"), "Enter")
        await expect(rows).to_have_count(2)

        await tab_to(rows.filter(has_text=oldest), "Enter")
        await page.wait_for_url(f"**/{oldest}*")
        await page.go_back()
        await expect(rows).to_have_count(2)
        await page.get_by_role("button", name="Newer").click()
        await expect(rows).to_have_count(20)

        await page.get_by_label("Filter by game").select_option("Thebes")
        await expect(rows).to_have_count(1)
        await page.reload()
        await expect(rows).to_contain_text([oldest])
        await expect(page.get_by_label("Filter by game")).to_have_value("thebes")
        await accessible(page)
        await page.go_back()
        await expect(rows).to_have_count(20)
        await expect(page.get_by_label("Filter by game")).to_have_value("")

        await page.goto("/?after=nonsense")
        await expect(page.locator(".refusal")).to_contain_text("`after` must be")
        browser.excuse("400")


@pytest.mark.slow
async def test_the_api_page_tries_examples_pictures_streams_and_long_answers(site, http, client):
    ann = unique("ann")
    paths = (await http.get("/openapi.json")).json()["paths"]
    for _ in range(120):
        match_id, _ = await start(client, "a", "b")
    async with browsing(site.url) as browser:
        page = await browser.open(f"/docs#token={(await issue(client, ann)).token}", PHONE)
        await expect(page.get_by_text("turnlog token new NAME")).to_be_in_viewport()
        assert set(paths) <= set(await page.locator("summary code").all_text_contents())

        async def attempt(route, **fields):
            panel = page.locator(f"#{route}")
            await panel.locator("summary").press("Enter")
            for name, value in fields.items():
                await tab_to(panel.locator(f'label:has(span:text-is("{name}")) > :last-child'))
                await page.keyboard.type(value)
            await tab_to(panel.get_by_role("button", name="Try it"), "Enter")
            return panel.locator(".answer")

        answer = await attempt("create_match", game="lost")
        await expect(answer).to_contain_text("201")
        assert len((await client.matches("lost_cities", player=ann)).matches) == 1

        for route in "picture_png", "picture_svg":
            answer = await attempt(route, game="lost", match_id=match_id)
            assert await answer.locator("img").evaluate(
                "i => i.decode().then(() => i.naturalWidth)"
            )

        answer = await attempt("match_events", game="lost", match_id=match_id)
        await expect(answer).to_contain_text("match_created")
        await answer.get_by_role("button", name="Stop").press("Enter")
        await expect(answer).to_contain_text("Stopped before the end")

        answer = await attempt("list_matches", limit="120")
        await expect(answer.get_by_role("button", name="Save")).to_be_visible()
        await expect(answer).to_contain_text("These are the first 20,000 of")
        await accessible(page)
        assert await fits(page)
        await answer.get_by_role("button", name="Show all").press("Enter")
        assert len(json.loads(await answer.locator("pre").text_content())["matches"]) == 120
