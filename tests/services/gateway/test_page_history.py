"""Leaderboards and players' pages, and what another site can fetch and frame."""

import threading
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.async_api import expect

from tests.events.history.support import GAME, add, result
from tests.services.gateway.browser import PHONE, accessible, browsing, fits, shows
from tests.services.gateway.support import Site, issue, play, start
from tests.support.stack import Stack, eventually
from turnlog.history import Database

pytestmark = pytest.mark.slow

ODD = "<b>a/b</b> &?"
SPY = """
window.asked = [];
const { getItem } = Storage.prototype;
Storage.prototype.getItem = function (key) { asked.push(key); return getItem.call(this, key); };
"""


@contextmanager
def other_site(folder):
    (folder / "index.html").write_text('<!doctype html><link rel="icon" href="data:,"><body>')
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    with other_site(tmp_path_factory.mktemp("club")) as origin:
        yield origin


@pytest.fixture(scope="module")
def site(tmp_path_factory, club):
    with Stack(tmp_path_factory.mktemp("history")) as stack:
        stack.serve(GAME, "tournaments")
        with closing(Database(stack.settings)) as database:
            database.prepare()
            add(database, *(result(f"m{n}", n, [ODD, "bob"]) for n in range(1, 22)))
            add(database, result("tie", 30, [ODD, "cy"], (1, 1)))
        stack.spawn("history", "run")
        yield Site(stack, "--allow-origin", club)


async def begin_cup(client, cup, *players):
    """Gives the id of its one match."""
    settings = {"game": GAME, "format": "round_robin", "check_in": None}
    entrants = [{"name": each, "player": each} for each in players]
    create = {"type": "create", "settings": settings, "entrants": entrants}
    for command in create, {"type": "start"}:
        (await client.send("tournaments", cup, command)).unwrap()

    async def matches():
        return (await client.matches(GAME, player=players[0])).matches

    return (await eventually(matches))[0].match_id


async def test_a_leaderboard_leads_to_a_players_record_plot_results_and_meetings(site, client):
    match_id = await begin_cup(client, "ruled", "dee", ODD)
    (await client.send(GAME, match_id, {"type": "resign"}, player="dee")).unwrap()
    async with browsing(site.url) as browser:
        page = await browser.open("/", PHONE)
        await page.get_by_role("link", name="Ratings").click()
        await expect(page.locator("tr", has_text="dee")).to_contain_text("provisional")
        await expect(page.locator("tbody tr").first).not_to_contain_text("provisional")
        await accessible(page)

        await page.get_by_role("link", name=ODD).click()
        await expect(page.locator("h1")).to_have_text(ODD)
        await expect(page.locator(".tally")).to_contain_text("22–1–0")
        await expect(page.locator(".row .tag")).to_have_text(["Won", "Drawn"] + ["Won"] * 18)
        ruling = {"type": "forfeit", "match": match_id, "who": ODD, "reason": "Had help"}
        (await client.send("tournaments", "ruled", ruling)).unwrap()
        await expect(page.locator(".row .tag").first).to_have_text("Set aside")
        await expect(page.locator(".tally")).to_contain_text("21–1–0")
        plot = page.get_by_role("img", name="Lost Cities rating after each rated match")
        await expect(plot.locator("circle.settled")).to_have_count(13)
        await expect(plot.locator("circle.provisional")).to_have_count(9)
        await page.get_by_text("As a table").click()
        await accessible(page)
        assert await fits(page)

        await page.get_by_label("An opponent").fill("bob")
        await page.keyboard.press("Enter")
        await expect(page.locator(".tally")).to_contain_text("21–0–0")
        await page.get_by_role("link", name="Older").click()
        await expect(page.locator(".row")).to_have_count(1)
        await page.goto(f"/matches/{GAME}/{match_id}")
        await page.get_by_role("link", name="Head to head").click()
        await expect(page.locator(".row .tag")).to_have_text(["Set aside"])


async def test_the_page_says_why_history_is_missing_and_fills_in_once_it_is_there(tmp_path):
    with Stack(tmp_path) as stack, closing(Database(stack.settings)) as database:
        async with browsing(Site(stack).url) as browser:
            page = await browser.open("/leaderboards")
            await expect(page.get_by_role("alert")).to_contain_text("database is down")
            database.prepare()
            add(database, result("first", 1))
            await expect(page.locator("tbody tr")).to_have_count(2)
            await expect(page.locator("#trouble")).to_be_hidden()
            browser.excuse("503")


async def test_the_site_allowed_fetches_and_frames_and_a_frame_signs_nobody_in(
    site, client, club, tmp_path
):
    async def framed(page, path):
        await page.evaluate(
            """src => new Promise(onload => document.body.replaceChildren(Object.assign(
                 document.createElement('iframe'), {src, width: 900, height: 700, onload})))""",
            site.url + path,
        )
        return page.frames[1]

    match_id = await begin_cup(client, "framed", "eve", "flo")
    lobby, _ = await start(client, "eve", seats=2)
    token = (await issue(client, "eve")).token
    async with browsing(site.url) as browser:
        own = await browser.open(f"/me#token={token}")
        await expect(own.locator("#identity")).to_contain_text("eve")
        await own.context.add_init_script(SPY)
        page = await browser.tab(own, club)
        requests = []
        page.on("request", lambda request: requests.append(request))

        frame = await framed(page, f"/embed/matches/{GAME}/{match_id}#token={token}")
        await shows(frame, 1)
        await play(client, match_id)
        await shows(frame, 2)
        assert await frame.evaluate("[asked, localStorage.length > 0]") == [[], True]
        frame = await framed(page, f"/embed/matches/{GAME}/{lobby}")
        await expect(frame.get_by_text("open this in turnlog")).to_be_visible()
        assert await frame.locator("form").count() == 0
        frame = await framed(page, "/embed/tournaments/framed")
        await expect(frame.locator("tr", has_text="eve")).to_contain_text("0–0–0")
        (await client.send(GAME, match_id, {"type": "resign"}, player="flo")).unwrap()
        await expect(frame.locator("tr", has_text="eve")).to_contain_text("1–0–0")
        frame = await framed(page, f"/embed/leaderboards/{GAME}")
        async with page.context.expect_page() as opened:
            await frame.get_by_role("link", name="bob").click()
        await expect((await opened.value).locator("h1")).to_have_text("bob")
        assert not any("authorization" in each.headers for each in requests)

        answers = await page.evaluate(
            """async ([home, token]) => {
              const json = (path, options) => fetch(home + path, options).then(r => r.json());
              const headers = {authorization: `Bearer ${token}`};
              const stream = new EventSource(`${home}/v1/results/events`);
              const { data } = await new Promise(resolve => stream.onmessage = resolve);
              stream.close();
              return [
                JSON.parse(data).match_id,
                (await json('/v1/players/bob', {headers})).name,
                (await json('/v1/results?since=x')).error.code,
                await json('/v1/results', {credentials: 'include'}).catch(() => 'refused'),
              ];
            }""",
            [site.url, token],
        )
        assert answers == ["m1", "bob", "malformed", "refused"]
        assert (await framed(page, f"/matches/{GAME}/{match_id}")).url.startswith("chrome-error")

        with other_site(tmp_path) as stranger:
            await page.goto(stranger)
            frame = await framed(page, f"/embed/leaderboards/{GAME}")
            assert frame.url.startswith("chrome-error")
            assert await page.evaluate("url => fetch(url).then(() => 1, () => 0)", site.url) == 0
        browser.excuse(club, stranger, "frame-ancestors", "400 (Bad Request)", "ERR_FAILED")
