from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.events.conformance.race import RACE
from tests.services.gateway.browser import DESKTOP, PHONE, browsing, fits, leave, picture, shows
from tests.services.gateway.clicking import play_by_clicking, tap
from tests.services.gateway.support import issue, play, start, unique
from turnlog import Log, verify
from turnlog.match import MatchHandler
from turnlog_carcassonne.tiles import STACK
from turnlog_gateway.access.tokens import Tokens

ODD_NAMES = ["<script>alert(1)</script>", "]]>&amp;", "\u202eשלום עולם", "👩‍👩‍👧🎲", "Ｗ" * 128]


async def steps_back_and_forth(page, last):
    await shows(page, last)
    await expect(page.locator(".verdict")).to_have_text("✓ Verified")
    end = await picture(page)
    await page.keyboard.press("ArrowLeft")
    await shows(page, last - 1)
    assert await picture(page) != end
    await page.get_by_label("First move").click()
    await shows(page, 1)
    await page.get_by_label("Next move").click()
    await shows(page, 2)
    await page.locator("input[type=range]").fill(str(last - 1))
    await shows(page, last - 1)
    await page.keyboard.press("ArrowRight")
    await shows(page, last)
    assert await picture(page) == end
    assert await fits(page)


@pytest.mark.parametrize(
    ("title", "player_device", "spectator_device"),
    [
        ("Lost Cities", PHONE, DESKTOP),
        pytest.param("Carcassonne", DESKTOP, PHONE, marks=pytest.mark.slow),
        pytest.param("Thebes", PHONE, DESKTOP, marks=pytest.mark.slow),
        ("Race", DESKTOP, PHONE),
    ],
    ids=["lost_cities", "carcassonne", "thebes", "a game from outside"],
)
async def test_a_whole_match_is_played_by_clicking_watched_live_and_replayed(
    site, client, title, player_device, spectator_device
):
    ann = unique("ann")
    async with browsing(site.url) as browser:
        player = await browser.open(f"/new#token={(await issue(client, ann)).token}", player_device)
        await player.get_by_role("combobox", name="Game", exact=True).select_option(title)
        await player.get_by_label("Seat 2").select_option("Bot: random")
        if title != "Race":
            offered = await player.get_by_label("Seat 2").locator("option").all_inner_texts()
            bots = [text.removeprefix("Bot: ") for text in offered if text.startswith("Bot: ")]
            assert bots == ["sensible", "random", "expert"]
        if title == "Lost Cities":
            await player.get_by_label("Rounds").fill("1")
            await player.get_by_label("Turn limit").fill("20")
        assert "token" not in player.url
        await player.get_by_role("button", name="Start").click()
        await player.wait_for_selector(".picker button")
        spectator = await browser.open(player.url, spectator_device)
        await spectator.wait_for_selector(".tag.playing")
        await spectator.evaluate("window.neverReloaded = true")
        assert await spectator.locator(".picker, .hands button").count() == 0

        assert (await play_by_clicking(player) > 10) == (title != "Race")

        async with spectator.expect_download() as download:
            await spectator.get_by_text("Download the log").click()
        log = Log.parse(Path(await (await download.value).path()).read_bytes())
        verdict = verify(
            log, [site.stack.public_key], MatchHandler(RACE) if title == "Race" else None
        )
        assert (verdict.ok, verdict.result.reason, verdict.entropy_from) == (
            True,
            "completed",
            [ann],
        )
        for page in (spectator, player):
            await steps_back_and_forth(page, len(log.records))
        assert await spectator.evaluate("window.neverReloaded")
        assert await spectator.locator(".moves li").count() == len(log.records)


async def lose_the_reply(route):
    await route.fetch()
    await route.abort()


