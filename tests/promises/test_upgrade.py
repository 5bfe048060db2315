"""A club that runs on release 0.1.0 moves to today's code, with its data folder or a backup."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest

from tests.promises.releases import GAMES, lost
from tests.services.cli.support import turnlog_up
from tests.support.stack import TURNLOG, until
from turnlog import Chance, Log, verify
from turnlog_tournaments import Bundle, audit

pytestmark = pytest.mark.slow

PLAYERS = ["ann", "Zoë Müller"]
ENTRANTS = [*PLAYERS, "cy", "di"]
SHORT = {"rounds": 1, "turn_limit": 6}


class Club:
    """Whichever release is up, through its command line and its gateway alone."""

    def __init__(self, up, program, web, tokens):
        self.up, self.program, self.web, self.tokens = up, program, web, tokens

    def run(self, *words):
        command = [*self.program, *map(str, words)]
        done = subprocess.run(command, env=self.up.env, capture_output=True, text=True)
        assert done.returncode == 0, done
        return done.stdout.strip()

    def ask(self, path, body=None, who="operator"):
        headers = {"authorization": f"Bearer {self.tokens[who]}"}
        answer = self.web.request(
            "GET" if body is None else "POST", path, json=body, headers=headers
        )
        assert answer.is_success, (path, answer.text)
        return answer.json()

    def create(self, game, match_id, players=PLAYERS):
        options = SHORT if game == "lost_cities" else {}
        terms = {"options": options, "check_in": 600, "clock": {"seconds": 900}}
        self.ask(f"{game}/matches", {"match_id": match_id, "players": players, **terms})
        return f"{game}/matches/{match_id}"

    def play(self, match, turns=10_000):
        dice = Chance(match.encode()).dice("moves")
        for player in self.ask(match).get("awaiting", ()):
            self.ask(f"{match}/join", {"entropy": f"luck of {player}"}, player)
        player = self.ask(match)["to_move"]
        while player and (turns := turns - 1) >= 0:
            seen = self.ask(f"{match}/legal", who=player)
            move = {"move": dice.choice(seen["legal"]), "expect_version": seen["version"]}
            reply = self.ask(f"{match}/moves", move | {"include": ["view"]}, player)
            player = reply["view"]["to_move"]

    def open_tables(self):
        """The cup's matches that wait for play, once they exist. None when all are played."""
        cup = self.ask("tournaments/cup")["table"]
        if cup["waiting_for"] == "close":
            return None
        ids = [each["match_id"] for each in self.ask("lost_cities/matches?status=lobby")["matches"]]
        ids += [m["match_id"] for m in self.ask("lost_cities/matches?status=playing")["matches"]]
        return [f"lost_cities/matches/{each}" for each in ids if each.startswith("t.cup.")]

    def results(self):
        return {(each["game"], each["match_id"]): each for each in self.ask("results")["results"]}


@contextmanager
def running(data, tokens, program=TURNLOG):
    words = "--http-port", 0, "--partitions", 2, "--without", "bots"
    with turnlog_up(data, *words, program=program, TURNLOG_GATEWAY_RATE=10_000) as up:
        url = f"{up.addresses['http_url']}/v1"
        with httpx.Client(base_url=url, trust_env=False, timeout=90) as web:
            yield Club(up, program, web, tokens)
    assert "Traceback" not in up.log.read_text()


