"""The page signs its player's commands, and holds the server to its receipts."""

import asyncio
import json

import msgspec
import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import PHONE, accessible, browsing, fits, shows
from tests.services.gateway.support import Site, issue, join_club, play, refusal, start, unique
from tests.services.gateway.test_page_together import button, id_of, signed_in
from tests.support.stack import Stack, eventually
from turnlog import Signer

GAME = "lost_cities"
INSECURE = """Object.defineProperty(window, "isSecureContext", {value: false});
    delete Crypto.prototype.subtle"""
STORED_KEY_IS_EXTRACTABLE = """player => new Promise((resolve) => {
    indexedDB.open("turnlog").onsuccess = ({ target }) => {
        const found = target.result.transaction("keys").objectStore("keys").get(player);
        found.onsuccess = () => resolve(found.result.privateKey.extractable);
    };
})"""


async def key_of(page):
    return await page.get_by_label("Your public key").input_value()


async def discard(page, client, match_id, player):
    card = (await client.view(GAME, match_id, player)).hand[0]
    for key in (card, "discard", "deck"):
        await page.locator(f'.picker [data-key="{key}"]').press("Enter")


async def saved(page, label, folder):
    async with page.expect_download() as download:
        await button(page, label).click()
    path = folder / (await download.value).suggested_filename
    await (await download.value).save_as(path)
    return path


async def test_every_command_is_signed_and_the_receipt_is_kept(site, client, tmp_path):
    ann = unique("ann")
    async with browsing(site.url) as browser:
        page = await signed_in(browser, client, ann, "/new")
        await page.get_by_role("combobox", name="Game").select_option("Lost Cities")
        await button(page, "Start").click()
        await page.wait_for_selector(".picker button")
        match_id, key = id_of(page), await key_of(page)
        assert await page.evaluate(STORED_KEY_IS_EXTRACTABLE, ann) is False
        await discard(page, client, match_id, ann)
        await shows(page, 5)
        card = (await client.view(GAME, match_id, ann)).hand[0]
        await page.get_by_placeholder("Type a move").fill(f"Discard {card.lower()} draw deck")
        await button(page, "Send").click()
        await shows(page, 7)

        async def overtake(route):
            await play(client, match_id)
            await route.continue_()

        await page.route("**/commands", overtake, times=1)
        await button(page, "Resign").click()
        await expect(page.locator(".receipt")).to_contain_text("the final log fits")
        await expect(page.locator("#trouble")).to_be_hidden()
        await page.get_by_text("The whole key").click()
        await accessible(page)
        assert await fits(page)
        receipts = await saved(page, "Download the receipt", tmp_path)

    log, records = tmp_path / "log.jsonl", await client.records(GAME, match_id)
    log.write_bytes((await client.export(GAME, match_id)).dump())
    own = [(r.command["type"], r.signed and r.signed.key) for r in records if r.player == ann]
    signed = [(kind, key) for kind in ("create", "join", "turn", "turn", "resign")]
    assert own == [*signed[:4], ("turn", None), signed[4]]
    assert json.loads(receipts.read_text())["receipt"]["version"] == len(records)
    assert "agrees with 1 receipt" in site.stack.run("verify", log, "--receipt", receipts).stdout


@pytest.mark.slow
async def test_a_signed_tournament_takes_the_key_of_one_device_through_signing_out(
    site, client, http
):
    ann, cup = await join_club(http, client), unique("cup")
    settings = {"game": GAME, "signed": True, "open": True, "seeding": "entry", "rounds": 1}
    create = {"type": "create", "settings": settings, "entrants": [{"name": "bot:random"}]}
    (await client.send("tournaments", cup, create)).unwrap()
    address = f"/tournaments/{cup}#token={ann.token}"
    async with browsing(site.url) as browser:
        page = await browser.open(address, PHONE)
        page.on("dialog", lambda dialog: dialog.accept())
        await button(page, "Sign up").click()
        await expect(page.locator(".own")).to_contain_text("You are signed up")
        await button(page, "Sign out").click()
        await expect(page.get_by_label("Your link")).to_be_visible()
        await page.goto(address)
        (await client.send("tournaments", cup, {"type": "start"})).unwrap()
        await eventually(lambda: has_match(http, cup))

        other = await browser.open(address, PHONE)
        await expect(other.locator(".locked")).to_contain_text("ask the organiser to replace it")
        for each in (other, page):
            await each.get_by_role("link", name="Go to your match").click()
        await expect(other.locator(".deck .locked")).to_contain_text("Use the browser")
        await accessible(other)
        await button(page, "Check in").click()
        await expect(button(page, "Resign")).to_be_visible()
        key = await key_of(page)
        await page.goto(f"/tournaments/{cup}")
        await button(page, "Withdraw").click()
        await expect(page.locator(".own")).to_contain_text("You have withdrawn")
    entrant = (await client.public_view("tournaments", cup)).table["entrants"][1]
    assert (entrant["name"], entrant["key"]) == (ann.name, key)


