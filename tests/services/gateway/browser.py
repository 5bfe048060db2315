"""Headless Chromium, with every page's complaints and requests written down."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.support.shared import ROOT, lacking, need

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

expect.set_options(timeout=90_000)


class Browser:
    def __init__(self, chromium, home):
        self.chromium, self.home = chromium, home
        self.complaints = []

    async def open(self, url, device=DESKTOP):
        """A page with storage of its own, as on another person's machine."""
        return await self._visit(await self.chromium.new_context(base_url=self.home, **device), url)

    async def tab(self, beside, url):
        """Another tab of the same person's browser."""
        return await self._visit(beside.context, url)

    def excuse(self, *words):
        """Drops the complaints that a test has caused on purpose."""
        self.complaints = [each for each in self.complaints if not any(w in each for w in words)]

    async def _visit(self, context, url):
        page = await context.new_page()
        page.set_default_timeout(90_000)
        page.on("console", self._note)
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", self._check)
        await page.goto(url)
        return page

    def _note(self, message):
        # A signed command is overtaken whenever another comes first, such as a bot's check-in.
        if not ("status of 409" in message.text and message.location["url"].endswith("/commands")):
            self.complaints.append(message.text)

    def _check(self, request):
        address = request.url.partition("#")[0]
        if not address.startswith((self.home, "blob:")) or "tl_" in address:
            self.complaints.append(f"asked for {address}")


@asynccontextmanager
async def browsing(home):
    """Fails on any console message, script error, request elsewhere, or token in a URL."""
    path = need("chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        browser = Browser(
            await playwright.chromium.launch(executable_path=path, args=["--disable-gpu"]), home
        )
        try:
            yield browser
        finally:
            await browser.chromium.close()
        assert browser.complaints == [], browser.complaints


async def leave(page):
    """For a test that revokes a token and then navigates: an open page would find out and reload
    by itself, which cuts the test's navigation short."""
    await page.goto("about:blank")


async def shows(page, version):
    await page.wait_for_function(
        "n => document.querySelector('.board')?.dataset.version == n", arg=version
    )


async def picture(page):
    return await page.inner_html(".board")


async def accessible(page):
    """Fails on any serious or critical finding of axe-core, in the page as it stands."""
    axe = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    if not axe.exists():
        lacking("axe-core is not installed: run `make lint-page`")
    await page.evaluate(f"() => {{ if (!window.axe) {{ {axe.read_text()} }} }}")
    found = await page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
    serious = [
        (rule["id"], node["html"][:200], node["failureSummary"])
        for rule in found["violations"]
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
    assert serious == [], serious


async def tab_to(target, key=None):
    """Presses Tab until the target has the focus, and then that key."""
    await target.wait_for()
    for _ in range(100):
        if await target.evaluate("element => element === document.activeElement"):
            return key and await target.page.keyboard.press(key)
        await target.page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {target}")


async def fits(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)
