"""The browser's own verifier, on /verify and on a match's page."""

import json

import pytest
from playwright.async_api import expect

from tests.services.gateway.browser import DESKTOP, PHONE, accessible, browsing, fits
from tests.services.gateway.firefox import firefox
from tests.services.gateway.support import start, unique
from tests.services.gateway.vectors import CASES, EXPECTED, FIRST_FAULTS, FOLDER

MODULE = "/static/verifier/verify.js"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
LACKING = {
    "delete Crypto.prototype.subtle": "No hash or signature could be checked",
    "SubtleCrypto.prototype.importKey = () => Promise.reject(new DOMException())": "needs Ed25519",
}


async def test_dropped_files_are_checked_and_nothing_is_sent(site):
    case = CASES["receipt-contradicted"]
    async with browsing(site.url) as browser:
        page = await browser.open("/verify", PHONE)
        verdict, results = page.locator(".verdict"), page.get_by_role("status")
        await page.get_by_label("Drop or choose").set_input_files(FOLDER / case["file"])
        await expect(verdict).to_have_text("✓ Verified")
        assert json.loads(await page.evaluate(FIRST_FAULTS, [MODULE, CASES])) == EXPECTED
        asked = []
        page.on("request", lambda request: asked.append(request.url))

        for typed, said in [("12", "64 hex digits"), ("1" * 64, "not one that you trust")]:
            await page.get_by_label("The server’s keys").fill(typed)
            await page.get_by_text("Check again").click()
            await expect(results).to_contain_text(said)
        await page.get_by_label("The server’s keys").fill(case["keys"][0])
        await page.evaluate(DROP, ["<b>mine.json", json.dumps(case["receipts"][0])])
        await expect(results).to_contain_text("Record 5: History was rewritten")
        await expect(verdict).to_have_text("✗ Not verified")
        await accessible(page)
        assert await fits(page)
        await page.get_by_label("Remove receipt-contradicted.jsonl").click()
        await expect(results).to_contain_text("Add the log of lost_cities/m1")
        assert asked == []

        for script, said in LACKING.items():
            await page.reload()
            await page.get_by_label("Drop or choose").wait_for()
            await page.evaluate(f"() => {{ {script} }}")
            await page.evaluate(DROP, ["m1.jsonl", CASES["bad-seal"]["log"]])
            await expect(verdict).to_have_text("? Not fully checked")
            await expect(results).to_contain_text(said)


@pytest.mark.slow
async def test_a_matchs_page_does_not_take_the_servers_word(site, client):
    ann = unique("ann")
    match_id, _ = await start(client, ann, unique("bob"))
    (await client.send("lost_cities", match_id, {"type": "resign"}, player=ann)).unwrap()
    log = (await client.export("lost_cities", match_id)).dump().decode()
    async with browsing(site.url) as browser:
        page = await browser.open(f"/matches/lost_cities/{match_id}")
        await expect(page.locator(".verdict")).to_have_text("✓ Verified")
        await expect(page.locator(".record")).to_contain_text("This server lists that key")

        for served, said in [
            (log.replace('"seat":0', '"seat":1'), "It was changed, or the seal is another"),
            (CASES["signed"]["log"], "The server sent another log"),
        ]:
            await page.route("**/log", lambda route, _, body=served: route.fulfill(body=body))
            await page.reload()
            await expect(page.locator(".record")).to_contain_text(said)
            await expect(page.locator(".verdict")).to_contain_text("✗")


@pytest.mark.slow
async def test_firefox_names_each_vectors_fault(site, tmp_path):
    async with firefox(tmp_path / "profile", DESKTOP["viewport"]) as tab:
        await tab.goto(f"{site.url}/verify")
        found = await tab.evaluate(FIRST_FAULTS, [f"{site.url}{MODULE}", CASES])
        assert json.loads(found) == EXPECTED
        await tab.wait_for("() => Boolean(document.querySelector('.drop'))")
        await tab.evaluate(DROP, ["m1.jsonl", CASES["signed"]["log"]])
        shown = await tab.wait_for("() => document.querySelector('.verdict')?.textContent")
        assert shown == "✓ Verified"
