"""Plays a match with real clicks, in any browser."""

import random

# Waits until the page takes a click and its picture has caught up. Then it scrolls one of the
# choices into view, on the picture if it is there, and says where it is.
NEXT_CLICK = """([share, picks]) => {
    if (!document.querySelector(".tag.playing")) return {over: true};
    if (!window.taps) addEventListener("click", (tap) => taps.push(tap), true);
    window.taps ??= [];
    const buttons = [...document.querySelectorAll(".picker .choices button")];
    const drawn = document.querySelector(".board svg")?.dataset.picked ?? "";
    if (!buttons.length || (document.querySelector(".trail") && drawn === picks)) return null;
    const button = buttons[Math.floor(share * buttons.length)];
    const part = document.querySelector(`.board .next[data-pick="${button.dataset.key}"]`);
    for (const target of [part, button].filter(Boolean)) {
        if (target === button) document.querySelector(".folded")?.classList.remove("folded");
        for (const block of ["nearest", "center"]) {
            target.scrollIntoView({block});
            const box = target.getBoundingClientRect();
            const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            if (!target.contains(document.elementFromPoint(x, y))) continue;
            const last = taps.at(-1);
            const double = last && performance.now() - last.timeStamp < 510
                && Math.hypot(last.clientX - x, last.clientY - y) < 42;
            return double ? null : {x, y, picture: target === part, picks: drawn};
        }
    }
}"""


async def click_through(wait_for, click):
    """Plays to the end, and counts the clicks that were on the picture.

    `wait_for(function, argument)` gives a JavaScript function's first true value."""
    dice, picks, on_picture = random.Random(1), "", 0
    while not (found := await wait_for(NEXT_CLICK, [dice.random(), picks])).get("over"):
        await click(found["x"], found["y"])
        picks, on_picture = found["picks"], on_picture + found["picture"]
    return on_picture


async def play_by_clicking(page):
    async def wait_for(function, argument):
        return await (await page.wait_for_function(function, arg=argument, polling=10)).json_value()

    return await click_through(wait_for, page.mouse.click)


async def tap(page, selector):
    """A click that is meant: it comes too late to be half of a double tap."""
    await page.wait_for_function("() => performance.now() - (window.tapped ?? -Infinity) > 510")
    await page.locator(selector).first.click()
    await page.evaluate("window.tapped = performance.now()")