async def has_match(http, cup):
    return (await http.get(f"/v1/tournaments/{cup}/live")).json()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "why"),
    [
        (INSECURE, "HTTPS"),
        ("SubtleCrypto.prototype.generateKey = () => Promise.reject(new Error())", "Ed25519"),
        ("IDBFactory.prototype.open = () => { throw new Error(); }", "store a key"),
    ],
    ids=["no secure context", "no Ed25519", "no storage"],
)
async def test_a_browser_that_cannot_sign_says_so_and_plays_unsigned(site, client, script, why):
    ann = unique("ann")
    match_id, _ = await start(client, ann, "bob")
    async with browsing(site.url) as browser:
        page = await browser.open("/docs")
        await page.add_init_script(script)
        await page.goto(f"/matches/{GAME}/{match_id}#token={(await issue(client, ann)).token}")
        await expect(page.locator(".unsigned")).to_contain_text(why)
        await discard(page, client, match_id, ann)
        await expect(page.locator(".receipt")).to_contain_text("version 2")
    assert (await client.records(GAME, match_id))[1].signed is None


async def test_a_typed_move_is_read_only_for_the_player_to_move(http, client):
    ann, bob = unique("ann"), unique("bob")
    match_id, path = await start(client, ann, bob)

    async def meaning(player, text):
        headers = {"authorization": f"Bearer {(await issue(client, player)).token}"}
        return await http.get(f"{path}/meaning", params={"text": text}, headers=headers)

    card = (await client.view(GAME, match_id, ann)).hand[0]
    move = {"type": "turn", "action": "discard", "card": card, "draw": "deck"}
    assert (await meaning(ann, f"discard {card} draw deck")).json() == {
        "version": 1,
        "command": move,
    }
    assert refusal(await meaning(bob, f"discard {card} draw deck")) == (409, "not_your_turn")
    for text in ("fly", "", "x" * 501):
        assert refusal(await meaning(ann, text)) == (400, "malformed")
    assert (await client.public_view(GAME, match_id)).version == 1


class Dishonest:
    """A server that can put a match back as it was, and so hash and seal another course of it."""

    def __init__(self, stack):
        self.stack, self.redis = stack, stack.redis()
        self.workers, self.site = stack.serve(GAME), Site(stack)

    def remember(self, match_id):
        return {key: self.redis.dump(key) for key in self.redis.keys(f"*:{match_id}")}

    def go_back(self, remembered):
        self.workers.stop()
        for key, value in remembered.items():
            self.redis.delete(key)
            if value:
                self.redis.restore(key, 0, value)
        self.workers = self.stack.serve(GAME)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("dishonest")) as stack:
        yield Dishonest(stack)


@pytest.mark.slow
@pytest.mark.parametrize("noticed", ["while playing", "at the end", "at home"])
async def test_a_swapped_move_raises_the_alarm_with_its_proof(server, tmp_path, noticed):
    async with server.stack.client() as client, browsing(server.site.url) as browser:
        match_id, _ = await start(client, "ann", "bob")
        before, address = server.remember(match_id), f"/matches/{GAME}/{match_id}"
        page = await signed_in(browser, client, "ann", address)
        await discard(page, client, match_id, "ann")
        await expect(page.locator(".receipt")).to_contain_text("version 2")
        if noticed != "while playing":
            await page.goto("/docs")

        server.go_back(before)
        await play(client, match_id, 2)
        if noticed != "while playing":
            (await client.send(GAME, match_id, {"type": "resign"}, player="ann")).unwrap()
            await page.goto("/" if noticed == "at home" else address)
        await expect(page.locator(".alarm")).to_contain_text("History was rewritten")
        await expect(page.locator("#trouble")).to_be_in_viewport()
        if noticed == "at the end":
            await expect(page.locator(".verdict")).to_have_text("✗ Not verified")
        if noticed == "while playing":
            # A later receipt must not take the place of the one that is contradicted.
            await discard(page, client, match_id, "ann")
            await expect(page.locator(".receipt")).to_contain_text("version 4, and any that")
            await page.reload()
        await expect(page.locator(".alarm")).to_contain_text("a receipt for version 2 of")
        proof = await saved(page, "Download the proof", tmp_path)
        await accessible(page)
        assert await fits(page)

        done = server.stack.run("verify", proof, "--key", server.stack.public_key)
        assert done.returncode == 1 and "history was rewritten" in done.stdout.splitlines()[0]
        await button(page, "Dismiss").click()
        await expect(page.locator(".alarm")).to_have_count(0)


