"""Signing in and out, across a browser's tabs."""

import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import browsing, leave, shows
from tests.services.gateway.support import issue, start, unique
from turnlog_gateway.access.tokens import KEY, Tokens

HAND = ", ".join(f'.board [data-pick^="{colour}"]' for colour in "YBWGR")


async def only_watches(page):
    await expect(page.locator("#identity")).to_be_empty()
    await expect(page.locator(".status")).to_contain_text("to move")
    assert await page.locator(f".picker, {HAND}").count() == 0


async def test_signing_out_ends_that_players_tabs_and_never_gives_anothers_hand(site, client):
    ann, bob = unique("ann"), unique("bob")
    anns, bobs = [(await issue(client, each)).token for each in (ann, bob)]
    address = f"/matches/lost_cities/{(await start(client, ann, bob))[0]}"
    async with browsing(site.url) as browser:
        first = await browser.open(f"{address}#token={anns}")
        await first.wait_for_selector(HAND)
        second = await browser.tab(first, address)
        await expect(second.locator("#identity")).to_contain_text(ann)
        opponent = await browser.tab(first, f"{address}#token={bobs}")
        await expect(opponent.locator("#identity")).to_contain_text(bob)
        await first.reload()
        await expect(first.locator("#identity")).to_contain_text(ann)

        await first.get_by_text("Sign out").click()

        await expect(second.locator("#trouble")).to_contain_text("signed out")
        for page in (first, second, await browser.tab(first, address)):
            await only_watches(page)
        stored = "JSON.stringify([localStorage, sessionStorage])"
        assert anns not in await second.evaluate(stored)
        await opponent.reload()
        await expect(opponent.locator("#identity")).to_contain_text(bob)


async def test_a_token_that_a_restore_brings_back_signs_its_player_in_again(site, client):
    anns = await issue(client, ann := unique("ann"))
    async with browsing(site.url) as browser:
        page = await browser.open(f"/#token={anns.token}")
        await expect(page.locator("#identity")).to_contain_text(ann)
        stored = await client.bus.redis.hget(KEY, anns.id)
        await leave(page)
        await Tokens(client.bus).revoke(anns.id)
        await page.goto("/")
        await expect(page.locator("#trouble")).to_contain_text("not valid any more")

        await client.bus.redis.hset(KEY, anns.id, stored)
        await page.reload()

        await expect(page.locator("#identity")).to_contain_text(ann)
        browser.excuse("401")


@pytest.mark.slow
async def test_revoking_ends_every_tab_and_a_bad_link_is_nobodys(site, client):
    ann, bob = unique("ann"), unique("bob")
    anns, bobs = [await issue(client, each) for each in (ann, bob)]
    address = f"/matches/lost_cities/{(await start(client, ann, bob))[0]}"
    async with browsing(site.url) as browser:
        opponent = await browser.open("/docs")
        # As release 0.1.0 left it.
        await opponent.evaluate("token => localStorage['turnlog.token'] = token", bobs.token)
        await opponent.reload()
        await expect(opponent.locator("#identity")).to_contain_text(bob)
        tabs = [await browser.tab(opponent, f"{address}#token={anns.token}") for _ in range(2)]
        for page in tabs:
            await shows(page, 1)

        await Tokens(client.bus).revoke(anns.id)

        for page in tabs:
            await only_watches(page)
        again = await browser.tab(opponent, f"{address}#token={anns.token}")
        await expect(again.locator("#trouble")).to_contain_text("not valid any more")
        await again.reload()
        await only_watches(again)
        await expect(opponent.locator("#identity")).to_contain_text(bob)
        browser.excuse("401")
