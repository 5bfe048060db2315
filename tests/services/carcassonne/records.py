"""Games that other programs scored, and what we must say after each of their moves."""

import json

from tests.services.carcassonne.matches import NAMES, turn
from tests.support.shared import shared_file


def recorded_games(name="carcassonne"):
    lines = shared_file(f"records/{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def creation(game):
    players = NAMES[: game["players"]]
    return {"type": "create", "players": players, "deal": {"tiles": game["tile_order"]}}


def command(move):
    return turn(move["x"], move["y"], move["rotation"], move["meeple"])


def check_turn(move, asked):
    """`asked` is the reply to the mover's `view`, with `legal`."""
    assert asked.view.to_move == NAMES[move["seat"]]
    assert asked.view.table["in_hand"]["tile"] == move["tile"]
    placements = [(each["x"], each["y"], each["rotation"]) for each in asked.legal]
    assert len(set(placements)) == move["placements"]
    assert placements.count((move["x"], move["y"], move["rotation"])) == 1 + move["spots"]
    assert command(move) in asked.legal


def check_outcome(game, number, reply):
    moves = game["moves"]
    move, last = moves[number], number == len(moves) - 1
    discarded = [event["tile"] for event in reply.events if event["type"] == "tile_discarded"]
    assert reply.view.table["supply"] == move["supply"]
    if not last:
        assert reply.view.scores == move["scores"]
        assert discarded == moves[number + 1].get("discarded", [])
        return
    (ran_out,) = (event for event in reply.events if event["type"] == "tiles_ran_out")
    assert ran_out["scores"] == move["scores"]
    assert discarded == game["discarded_at_end"]
    for feature, points in game["final_scoring"].items():
        assert [each[feature] for each in reply.view.table["final_points"]] == points
    assert (reply.view.status, reply.view.scores) == ("finished", game["final_scores"])
    assert reply.view.winners == [NAMES[seat] for seat in game["winners"]]
