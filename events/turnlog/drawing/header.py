"""The top of every picture: the match, each player's score and clock, whose turn, the result."""

from collections.abc import Sequence

from turnlog.drawing.lettering import label, legible, measure, shorten, text
from turnlog.drawing.markup import box, tag
from turnlog.drawing.palette import FAINT, INK, LINE, PANEL, badge
from turnlog.drawing.sheet import MARGIN, WIDTH
from turnlog.match import duration
from turnlog.protocol import AnyView

_TOP, _CHIP, _GAP = 26, 38, 5
_GOLD = "#ffe9a3"
_REASONS: dict[str | None, str] = {
    "resigned": " by resignation",
    "timeout": " on time",
    "forfeit": " by forfeit",
    "declined": ": declined",
    "no_show": ": no check-in",
    "expired": ": seats not filled",
}


def _clock(view: AnyView, seat: int) -> str:
    if view.clock is None or seat >= len(view.clock.remaining_ms):
        return ""
    return duration(max(0, view.clock.remaining_ms[seat]))


def _standing(view: AnyView, seat: int) -> str:
    player = view.players[seat]
    if player in view.winners:
        return "winner" if len(view.winners) == 1 else "joint winner"
    if player in view.retired:
        return "retired"
    if player in view.awaiting:
        return "not here yet" if view.status == "lobby" else "absent"
    if seat < len(view.ranks):
        return f"place {view.ranks[seat]}"
    if player == view.to_move:
        return "your turn" if seat == view.seat else "to move"
    return "you" if seat == view.seat else ""


def _chip(view: AnyView, seat: int, note: str, x: float, y: float, width: float) -> str:
    player = view.players[seat]
    moving, won = player == view.to_move, player in view.winners
    scored = view.status != "lobby" and seat < len(view.scores)
    score = str(view.scores[seat]).replace("-", "−") if scored else ""
    facts, clock = " · ".join(filter(None, (_standing(view, seat), note))), _clock(view, seat)
    two_lines, ink = facts or clock, INK if moving else FAINT
    parts = [
        box(
            x,
            y,
            width,
            _CHIP,
            fill=_GOLD if won else PANEL,
            stroke=INK if moving or won else LINE,
            stroke_width=2 if moving or won else None,
        ),
        badge(seat, x + 16, y + _CHIP / 2),
        label(
            player,
            x + 31,
            y + (17 if two_lines else 24),
            width - 42 - measure(score, 17, True),
            13,
            bold=True,
        ),
    ]
    if facts:
        room = width - 33 - (measure(clock, 11) + 8 if clock else 0)
        parts.append(label(facts, x + 31, y + 32, room, 11, fill=ink))
    if clock:
        # Marked, so that a page with running clocks can hide it.
        face = text(clock, x + width - 7, y + 32, 11, anchor="end", fill=ink)
        parts.append(tag("g", face, data_clock=seat))
    if score:
        parts.append(
            text(score, x + width - 7, y + (19 if two_lines else 25), 17, bold=True, anchor="end")
        )
    return tag("g", *parts)


def _stage(view: AnyView, playing: str) -> str:
    if view.status == "lobby":
        return "Waiting to start"
    if view.status == "playing":
        return f"Paused · {playing}".strip(" ·") if view.clock and view.clock.paused else playing
    stage = "Finished" if view.status == "finished" else "Called off"
    return stage + _REASONS.get(view.reason, "")


def header(
    title: str, view: AnyView, stage: str = "", notes: Sequence[str] = ()
) -> tuple[str, float]:
    """The header's markup, and the y at which the rest may start.

    `stage` says how far play has come ("Round 2 of 3"); `notes` adds a few words for each seat.
    """
    inner = WIDTH - 2 * MARGIN
    stage = shorten(legible(_stage(view, stage)), inner / 2, bold=True)
    parts = [
        label(
            f"{title} · {view.match_id}",
            MARGIN,
            18,
            inner - 12 - measure(stage, bold=True) * 1.15,
            fill=FAINT,
        ),
        text(stage, WIDTH - MARGIN, 18, bold=True, anchor="end"),
    ]
    width = (inner - _GAP) / 2
    seats = max(view.seats, len(view.players))
    for seat in range(seats):
        x, y = MARGIN + seat % 2 * (width + _GAP), _TOP + seat // 2 * (_CHIP + _GAP)
        if seat < len(view.players):
            parts.append(_chip(view, seat, notes[seat] if seat < len(notes) else "", x, y, width))
        else:
            parts.append(box(x, y, width, _CHIP, fill="none", stroke=FAINT, stroke_dasharray="4 3"))
            parts.append(text("open seat", x + width / 2, y + 23, anchor="middle", fill=FAINT))
    return "".join(parts), _TOP + (seats + 1) // 2 * (_CHIP + _GAP) + 2
