"""A picture of any view: the game's own, or else a plain card."""

from collections.abc import Sequence
from html import escape

from turnlog.drawing.fonts import joins_on
from turnlog.drawing.header import header
from turnlog.drawing.lettering import legible, text
from turnlog.drawing.markup import box, group, tag
from turnlog.drawing.palette import FAINT, LINE, PANEL
from turnlog.drawing.sheet import MARGIN, WIDTH, sheet
from turnlog.match import counted, renamed
from turnlog.protocol import AnyView
from turnlog.rules import Game

_COLUMN, _ROW = 10, 19
_MOST_COLUMNS, _MOST_ROWS = 120, 120
_LONGEST_NAME = 24
# The fonts have no lines for drawing boxes.
_BOXES = dict.fromkeys(range(0x2500, 0x2580), "+") | str.maketrans("─━═│┃║ ", "--=|||\xa0")


def svg_of(game: Game, view: AnyView, picked: Sequence[str] = ()) -> str:
    """The picture of a view, whether typed or as it came from the bus.

    `picked` has the keys of the `Game.steps` chosen so far, to preview a move. A match that has
    not started gets a card of its players, and a game with no picture gets its text board.
    """
    if view.table is None:
        return _unstarted(game, view)
    view = game.typed(view)
    return _text_board(game, view) if game.picture is None else game.picture(view, tuple(picked))


def _unstarted(game: Game, view: AnyView) -> str:
    missing = max(0, view.seats - len(view.players)) + len(view.awaiting)
    if view.status == "lobby":
        news = f"Waiting for {counted(missing, 'more player')}"
    else:
        news = "This match ended before it started"
    top, y = header(game.title, view)
    line = text(news, WIDTH / 2, y + 30, 15, anchor="middle", fill=FAINT)
    return sheet(f"{game.title}: {news}", y + 56, top, line)


def _row(line: str, row: int) -> str:
    """Gives each character its own column, which lines a board up in any font."""
    columns = " ".join(str(_COLUMN * column + _COLUMN // 2) for column in range(len(line)))
    return tag("text", escape(line, quote=False), x=columns, y=_ROW * row + 15) if line else ""


def _brief(name: str) -> str:
    """A long name would make the whole board shrink."""
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _text_board(game: Game, view: AnyView) -> str:
    lines = []
    for written in game.board(renamed(view, _brief)).expandtabs().splitlines():
        line = "".join(c for c in legible(written.rstrip()) if not joins_on(c)).translate(_BOXES)
        lines.append(line if len(line) <= _MOST_COLUMNS else line[: _MOST_COLUMNS - 1] + "…")
    if len(lines) > _MOST_ROWS:
        lines[_MOST_ROWS - 1 :] = ["…"]
    inner = WIDTH - 2 * MARGIN
    widest = _COLUMN * max(map(len, [*lines, " "]))
    scale = min(1.5, (inner - 16) / widest)
    height = len(lines) * _ROW * scale + 16
    top, y = header(game.title, view)
    rows = (_row(line, row) for row, line in enumerate(lines))
    board = group(
        (WIDTH - widest * scale) / 2, y + 8, *rows, scale=scale, font_size=15, text_anchor="middle"
    )
    panel = box(MARGIN, y, inner, height, fill=PANEL, stroke=LINE)
    return sheet(f"{game.title}: the board", y + height + MARGIN, top, panel, board)
