"""The expert: it looks one move ahead, and picks the best final lead.

`sketch` tries a tile on the map, `odds` counts the tiles that would complete or join each area,
`terms` measures an area, `lookahead` gathers the measures of a move, and `weights.json` says what
each is worth in points.
`benchmarks/tuning/self_play.py` fits the weights.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import groupby

from turnlog import Dice, best_of
from turnlog_carcassonne.expert.lookahead import Lookahead, coming_home
from turnlog_carcassonne.expert.terms import Terms
from turnlog_carcassonne.messages import Turn
from turnlog_carcassonne.view import CarcassonneView

Weights = Mapping[str, Mapping[str, float]]
WEIGHTS: Weights = json.loads((files(__name__) / "weights.json").read_bytes())


def expert_bot(view: CarcassonneView, legal: Sequence[Turn], dice: Dice) -> Turn:
    return best_of(rate(view, legal, WEIGHTS), dice)


def rate(
    view: CarcassonneView, legal: Sequence[Turn], weights: Weights
) -> Iterator[tuple[float, Turn]]:
    """Each move with what it adds to the lead. Only the areas near its tile are measured."""
    ahead = Lookahead(view)
    outline, prospects = ahead.outline, ahead.prospects

    def weigh(terms: Terms) -> float:
        total = 0.0
        for group, share, amounts in terms:
            known = weights[group]
            for name, amount in amounts.items():
                total += share * amount * known[name]
        return total

    supplies: dict[object, float] = {}
    for square, there in groupby(legal, lambda turn: (turn.x, turn.y)):
        near = outline.near(square)
        far = [area for area in outline.areas if area not in near]
        before = weigh(prospects(near, far, outline.sketch))
        for rotation, turns in groupby(there, lambda turn: turn.rotation):
            sketch = outline.with_tile(square, ahead.faces[rotation])
            changed = sketch.all_of([*near, *sketch.spots.values()])
            laying = weigh(prospects(changed, far, sketch)) - before
            for turn in turns:
                gain, home = laying, coming_home(changed)
                if moved := ahead.figure_moved(turn, sketch):
                    old, new = moved
                    rest = [area for area in changed + far if area is not old]
                    gain += weigh(prospects([new], rest, sketch))
                    gain -= weigh(prospects([old], rest, sketch))
                    gain += len(old.squares) * turn.recall
                    home += coming_home([new])
                figures = home, turn.meeple is None, turn.figure, turn.recall
                if figures not in supplies:
                    supplies[figures] = weigh(ahead.supplies(home, turn))
                yield round(gain + supplies[figures], 6), turn


def measure(view: CarcassonneView, turn: Turn) -> Terms:
    """The whole table after a move. Weighed, it differs from the move's rating by a constant."""
    ahead = Lookahead(view)
    sketch = ahead.outline.with_tile((turn.x, turn.y), ahead.faces[turn.rotation])
    areas = sketch.all_of([*ahead.outline.areas, *sketch.spots.values()])
    lead = sum(stake * score for stake, score in zip(ahead.gauge.stakes, view.scores, strict=True))
    if moved := ahead.figure_moved(turn, sketch):
        old, new = moved
        areas[areas.index(old)] = new
        lead += len(old.squares) * turn.recall
    yield "score", 1.0, {"points": lead}
    yield "tempo", 1.0, ahead.gauge.tempo()
    yield from ahead.prospects(areas, [], sketch)
    yield from ahead.supplies(coming_home(areas), turn)