@pytest.fixture(scope="module")
def then(released, tmp_path_factory):
    """What the release leaves when it is stopped in the middle of an evening."""
    folder = tmp_path_factory.mktemp("then")
    with running(folder / "data", tokens := {}, released) as club:
        tokens["operator"] = club.run("token", "new", "--operator")
        tokens |= {each: club.ask("tokens", {"player": each})["token"] for each in ENTRANTS}
        club.play(club.create("lost_cities", "archived"))
        club.run("archive", folder / "archive")
        for game in GAMES:
            club.play(ended := club.create(game, "ended"), turns=6)
            if game != "lost_cities":
                club.ask(f"{ended}/commands", {"command": {"type": "resign"}}, "ann")
            club.play(club.create(game, "running"), turns=3)
        settings = {"game": "lost_cities", "options": SHORT, "rounds": 2, "cut": 2}
        entrants = [{"name": each} for each in ENTRANTS]
        create = {"type": "create", "settings": settings, "entrants": entrants}
        for command in (create, {"type": "start"}):
            club.ask("tournaments/cup/commands", {"command": command})
        first, second = until(lambda: len(tables := club.open_tables()) == 2 and tables)
        club.play(first)
        club.play(second, turns=2)
        views = {
            (game, player): club.ask(f"{game}/matches/running", who=player)
            for game in GAMES
            for player in PLAYERS
        }
        club.run("backup", folder / "backup")
        key = club.run("key", "show")
    return SimpleNamespace(folder=folder, tokens=tokens, views=views, key=key)


@pytest.mark.parametrize("source", ["folder", "backup"])
def test_the_evening_goes_on(then, source, tmp_path):
    data = tmp_path / "data"
    if source == "folder":
        shutil.copytree(then.folder / "data", data)
    else:
        data.mkdir()
        shutil.copy(then.folder / "data" / "signing.key", data)
    with running(data, dict(then.tokens)) as club:
        if source == "backup":
            club.run("restore", then.folder / "backup")
        history_catches_up(club)
        play_goes_on(club, then)
        members_join(club)
        all_is_archived_and_rated(club, then)
    assert "SIGNING KEY" not in club.up.log.read_text()


def history_catches_up(club):
    until(lambda: len(club.results()) == 5)
    assert all(result["rated"] for result in club.results().values())
    board = club.ask("thebes/leaderboard")["players"]
    assert [(row["player"], row["played"]) for row in board] == [(PLAYERS[1], 1), ("ann", 1)]


def play_goes_on(club, then):
    for (game, player), view in then.views.items():
        now = club.ask(f"{game}/matches/running?version={view['version']}", who=player)
        assert lost(view, now) == []
    for game in GAMES:
        club.play(f"{game}/matches/running")
    while until(lambda: (tables := club.open_tables()) != [] and [tables]) != [None]:
        for table in club.open_tables():
            club.play(table)
    club.ask("tournaments/cup/commands", {"command": {"type": "close"}})


def members_join(club):
    code = club.run("invite", "new")
    taken = club.web.post("members", json={"name": "Ann", "invite": code})
    assert taken.json()["error"]["code"] == "name_taken"
    member = club.web.post("members", json={"name": "Eve", "invite": code}).json()
    link = club.ask("me/links", {}, "ann")
    club.tokens["ann"] = club.web.post("logins", json={"code": link["code"]}).json()["token"]
    club.tokens[member["player"]] = member["token"]
    club.play(club.create("lost_cities", "welcome", ["ann", member["player"]]))
    club.ask("thebes/matches/ended/rematch", {}, "ann")


def all_is_archived_and_rated(club, then):
    until(lambda: len(club.results()) == 13)
    until(lambda: club.ask("results/tournaments")["matches"])
    shutil.copytree(then.folder / "archive", archive := club.up.data / "archive")
    club.run("archive", archive)
    assert club.ask("matches?status=finished")["matches"] == []
    club.run("history", "rebuild")

    for game, match_id in club.results():
        log = Log.parse(club.web.get(f"{game}/matches/{match_id}/log").content)
        verdict = verify(log, [then.key])
        assert (verdict.fault, verdict.ignored) == (None, [])
        assert match_id != "running" or verdict.result.reason == "completed"
    found = audit(Bundle.parse(club.web.get("tournaments/cup/bundle").content), [then.key])
    assert (found.problems, found.ok, found.matches) == ([], True, 5)

    offline = json.loads(club.run("ratings", archive, "--key", then.key, "--json"))
    boards = {game: ratings(rows) for game, rows in offline["games"].items()}
    assert boards == {game: ratings(club.ask(f"{game}/leaderboard")["players"]) for game in GAMES}


def ratings(rows):
    return [(row["player"], row["played"], row["rating"]) for row in rows]
