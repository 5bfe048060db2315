"""Release 0.1.0's services beside today's, as in the middle of an upgrade."""

import asyncio
import re

import httpx
import pytest

from tests.promises.club import play
from tests.support.stack import Stack, eventually
from turnlog import Signer, verify
from turnlog.tournament_messages import TOURNAMENTS
from turnlog_gateway.access.tokens import Tokens

pytestmark = pytest.mark.slow

GAME = "carcassonne"
CREATE = {"type": "create", "players": ["ann", "bob"]}
RESIGN = {"type": "resign"}


async def test_they_share_a_game_and_take_over_from_each_other(released, tmp_path):
    with Stack(tmp_path, partitions=2) as stack:
        old, new = stack.spawn("worker", GAME, program=released), stack.worker(GAME)
        async with stack.client() as client:
            partitions = await client.bus.partitions(GAME)

            async def shared():
                owners = {await client.bus.redis.get(each.lease) for each in partitions}
                return len(owners - {None}) == 2

            async def everyone_plays(turns):
                await eventually(shared)
                await asyncio.gather(*(play(client, GAME, each, turns) for each in ids))

            ids = ["m0", "m4"]
            assert len({(await client.bus.partition(GAME, each)).lease for each in ids}) == 2
            for match_id in ids:
                create = CREATE | {"clock": {"seconds": 900}}
                (await client.send(GAME, match_id, create)).unwrap()
            await everyone_plays(5)
            new.kill()
            await asyncio.gather(*(play(client, GAME, each, 5) for each in ids))
            stack.worker(GAME)
            await everyone_plays(5)
            old.terminate()
            for match_id in ids:
                await play(client, GAME, match_id)
                verdict = verify(await client.export(GAME, match_id), [stack.public_key])
                assert (verdict.fault, verdict.result.reason) == (None, "completed")


async def test_a_released_gateway_plays_through_a_new_worker(released, stack):
    gateway = stack.spawn("gateway", "--http-port", 0, program=released)
    stack.serve(GAME)
    url = await eventually(lambda: re.search(r"http://[\d.:]+", gateway.log.read_text()))
    async with stack.client() as client, httpx.AsyncClient(trust_env=False, timeout=90) as web:
        token = await Tokens(client.bus).issue("ann", operator=False)
        (await client.send(GAME, "m", CREATE)).unwrap()
        web.base_url = f"{url[0]}/v1/{GAME}/matches/m"
        web.headers["authorization"] = f"Bearer {token.token}"
        legal = (await web.get("legal")).json()["legal"]
        assert (await web.post("moves", json={"move": legal[0]})).json()["version"] == 2


async def test_what_a_released_worker_does_with_new_features(released, stack):
    """The table in docs/operations.md."""
    key, games = Signer(), (GAME, TOURNAMENTS)
    river = {"options": {"expansions": ["river"]}}
    async with stack.client() as client, stack.client(keys={"ann": key}) as signing:
        new = stack.serve(*games)
        for match_id, terms in {"river": river, "keyed": {"keys": [key.public_key, None]}}.items():
            (await client.send(GAME, match_id, CREATE | terms)).unwrap()
        cup = {"type": "create", "settings": {"game": GAME}}
        (await client.send(TOURNAMENTS, "cup", cup)).unwrap()
        new.stop()

        old = [stack.spawn("worker", game, program=released) for game in games]
        assert (await client.send(GAME, "another", CREATE | river)).error.code == "malformed"
        assert (await signing.send(GAME, "keyed", RESIGN, player="ann")).error.code == "malformed"
        assert (await client.send(GAME, "river", RESIGN, player="ann")).error.code == "damaged"
        refused = await client.send(TOURNAMENTS, "cup", {"type": "sign_up"}, player="ann")
        assert refused.error.code == "damaged"
        (await client.send(GAME, "keyed", RESIGN, player="ann")).unwrap()
        assert "ann did not sign it" in str(verify(await client.export(GAME, "keyed")).fault)
        for worker in old:
            worker.terminate()
            worker.wait()

        stack.serve(*games)
        (await client.send(GAME, "river", RESIGN, player="ann")).unwrap()
        (await client.send(TOURNAMENTS, "cup", {"type": "sign_up"}, player="ann")).unwrap()