@pytest.mark.slow
async def test_an_open_page_goes_back_with_the_server_and_says_what_was_lost(server):
    async with server.stack.client() as client, browsing(server.site.url) as browser:
        match_id, _ = await start(client, "ann", "bob")
        before = server.remember(match_id)
        page = await signed_in(browser, client, "ann", f"/matches/{GAME}/{match_id}")
        await discard(page, client, match_id, "ann")
        await expect(page.locator(".receipt")).to_contain_text("version 2")

        server.go_back(before)
        await page.evaluate("dispatchEvent(new Event('online'))")  # A restore breaks the stream.
        await shows(page, 1)
        await expect(page.locator(".alarm")).to_contain_text("its log now ends at version 1")

        server.go_back(dict.fromkeys(before))
        await page.goto("/")
        await expect(page.locator(".alarm")).to_contain_text("it now knows of no such match")
        browser.excuse("status of 404")


@pytest.mark.slow
async def test_another_servers_receipt_for_the_same_id_raises_no_alarm(site, client, tmp_path):
    ann, other = unique("ann"), Signer()
    match_id, path = await start(client, ann, "bob")
    receipt = msgspec.to_builtins(other.receipt(GAME, match_id, 1, "0" * 64))
    keep = "([key, receipt]) => localStorage[key] = JSON.stringify({at: 0, receipts: [receipt]})"
    async with browsing(site.url) as browser:
        page = await signed_in(browser, client, ann, "/docs")
        await page.evaluate(keep, [f"turnlog.receipts:{path}", receipt])
        await page.goto(f"/matches/{GAME}/{match_id}")
        await expect(page.locator(".aside")).to_contain_text("from another server")
        await button(page, "Resign").click()
        await expect(page.locator(".record")).to_contain_text("It agrees with 1 receipt")
        await expect(page.locator(".alarm")).to_have_count(0)

        await page.goto("/")
        kept = await saved(page, "Download that receipt", tmp_path)
        assert json.loads(kept.read_text()) == {"receipt": receipt}
        await accessible(page)
        await page.get_by_role("link", name="Verify a log").click()
        await expect(page.get_by_label("Drop or choose")).to_be_attached()


@pytest.mark.slow
async def test_a_move_is_signed_again_after_an_outage_but_not_after_anything_else(server):
    async with server.stack.client() as client, browsing(server.site.url) as browser:
        match_id, _ = await start(client, "ann", "bob", clock={"seconds": 900})
        page = await signed_in(browser, client, "ann", f"/matches/{GAME}/{match_id}")

        async def more_time(route):
            await client.send(GAME, match_id, {"type": "add_time", "who": "bob", "seconds": 60})
            await route.continue_()

        async def outage(route):
            await client.send(GAME, match_id, {"type": "view"})
            server.workers.stop()
            await asyncio.sleep(2)  # Less does not count as an outage.
            server.workers = server.stack.serve(GAME)
            await route.continue_()

        await page.route("**/commands", more_time, times=1)
        await discard(page, client, match_id, "ann")
        await expect(page.locator(".refusal")).to_contain_text("at version")
        await page.route("**/commands", outage, times=1)
        await discard(page, client, match_id, "ann")
        await expect(page.locator(".status")).to_contain_text("bob")
        *_, gap, move = await client.records(GAME, match_id)
        assert (gap.command["type"], move.signed.key) == ("outage", await key_of(page))
        assert move.command_id.endswith(".1")


async def test_only_valid_receipts_are_kept_and_only_so_many(site, client):
    ann = unique("ann")
    match_id, path = await start(client, ann, "bob")
    fill = """() => { for (let at = 0; at < 300; at++) localStorage[`turnlog.receipts:/${at}`] =
        JSON.stringify({at, receipts: [], log: ["disagrees", undefined, "agrees"][Math.min(at, 2)]})
    }"""
    async with browsing(site.url) as browser:
        page = await signed_in(browser, client, ann, f"/matches/{GAME}/{match_id}")
        await page.evaluate(fill)
        await discard(page, client, match_id, ann)
        await expect(page.locator(".receipt")).to_contain_text("version 2")

        async def spoil(route):
            reply = await (await route.fetch()).json()
            reply["receipt"]["signature"] = reply["receipt"]["signature"][::-1]
            await route.fulfill(json=reply)

        await page.route("**/commands", spoil)
        await button(page, "Resign").click()
        await expect(page.locator("#trouble")).to_contain_text("no valid receipt")
        await expect(page.locator(".receipt")).to_contain_text("version 2, and the final log fits")
        keys = await page.evaluate("Object.keys(localStorage)")
    kept = {key.partition(":")[2] for key in keys if key.startswith("turnlog.receipts:")}
    assert kept == {path, *(f"/{at}" for at in range(300) if at != 2)}
