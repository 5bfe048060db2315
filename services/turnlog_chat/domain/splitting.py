"""Cuts a message down to what a platform takes."""

from collections.abc import Callable

from msgspec.structs import replace

from turnlog_chat.domain.messages import Button, Outgoing
from turnlog_chat.domain.platform import Platform

MAX_LABEL = 80
MAX_PINGS = 5


def split_message(message: Outgoing, platform: Platform) -> list[Outgoing]:
    """The parts to send, in order. The last has the pings, the picture and the buttons."""
    measure, limit = platform.measure, platform.max_text
    bodies = [(text, "") for text in _split(message.text, limit, measure)]
    for board in _split(message.board, limit, measure):
        if bodies and not bodies[-1][1] and measure(f"{bodies[-1][0]}\n{board}") <= limit:
            bodies[-1] = (bodies[-1][0], board)
        else:
            bodies.append(("", board))
    room = platform.max_caption if message.picture and platform.max_caption else limit
    if bodies and measure("\n".join(filter(None, bodies[-1]))) > room:
        text, board = bodies.pop()
        # The last line, a question or whose turn it is, stays with the picture if it can.
        most, _, last = text.rpartition("\n")
        stays = most.strip() and not board and measure(last) <= room
        bodies += [(most, ""), (last, "")] if stays else [(text, board), ("", "")]
    *earlier, (text, board) = bodies or [("", "")]
    final = replace(
        message,
        pings=message.pings[:MAX_PINGS],
        text=text,
        board=board,
        choices=_labelled(message.choices, platform),
        buttons=_labelled(message.buttons, platform),
        replaces=message.replaces and not earlier,
    )
    plain = Outgoing(private=message.private, link=message.link)
    return [*(replace(plain, text=t, board=b) for t, b in earlier), final]


def _labelled(buttons: tuple[Button, ...], platform: Platform) -> tuple[Button, ...]:
    if not platform.max_choices:
        return ()
    return tuple(Button(shortened(each.label, MAX_LABEL) or "…", each.data) for each in buttons)


def shortened(text: str, limit: int) -> str:
    """One line of at most `limit` UTF-16 units."""
    line = " ".join(text.split())
    units = line.encode("utf-16-le", "replace")
    if len(units) <= 2 * limit:
        return line
    return units[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"


def _split(text: str, limit: int, measure: Callable[[str], int]) -> list[str]:
    """Cuts between lines where it can, else between words, else anywhere."""
    parts = []
    while measure(text) > limit:
        end = min(len(text), limit)
        while end > 1 and (over := measure(text[:end]) - limit) > 0:
            end = max(1, end - (over + 3) // 4)
        gap = next((at for mark in "\n " if (at := text.rfind(mark, 1, end + 1)) > 0), None)
        parts.append(text[: gap or end])
        text = text[gap + 1 if gap else end :]
    return [part for part in (*parts, text) if part.strip()]
