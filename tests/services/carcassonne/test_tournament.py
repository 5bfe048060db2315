import asyncio

import pytest

from tests.support.stack import Stack, eventually
from turnlog.tournament_messages import TOURNAMENTS
from turnlog_cli import main


@pytest.mark.slow
async def test_six_bots_play_a_tournament_with_every_expansion_and_it_verifies(tmp_path, capsys):
    async def cli(words):
        return await asyncio.to_thread(main, ["tournament", *words.split()])

    with Stack(tmp_path) as stack:
        stack.serve(TOURNAMENTS, "carcassonne")
        stack.spawn("bots", "carcassonne")
        async with stack.client() as client:
            (await client.send(TOURNAMENTS, "ready", {"type": "help"})).unwrap()
            create = "create cup --game carcassonne --table-size 6 --rounds 1 --bots 6"
            create += f" --auto-close --start --redis-url {stack.url}"
            assert await cli(create) != 0
            assert "A sixth needs inns_and_cathedrals" in capsys.readouterr().err
            assert await cli(f"{create} --option expansions=inns_and_cathedrals,abbot,river") == 0

            async def finished():
                return (await client.view(TOURNAMENTS, "cup")).status == "finished"

            await eventually(finished)
            view = await client.view("carcassonne", "t.cup.1.1.1")
        assert (view.reason, len(view.options["expansions"]), view.seats) == ("completed", 3, 6)
        assert await cli(f"export cup -o {tmp_path}/cup.jsonl --redis-url {stack.url}") == 0
        assert await cli(f"verify {tmp_path}/cup.jsonl --key {stack.public_key}") == 0
