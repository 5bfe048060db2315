import csv
import io
import json

import pytest

from tests.events.upkeep.support import cli
from tests.services.history.support import GAME, catch_up, ended_log, load, season
from tests.services.tournaments.support import paired
from turnlog.members import Directory
from turnlog.tournament_messages import SetResult
from turnlog_cli import main

FORMULA = "=1+1;@x"
MARCH = 1_772_323_200_000


@pytest.fixture
def ask(stack, capsys):
    async def run(*words, code=0):
        found = await cli(stack, capsys, *words, "--database-url", stack.settings.database_url)
        assert found[0] == code, found
        return found[2] if code else found[1]

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


async def test_the_questions_in_each_form(client, ask):
    await load(client, ended_log("a", MARCH), ended_log("b", MARCH + 1, (FORMULA, "ann")))
    await Directory(client.bus).rename("bob", "Robert")
    await catch_up(client)
    assert (await ask("results", "--player", "Robert", "--since", "2026-03-01")).splitlines() == [
        "ENDED (UTC)       MATCH          PLAYERS",
        "2026-03-01 00:00  lost_cities/a  ann 0, Robert 0  won by ann; resigned",
    ]
    assert await ask("results", "--until", "2026-02-28") == "No results.\n"
    page = json.loads(await ask("results", GAME, "--limit", 1, "--json"))
    page = json.loads(await ask("results", GAME, "--after", page["next"], "--json"))
    assert [each["names"] for each in page["results"]] == [["ann", "Robert"]]
    assert rows(await ask("results", "--csv"))[0]["player"] == "'=1+1;'@x"
    board = rows(await ask("leaderboard", GAME, "--csv"))
    assert [each["name"] for each in board] == ["'=1+1;'@x", "ann", "Robert"]
    assert float(board[2]["rating"]) < 0
    assert "provisional" in await ask("leaderboard", GAME)
    (record,) = rows(await ask("player", "ann", "--versus", "Robert", "--csv"))
    assert (record["played"], record["won"]) == ("1", "1")
    assert (await ask("player", "ann")).splitlines()[1].split()[:5] == [GAME, "2", "1", "0", "1"]
    points = rows(await ask("player", "ann", "--ratings", GAME, "--csv"))
    assert [each["match_id"] for each in points] == ["b", "a"]
    assert "`since` must be a date" in await ask("results", "--since", "01/03/2026", code=2)
    assert "No game is called" in await ask("leaderboard", "chess", code=2)


async def test_a_spreadsheet_gets_every_page_even_without_redis(stack, client, ask):
    await load(client, *season(60))
    await catch_up(client)
    stack.server.kill()
    assert len(rows(await ask("results", "--csv"))) == 120
    assert len(rows(await ask("results", "--csv", "--limit", 7))) == 14


def test_offline_ratings_take_each_sound_log_once_and_heed_rulings(tmp_path, capsys):
    def ratings(code, *words):
        assert main(["ratings", str(tmp_path), "--json", *words]) == code
        found = json.loads(capsys.readouterr().out)
        return found, sorted(each["player"] for each in found["games"].get(GAME, []))

    cup = paired(4, rounds=1)
    for order in cup.due:
        cup.count(log := cup.play_match(order))
        (tmp_path / f"{log.match_id}.jsonl").write_bytes(log.dump())
    found, players = ratings(0)
    assert len(players) == 4 and "tournament cup is missing" in found["notes"][0]
    (tmp_path / "early.jsonl").write_bytes(cup.bundle().dump())
    standing = sorted(cup.tables[1].players)
    cup.send(SetResult(match="t.cup.1.1.1", scores=[1, 2], reason="appeal"))
    (tmp_path / "cup.jsonl").write_bytes(cup.bundle().dump())
    found, players = ratings(0, "--key", cup.signer.public_key)
    assert (found["matches"], players) == (2, standing) and "has not ended" in found["notes"][0]
    (tmp_path / "forged.jsonl").write_bytes(ended_log("m", 1).dump().replace(b"ann", b"eve"))
    found, players = ratings(1)
    assert players == standing and "forged.jsonl" in found["problems"][0]
    assert ratings(1, "--key", "ab" * 32)[1] == []
