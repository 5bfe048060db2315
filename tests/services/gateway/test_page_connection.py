"""The page on a poor network, and in many tabs."""

import re

import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import PHONE, accessible, browsing, shows
from tests.services.gateway.poor_network import poor_network
from tests.services.gateway.support import issue, listening, play, refusal, start, unique
from tests.support.stack import eventually


async def test_a_stalled_move_shows_as_pending_survives_a_reload_and_is_made_once(site, client):
    ann = unique("ann")
    token = (await issue(client, ann)).token
    match_id, _ = await start(client, ann, "bob")
    card = (await client.view("lost_cities", match_id, ann)).hand[0]
    async with poor_network(site) as network, browsing(network.url) as browser:
        page = await browser.open(f"/matches/lost_cities/{match_id}#token={token}", PHONE)
        network.stall(b"POST")
        for key in (card, "discard", "deck"):
            await page.locator(f'.picker [data-key="{key}"]').press("Enter")
        await expect(page.locator(".pending")).to_contain_text("not made yet")
        said = await page.text_content(".pending")

        await page.reload()

        await expect(page.locator(".pending")).to_have_text(said)
        await expect(page.locator("#trouble")).to_contain_text("not answering")
        assert await page.locator(".picker button").count() == 0
        await accessible(page)
        network.mend()
        await shows(page, 2)
        await expect(page.locator(".pending")).to_be_hidden()
        await expect(page.locator("#trouble")).to_be_hidden()
        assert "pending" not in await page.evaluate("JSON.stringify(localStorage)")
    assert [each.command.get("card") for each in await client.records("lost_cities", match_id)] == [
        None,
        card,
    ]


@pytest.mark.slow
async def test_a_waiting_player_sees_that_the_server_is_away_and_then_catches_up(site, client):
    ann = unique("ann")
    token = (await issue(client, ann)).token
    match_id, _ = await start(client, "bob", ann)
    async with poor_network(site) as network, browsing(network.url) as browser:
        page = await browser.open(f"/matches/lost_cities/{match_id}#token={token}", PHONE)
        await shows(page, 1)
        await eventually(lambda: network.streams)
        network.stall()
        await play(client, match_id)
        await expect(page.locator("#trouble")).to_contain_text("not answering")
        await expect(page.locator("#trouble")).to_be_in_viewport()
        network.mend()
        await expect(page.locator(".prompt b")).to_have_text("Which card?")
        await expect(page.locator("#trouble")).to_be_hidden()


@pytest.mark.slow
async def test_eight_tabs_share_one_stream_which_outlives_its_holder(site, client):
    ids = [(await start(client, "ann", "bob"))[0] for _ in range(8)]
    async with poor_network(site) as network, browsing(network.url) as browser:
        tabs = [await browser.open(f"/matches/lost_cities/{ids[0]}")]
        tabs += [await browser.tab(tabs[0], f"/matches/lost_cities/{id}") for id in ids[1:]]
        for version in (2, 3):
            for page, match_id in zip(tabs, ids, strict=False):
                await play(client, match_id)
                await shows(page, version)
            await eventually(lambda: len(network.streams) == 1)
            await tabs.pop().close()


async def test_the_stream_of_versions_leaves_out_what_is_not_there(http, client):
    match_id, _ = await start(client, "ann", "bob")
    name = f"lost_cities/{match_id}"
    async with listening(http, f"/v1/feed/versions?of=no/game&of=thebes/none&of={name}") as events:
        assert (await events.next()).name == "pulse"
        for version in (1, 2):
            while (event := await events.next()).name == "pulse":
                pass
            assert event.data == {"of": name, "version": version}
            await play(client, match_id)
    for query in ("", "of=thebes", "of=a/b/c", "of=a/%0A", "of=a/b&" * 101):
        assert refusal(await http.get(f"/v1/feed/versions?{query}")) == (400, "malformed")


async def test_only_this_editions_files_are_cached_for_good(http):
    script = re.search(r'src="(\S+main.js)"', (await http.get("/")).text)[1]
    paths = script, "/static/main.js", "/static/0123456789ab/main.js"
    answers = [(await http.get(path)).raise_for_status() for path in paths]
    assert ["immutable" in each.headers["cache-control"] for each in answers] == [1, 0, 0]


async def test_an_update_keeps_focus_scroll_typed_text_and_open_details(site):
    redraws = """async () => {
        const { h, update } = await import("/static/core/dom.js");
        const box = document.body.appendChild(h("div"));
        let clicked;
        const draw = (keys, word) => update(box, word === "old" && h("p", "An error"),
            keys.map((key) => h("details", { "data-key": key }, h("summary", word), h("input"))),
            h("div.scroller", { onclick: () => (clicked = word) }, h("pre", word)));
        draw(["a", "b"], "old");
        const [details, scroller] = [box.children[2], box.lastChild];
        details.open = true;
        details.lastChild.value = "typed";
        details.lastChild.focus();
        scroller.lastChild.style.width = "9000px";
        scroller.scrollLeft = 70;
        draw(["b", "c", "a"], "new");
        box.lastChild.click();
        const { open, lastChild: input } = box.firstChild;
        return [box.textContent, open, input.value, input === document.activeElement,
            box.lastChild.scrollLeft, clicked];
    }"""
    async with browsing(site.url) as browser:
        page = await browser.open("/")
        assert await page.evaluate(redraws) == ["new" * 4, True, "typed", True, 70, "new"]
