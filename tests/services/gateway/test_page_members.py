"""In a browser: open a link, type a name, play; a second device; friends; names for ids."""

import re

from playwright.async_api import expect

from tests.services.gateway.browser import PHONE, accessible, browsing, button, fits
from tests.services.gateway.support import Site, join_club, unique
from turnlog.members import Club


async def sign_up(page, name):
    await page.get_by_label("Your name").fill(name)
    await page.keyboard.press("Enter")


async def shows_no_id(page):
    assert "web:" not in await page.evaluate("document.title + document.body.textContent")


async def test_a_newcomer_opens_a_link_types_a_name_and_brings_a_friend(site, client):
    code = (await Club(client.bus).invitations.new(friends=True)).code
    ann, bob = unique("<i>Åsa"), unique("בוב")
    async with browsing(site.url) as browser:
        host = await browser.open(f"/#invite={code}", PHONE)
        await sign_up(host, "The Operator")
        await expect(host.locator(".refusal")).to_contain_text("could pass for")
        assert code not in host.url and await fits(host)
        await accessible(host)
        await host.reload()
        await sign_up(host, ann)
        await expect(host.locator("#identity")).to_contain_text(ann)

        await host.get_by_role("link", name="New match").click()
        await host.get_by_role("combobox", name="Game").select_option("Lost Cities")
        await host.get_by_role("combobox", name="Seat 2").select_option("Open seat")
        await button(host, "Start").click()
        await button(host, "Invite a newcomer").click()
        lost = await host.get_by_label("Link for one newcomer").input_value()
        await host.reload()
        await button(host, "Invite a newcomer").click()
        await expect(host.locator(".friends .refusal")).to_contain_text("has its link already")
        await button(host, "Withdraw unused links").click()
        await expect(button(host, "Withdraw unused links")).to_have_count(0)
        await button(host, "Invite a newcomer").click()
        link = await host.get_by_label("Link for one newcomer").input_value()
        await expect(host.locator(".seats")).to_contain_text(ann)
        assert await fits(host)

        friend = await browser.open(lost)
        await expect(friend.locator("h1")).to_have_text("This link does not work")
        await button(friend, "Only watch").click()
        await friend.get_by_label("Your link").fill(link)
        await friend.keyboard.press("Enter")
        await expect(friend.locator("h1")).to_have_text(f"{ann} invites you to a match")
        await sign_up(friend, bob)
        await expect(host.locator(".status")).to_have_text("Your move.")
        await expect(friend.locator(".status")).to_contain_text(ann)
        for page in (host, friend):
            await shows_no_id(page)

        await friend.goto("/")
        await friend.get_by_label("Search by player").fill(ann.upper())
        await friend.keyboard.press("Enter")
        await expect(friend.get_by_role("heading", name=f"Matches of {ann}")).to_be_visible()
        await expect(friend.locator(".listing .people")).to_contain_text(bob)
        await shows_no_id(friend)
        browser.excuse("status of 409", "status of 403")


async def test_a_second_device_asks_first_and_is_revoked_from_the_first(site, client, http):
    ann = await join_club(http, client)
    async with browsing(site.url) as browser:
        laptop = await browser.open(f"/#token={ann.token}")
        await laptop.locator("#identity").get_by_text(ann.name).click()
        await button(laptop, "Make a link").click()
        link = await laptop.get_by_label("Open this on the other device").input_value()
        await accessible(laptop)

        phone = await browser.open(link, PHONE)
        await expect(phone.locator("h1")).to_have_text(f"Sign in as {ann.name}?")
        await expect(phone.locator("#identity")).to_be_empty()
        await button(phone, "Sign in").click()
        await expect(phone.locator("#identity")).to_contain_text(ann.name)
        await expect((await browser.open(link)).locator("h1")).to_contain_text("does not work")

        await laptop.reload()
        laptop.on("dialog", lambda dialog: dialog.accept())
        await laptop.locator(".token", has_text="login link").get_by_role("button").click()
        await expect(laptop.locator(".token")).to_have_text([re.compile("This device")])
        await expect(phone.locator("#trouble")).to_contain_text("not valid any more")
        browser.excuse("status of 403", "status of 401")


async def test_an_opponent_is_found_by_name_and_signing_out_asks_first(site, client, http):
    ann, bob = await join_club(http, client), await join_club(http, client)
    async with browsing(site.url) as browser:
        page = await browser.open(f"/new#token={ann.token}")
        await page.get_by_role("combobox", name="Seat 2").select_option("By name")
        await page.get_by_label("Who takes seat 2").fill(bob.name.lower())
        await button(page, "Start").click()
        await expect(page.locator("ol.seats")).to_contain_text(bob.name)
        assert (await client.public_view(*page.url.split("/")[-2:])).awaiting == [bob.player]

        page.once("dialog", lambda dialog: dialog.dismiss())
        await button(page, "Sign out").click()
        await page.reload()
        await expect(page.locator("#identity")).to_contain_text(ann.name)


async def test_with_open_sign_up_the_page_offers_it(stack):
    async with browsing(Site(stack, "--sign-up", "open").url) as browser:
        page = await browser.open("/")
        await page.get_by_role("link", name="choose a name").click()
        await sign_up(page, "Walk In")
        await expect(page.locator("#identity")).to_contain_text("Walk In")
