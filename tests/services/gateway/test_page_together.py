"""Seeking, rematches, declining and calling off, in a browser."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import PHONE, accessible, browsing, button, fits
from tests.services.gateway.support import issue, unique
from turnlog import verify


async def signed_in(browser, client, player, address):
    page = await browser.open(f"{address}#token={(await issue(client, player)).token}", PHONE)
    page.on("dialog", lambda dialog: dialog.accept())
    return page


async def fill_in(page, minutes):
    await page.get_by_role("combobox", name="Game").select_option("Lost Cities")
    await page.get_by_label("Rounds").fill("2")
    await page.get_by_role("combobox", name="Clock").select_option("Another clock")
    await page.get_by_role("spinbutton", name="Time each").fill(str(minutes))


def id_of(page):
    return page.url.partition("#")[0].rpartition("/")[2]


@pytest.mark.slow
async def test_two_seek_at_once_and_then_play_again(site, client):
    players = unique("ann"), unique("bob")
    async with browsing(site.url) as browser:
        ann, bob = pages = [await signed_in(browser, client, each, "/new") for each in players]
        for page in pages:
            await fill_in(page, 41)
        await asyncio.gather(*(button(page, "Or find an opponent").click() for page in pages))
        for page in pages:
            await expect(button(page, "Resign")).to_be_visible()
        first = id_of(ann)
        assert id_of(bob) == first
        await button(ann, "Resign").click()
        await button(ann, "Rematch").click()
        verdict = verify(await client.export("lost_cities", first))
        assert (verdict.deal, sorted(verdict.entropy_from)) == ("fair", list(players))

        await expect(button(bob, "Accept the rematch")).to_be_visible()
        await accessible(bob)
        assert await fits(bob)
        await button(bob, "Decline").click()
        await expect(ann.locator("main")).to_contain_text(f"{players[1]} declined")
        await button(bob, "Rematch").click()
        await expect(button(bob, "Call it off")).to_be_visible()
        await ann.goto(f"/matches/lost_cities/{first}")
        await button(ann, "Accept the rematch").click()
        for page in pages:
            await expect(button(page, "Resign")).to_be_visible()
        assert id_of(ann) == id_of(bob) != first
        for match_id in first, id_of(ann):
            assert all(record.signed for record in await client.records("lost_cities", match_id))


@pytest.mark.slow
async def test_a_seek_is_listed_with_its_terms_until_it_is_stopped(site, client):
    seeker = unique("ann")
    async with browsing(site.url) as browser:
        ann = await signed_in(browser, client, seeker, "/new")
        await fill_in(ann, 42)
        await button(ann, "Or find an opponent").click()
        await expect(button(ann, "Stop seeking")).to_be_visible()
        bob = await signed_in(browser, client, unique("bob"), "/")
        row = bob.locator("section", has_text="Looking for an").locator("li", has_text=seeker)
        await expect(row).to_contain_text("42 minutes each · Rounds: 2 · 1")
        await expect(row).to_contain_text("min left to join")
        await accessible(bob)
        assert await fits(bob)
        await button(ann, "Stop seeking").click()
        await expect(row).to_have_count(0)


async def test_a_guest_declines_a_host_calls_off_and_an_entrant_does_neither(site, client):
    ann, bob = unique("ann"), unique("bob")
    create = {"type": "create", "players": [ann, bob], "check_in": 600}
    async with browsing(site.url) as browser:
        for player, offered, reason in (
            (bob, "Decline", "declined"),
            (ann, "Call it off", "aborted"),
        ):
            match_id = unique("m")
            (await client.send("lost_cities", match_id, create, player=ann)).unwrap()
            page = await signed_in(browser, client, player, f"/matches/lost_cities/{match_id}")
            await expect(page.locator(".lobby .choices button")).to_have_text(["Check in", offered])
            await button(page, offered).click()
            await expect(page.locator("main")).to_contain_text("The match is called off")
            assert (await client.public_view("lost_cities", match_id)).reason == reason
        (await client.send("lost_cities", match_id := unique("t.m"), create)).unwrap()
        await page.goto(f"/matches/lost_cities/{match_id}")
        await expect(page.locator(".lobby .choices button")).to_have_text(["Check in"])
