import io

from PIL import Image, ImageChops
from playwright.async_api import async_playwright

from tests.events.drawing.scenes import NAMES, TABLES, called, positions
from tests.support.shared import need
from turnlog.drawing import header, sheet, svg_of

POLICY = """<meta http-equiv="Content-Security-Policy" content="default-src 'none'">"""
# The keys of what lies uppermost at the middle of each thing that can be picked.
HIT = """() => [...document.querySelectorAll("[data-pick]")].map(thing => {
    const box = thing.getBoundingClientRect();
    const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return [thing.dataset.pick, hit.closest("[data-pick]")?.dataset.pick];
})"""


async def test_in_a_browser_names_fit_and_clicks_land_on_what_is_drawn():
    path = need("chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path)
        page = await browser.new_page(viewport={"width": 400, "height": 1200})
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))

        async def show(svg):
            await page.set_content(f'{POLICY}<body marginwidth="0" marginheight="0">{svg}')

        for name, (game, _, _) in TABLES.items():
            view, paths = positions(name)[8]
            for count in range(3):
                await show(svg_of(game, view, max(paths, key=len)[:count]))
                hits = await page.evaluate(HIT)
                assert hits and all(key == hit for key, hit in hits), hits

        view = positions("lost_cities")[0].view
        rows = [header("Game", called(view, name))[0] for name in ("", *NAMES.values())]
        stacked = (f'<g transform="translate(0 {80 * n})">{row}</g>' for n, row in enumerate(rows))
        await show(sheet("Names", 80 * len(rows), *stacked))
        image = Image.open(io.BytesIO(await page.screenshot())).convert("RGB")
        nameless, *named = (image.crop((0, 80 * n, 400, 80 * n + 80)) for n in range(len(rows)))
        for kind, row in zip(NAMES, named, strict=True):
            changed = ImageChops.difference(row, nameless).point(lambda shade: shade > 16)
            left, top, right, bottom = changed.getbbox()
            assert left >= 37 and right <= 180 and top >= 28 and bottom <= 49, kind
        assert complaints == []
        await browser.close()
