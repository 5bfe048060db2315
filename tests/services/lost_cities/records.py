"""Matches whose scores come from other people's engines."""

import json
import os
from pathlib import Path

from tests.support.shared import shared_file


def recorded_matches():
    """`LOST_CITIES_RECORDS` names another file of the same kind."""
    path = os.environ.get("LOST_CITIES_RECORDS") or shared_file("records/lost_cities.jsonl")
    matches = [json.loads(line) for line in Path(path).read_text().splitlines() if line.strip()]
    assert matches
    return matches


def create(match):
    return {
        "type": "create",
        "players": ["0", "1"],
        "options": {"rounds": len(match["rounds"])},
        "deal": {"decks": [round["deck"] for round in match["rounds"]]},
    }


def turn(move):
    return {"type": "turn", "action": move["action"], "card": move["card"], "draw": move["draw"]}


def check_scores(match, events, view):
    """`events` are all the match's, and `view` its last."""
    started, ended = (
        [e for e in events if e["type"] == f"round_{t}"] for t in ("started", "ended")
    )
    expected = [(r["first"], r["expedition_scores"], r["scores"]) for r in match["rounds"]]
    assert [
        (start["first"], end["expedition_scores"], end["scores"])
        for start, end in zip(started, ended, strict=True)
    ] == expected, match["id"]
    past = [(r["expedition_scores"], r["scores"]) for r in view.table["past_rounds"]]
    assert past == [round[1:] for round in expected], match["id"]
    assert (view.status, view.scores) == ("finished", match["final_scores"]), match["id"]
    assert view.winners == [str(seat) for seat in match["winners"]], match["id"]