async def test_a_player_checks_in_changes_their_mind_types_a_move_and_resigns(site, client):
    ann = unique("ann")
    token = await issue(client, ann)
    match_id, _ = await start(client, ann, "bob", check_in=600, clock={"seconds": 900})
    await client.join("lost_cities", match_id, "bob")
    address = f"/matches/lost_cities/{match_id}"
    async with browsing(site.url) as browser:
        page = await browser.open(f"{address}#token={token.token}")
        await page.get_by_role("button", name="Check in").click()
        await shows(page, 3)
        hand = (await client.view("lost_cities", match_id, ann)).hand
        await expect(page.locator(".clocks .running b")).to_contain_text("14:")

        await page.get_by_label("Confirm each move").check()
        for key in (hand[0], hand[-1], "discard", "deck"):
            await tap(page, f'.board .open[data-pick="{key}"]')
        await page.get_by_role("button", name="Make this move").click()
        await shows(page, 4)
        assert (await client.records("lost_cities", match_id))[-1].command["card"] == hand[-1]

        await page.get_by_label("Previous move").click()
        await shows(page, 3)
        await play(client, match_id)
        await expect(page.locator(".counter")).to_have_text("3 / 5")
        assert await page.locator(".picker button").count() == 0
        await page.get_by_text("Back to the live match").click()
        await shows(page, 5)

        typed = page.get_by_placeholder("Type a move")
        await typed.fill("fly to the moon")
        await typed.press("Enter")
        await expect(page.locator(".refusal")).not_to_be_empty()
        assert "400" in browser.complaints.pop()
        await expect(page.locator(".prompt b")).to_have_text("Which card?")
        await typed.fill(f"discard {hand[0]} draw deck")
        replies = []

        async def keep_the_reply(route):  # The browser may discard a body once it is read.
            response = await route.fetch()
            replies.append(await response.json())
            await route.fulfill(response=response)

        await page.route("**/commands", keep_the_reply, times=1)
        await page.route("**/commands", lose_the_reply, times=1)
        async with page.expect_response("**/commands"):
            await typed.press("Enter")
            await expect(page.locator("#trouble")).to_contain_text("not answering")
        assert replies[0]["duplicate"]
        assert "ERR_FAILED" in browser.complaints.pop()
        await expect(page.locator("#trouble")).to_be_hidden()
        await shows(page, 6)

        page.on("dialog", lambda dialog: dialog.accept())
        await page.get_by_role("button", name="Resign").click()
        await expect(page.locator(".status")).to_contain_text("bob wins by resignation")

        await page.goto(f"{address}#at=2")
        await shows(page, 2)

        await leave(page)
        await Tokens(client.bus).revoke(token.id)
        await page.goto(f"{address}#at=3&as=bob")
        await expect(page.locator("#trouble")).to_contain_text("not valid any more")
        browser.complaints = [each for each in browser.complaints if "401" not in each]
        await shows(page, 3)
        bobs = (await client.view("lost_cities", match_id, "bob", 3)).hand
        assert set(bobs) <= set(await page.locator(".board text").all_text_contents())
        await page.locator(".hands").get_by_text(ann).click()
        await page.wait_for_url(f"**#at=3&as={ann}")


async def test_odd_names_stay_text_and_fit_on_a_phone(site, client):
    clock = {"seconds": 900}
    # This deal leaves nine squares: two rows of buttons, which is the most that are not folded.
    deal = {"tiles": [letter for letter, _ in STACK]}
    match_id, _ = await start(client, *ODD_NAMES, game="carcassonne", clock=clock, deal=deal)
    await play(client, match_id, 4, "carcassonne")
    cup, entrants = unique("cup"), [{"name": name} for name in ODD_NAMES]
    settings = {"game": "thebes", "title": ODD_NAMES[-1], "in_person": True}
    for command in (
        {"type": "create", "settings": settings, "entrants": entrants},
        {"type": "start"},
    ):
        (await client.send("tournaments", cup, command)).unwrap()
    token = (await issue(client, ODD_NAMES[-1])).token
    async with browsing(site.url) as browser:
        page = await browser.open(f"/#token={token}", PHONE)
        for address in ("/", f"/tournaments/{cup}", f"/matches/carcassonne/{match_id}"):
            await page.goto(address)
            await page.wait_for_selector("main .name")
            await page.wait_for_function(
                """names => names.every(name => [...document.querySelectorAll("main .name")]
                    .some(shown => shown.textContent === name))""",
                arg=ODD_NAMES,
            )
            assert await page.locator("main script").count() == 0
            assert await fits(page), address
        await shows(page, 5)
        assert ODD_NAMES[0] in await page.text_content(".moves")
        assert "\u202e" not in await page.text_content(".moves")
        await expect(page.locator(".picker .choices button:visible")).to_have_count(9)
        half = PHONE["viewport"]["height"] / 2
        assert (await page.locator(".deck").bounding_box())["height"] < half
