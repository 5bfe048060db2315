"""Plays a match of each game through the package `api`, which openapi-python-client has made."""

import json
import sys

from api import AuthenticatedClient, models
from api.api.commands import create_match, make_move, send_command
from api.api.matches import legal_moves, match_log, view_match

url, token = sys.argv[1:]
client = AuthenticatedClient(url, token, httpx_args={"trust_env": False})
GAMES = {
    "lost_cities": (models.LostCitiesOptions(rounds=1, turn_limit=6), 6),
    "carcassonne": (models.CarcassonneOptions(), 6),
    "thebes": (models.ThebesOptions(may_stop=True), 6),
}

for name, (options, moves) in GAMES.items():
    game, prefix = models.CreateMatchGame(name), name.title().replace("_", "")
    new = models.NewMatch(players=["ann", "bob"], options=options)
    where = game, create_match.sync(game, client=client, body=new).match_id
    for _ in range(moves):
        player = view_match.sync(*where, client=client).to_move
        seen = view_match.sync_detailed(*where, client=client, player=player)
        assert type(seen.parsed.table).__name__.startswith(prefix), seen.parsed.table
        for part in ("table", "hand"):
            assert seen.parsed.to_dict().get(part) == json.loads(seen.content).get(part)
        move = legal_moves.sync(*where, client=client, player=player).legal[0]
        assert type(move).__name__.startswith(prefix), move
        reply = make_move.sync(*where, client=client, body=models.Moving(move, player=player))
        assert reply.ok, reply
    if name != "lost_cities":
        resign = models.Envelope(models.Resign(models.ResignType.RESIGN), player="bob")
        reply = send_command.sync(*where, client=client, body=resign)
    assert isinstance(reply.events[-1], models.MatchEnded), reply
    assert b'{"seal"' in match_log.sync(*where, client=client).payload.read()
    print(*where)
