"""Headless Chromium, with every page's complaints and requests written down."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.support.shared import need

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

expect.set_options(timeout=90_000)


class Browser:
    def __init__(self, chromium, home):
        self.chromium, self.home = chromium, home
        self.complaints = []

    async def open(self, url, device=DESKTOP):
        """A page with storage of its own, as on another person's machine."""
        page = await self.chromium.new_page(base_url=self.home, **device)
        page.set_default_timeout(90_000)
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", self._check)
        await page.goto(url)
        return page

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


async def shows(page, version):
    await page.wait_for_function(
        "n => document.querySelector('.board')?.dataset.version == n", arg=version
    )


async def picture(page):
    return await page.inner_html(".board")


async def fits(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
