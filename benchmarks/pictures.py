"""The cost of drawing a finished match of each game, as SVG and as PNG."""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import turnlog_carcassonne
import turnlog_lost_cities
import turnlog_thebes
from turnlog.drawing import png_of, svg_of
from turnlog.offline.local import LocalReferee
from turnlog.rules import Game

TABLES: list[tuple[Game, int, dict[str, Any]]] = [
    (turnlog_lost_cities.GAME, 2, {}),
    (turnlog_carcassonne.GAME, 2, {}),
    (turnlog_carcassonne.GAME, 5, {"surveyors": "2"}),
    (turnlog_thebes.GAME, 4, {}),
]


def cpu_ms(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def measure(
    game: Game, seats: int, options: dict[str, Any], matches: int, width: int | None
) -> dict[str, Any]:
    players = [f"player {seat + 1}" for seat in range(seats)]
    samples = []
    for seed in range(matches):
        referee = LocalReferee(game, seed=seed)
        referee.send("m1", {"type": "create", "players": players, "options": options}).unwrap()
        view = referee.play_out("m1", dict.fromkeys(players, "sensible"))
        svg = svg_of(game, view)
        png = png_of(svg, width)  # also loads the fonts, which a server does once
        svg_ms, png_ms = cpu_ms(partial(svg_of, game, view)), cpu_ms(partial(png_of, svg, width))
        samples.append((svg_ms, png_ms, len(svg.encode()) / 1000, len(png) / 1000))
    names = ("svg_ms", "png_ms", "svg_kb", "png_kb")
    medians = (round(statistics.median(column), 1) for column in zip(*samples, strict=True))
    return {
        "game": game.name,
        "seats": seats,
        **dict(zip(names, medians, strict=True)),
        "slowest_png_ms": round(max(sample[1] for sample in samples), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=7, help="for each row (default: 7)")
    parser.add_argument("--width", type=int, help="of the PNG (default: as png_of)")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if arguments.matches < 1:
        parser.error("--matches must be 1 or more")
    rows = [measure(*table, arguments.matches, arguments.width) for table in TABLES]
    if arguments.json:
        print(json.dumps(rows))
        return
    print("Medians, in CPU time.")
    for cells in (rows[0], *(row.values() for row in rows)):
        print("".join(f"{cell:>15}" for cell in cells))


if __name__ == "__main__":
    main()
