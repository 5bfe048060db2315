"""Plays the tournaments whose bundles a release is held to: each format, and each ruling."""

import time

from tests.promises.club import KEYS, created, finish_tournament, play, play_round, tournament
from tests.support.stack import eventually
from turnlog import Signer
from turnlog.tournament_messages import TOURNAMENTS
from turnlog_tournaments.conductor.export import export


async def begin(client, cup, entrants, **settings):
    settings = {"game": "lost_cities", "options": {"rounds": 1, "turn_limit": 4}, **settings}
    signed = settings.get("signed")
    prefix, late = ("s", "signer") if signed else ("p", "zoe")
    roster = [{"name": f"Player {n}", "player": f"{prefix}{n}"} for n in range(1, entrants)]
    if signed:
        roster = [entry | {"key": KEYS[entry["player"]].public_key} for entry in roster]
    await send(client, cup, "create", settings=settings, entrants=roster[1:])
    await send(client, cup, "enter", entrants=roster[:1])
    await send(client, cup, "sign_up", late, name="Zoë", entropy="a pinch of luck")
    await send(client, cup, "start", **({"entropy": "Lotto: 4 8 15"} if signed else {}))


async def send(client, cup, type, player=None, **fields):
    (await client.send(TOURNAMENTS, cup, {"type": type, **fields}, player=player)).unwrap()


async def rule(client, cup, type, **fields):
    await send(client, cup, type, reason="Appeal", **fields)


async def first_table(client, cup):
    """The first that is in play, once its match exists."""

    async def live():
        rounds = (await tournament(client, cup)).open_rounds
        return next((table for each in rounds for table in each.tables if table.live), None)

    table = await eventually(live)
    await created(client, "lost_cities", table.live.match_id)
    return table


async def make(client):
    await _swiss(client)
    await _groups(client)
    await _league(client)
    await _series(client)
    await begin(client, "round-robin", 3, format="double_round_robin", check_in=None, clock=None)
    await begin(client, "knockout", 5, format="knockout", bracket="halves")
    await begin(client, "double", 4, format="double_elimination", best_of_final=3)
    await begin(client, "tables", 7, game="thebes", options={}, table_size=4, rounds=2)
    bundles = {}
    cups = "swiss", "groups", "league", "series", "round-robin", "knockout", "double", "tables"
    for cup in cups:
        await finish_tournament(client, cup)
        bundles[cup] = (await export(client, cup)).dump()

    await begin(client, "aborted", 4, auto_rounds=False)
    await play_round(client, "aborted")
    await send(client, "aborted", "next_round")
    await first_table(client, "aborted")
    await rule(client, "aborted", "abort")
    await _until(client, "aborted", lambda now: now.waiting_for is None)
    return bundles | {"aborted": (await export(client, "aborted")).dump()}


async def _swiss(client):
    await begin(client, "swiss", 7, rounds=3, cut=4, third_place=True)
    await play_round(client, "swiss")
    await rule(client, "swiss", "set_result", match="t.swiss.1.1.1", scores=[1, 2])
    table = await first_table(client, "swiss")
    await rule(client, "swiss", "reseat", tables=[table.players[::-1]])
    table = await first_table(client, "swiss")
    await rule(client, "swiss", "forfeit", match=table.match_id, who=table.players[0])
    await send(client, "swiss", "withdraw", "zoe")


async def _groups(client):
    """A correction after the first knockout move keeps the cut, until the arbiter makes it anew."""
    ties = ["games_won", "game_difference", "score"]
    await begin(client, "groups", 4, format="round_robin", groups=2, cut=2, tie_breaks=ties)
    first = await first_table(client, "groups")
    await play_round(client, "groups")
    final = await first_table(client, "groups")
    await play(client, "lost_cities", final.live.match_id, turns=1)
    scores = [0, 1] if first.players[0] in final.players else [1, 0]
    await rule(client, "groups", "set_result", match=first.match_id, scores=scores)
    await _until(client, "groups", lambda now: not now.recut_due)
    await rule(client, "groups", "recut")


async def _league(client):
    """Its end comes with one table played."""
    await begin(client, "league", 3, format="league", ends=_in(20), unfinished="forfeit")
    await play_round(client, "league", tables=1)
    table = await first_table(client, "league")
    await play(client, "lost_cities", table.live.match_id, turns=1)
    await _until(client, "league", lambda now: now.waiting_for == "close")


async def _series(client):
    terms = {"best_of": 2, "best_of_knockout": 3, "drawn_series": "extra_game", "signed": True}
    await begin(client, "series", 3, format="league", ends=_in(86400), cut=2, **terms)
    table = await first_table(client, "series")
    who = table.players[0]
    KEYS[who] = Signer()
    await rule(client, "series", "rekey", who=who, key=KEYS[who].public_key)
    match = (await first_table(client, "series")).live.match_id
    await rule(client, "series", "pause")
    await rule(client, "series", "resume")
    await rule(client, "series", "add_time", match=match, who=who, seconds=60)
    await rule(client, "series", "replay", match=match)
    # The last ruling opens the decided series again.
    for game, scores in ((1, [1, 0]), (2, [1, 0]), (2, [0, 1])):
        match = (await tournament(client, "series")).rounds[0].tables[table.number - 1].match_id
        await rule(client, "series", "set_result", match=match, game=game, scores=scores)


def _in(seconds):
    return int(1000 * (time.time() + seconds))


async def _until(client, cup, holds):
    async def now():
        return holds(await tournament(client, cup))

    await eventually(now)
