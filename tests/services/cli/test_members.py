"""`invite`, `member`, `token new --roster`, and the link that `up` prints."""

import csv
import io
import os
import pty
import re
import subprocess
import time

import httpx
import pytest

from tests.services.cli.support import environment
from tests.services.cli.test_up import only
from tests.support.stack import TURNLOG, until


@pytest.fixture
def http(up, beside_up):
    with httpx.Client(base_url=up.addresses["http_url"], trust_env=False, timeout=90) as http:
        yield http


def sign_up(http, name, code):
    return http.post("/v1/members", json={"name": name, "invite": code})


def as_(token):
    return {"authorization": f"Bearer {token}"}


def test_an_invitation_is_made_listed_and_revoked(cli, http):
    made = cli("invite", "new", "--uses", 3, "--expires", "2h", "--label", "flyer")
    code = made.out.strip()
    assert f"{http.base_url}/#invite={code}" in made.err
    assert sign_up(http, "Flyer Reader", code).status_code == 201
    (listed,) = [each for each in cli("invite", "list", "--json").json if each["label"] == "flyer"]
    assert listed["uses"] == 2 and 7100 < listed["expires_at"] / 1000 - time.time() <= 7200
    assert code not in cli("invite", "list").out
    assert "2 uses left" in cli("invite", "revoke", listed["id"]).out
    assert sign_up(http, "Too Late", code).status_code == 403
    assert cli("invite", "revoke", listed["id"]).code == 1
    for words in (["--expires", "7"], ["--expires", "0"], ["--uses", "0"], ["--url", "club.org"]):
        assert cli("invite", "new", *words).code == 2


def test_a_member_is_renamed_and_forgotten_and_the_log_still_verifies(cli, http, name):
    member = sign_up(http, "Frida Typo", cli("invite", "new").out.strip()).json()
    player, token = member["player"], as_(member["token"])
    assert cli("send", name, f'{{"type": "create", "players": ["{player}", "gus"]}}').code == 0
    assert cli("send", name, "--as", "gus", "resign").code == 0
    assert player in cli("member", "ban", "Frida Typo").err
    assert cli("member", "rename", player, "Frida Kahl").code == 0
    for words in (["show", name], ["list", "--player", player], ["watch", name]):
        said = cli(*words).out
        assert "Frida Kahl" in said and player not in said
    assert re.search(rf"Frida Kahl +{player} +1", cli("member", "list").out)

    code = http.post("/v1/me/links", headers=token).json()["code"]
    assert "What stays: their id" in cli("member", "forget", player).out
    assert http.get("/v1/me", headers=token).status_code == 401
    assert http.post("/v1/logins", json={"code": code}).status_code == 403
    assert "Frida" not in cli("show", name).out + cli("member", "list").out
    assert cli("export", name, "-o", "log").code == cli("verify", "log").code == 0


def test_an_organiser_who_knows_members_by_name_is_led_to_their_ids(cli, http, tmp_path):
    code = cli("invite", "new", "--uses", 2).out.strip()
    ida, uma = (sign_up(http, name, code).json() for name in ("Ida Berg", "Uma Roy"))
    (tmp_path / "roster.csv").write_text("name\nIda Berg\n")
    create = ["tournament", "create", "--game", "thebes", "--format", "knockout"]

    # Without --members, a namesake does not get a roster's seat.
    made = cli(*create, "namesakes", "--roster", "roster.csv", "--open")
    assert f"{ida['player']} is called Ida Berg" in made.err
    assert "/tournaments/namesakes" in made.out
    (entrant,) = cli("tournament", "show", "namesakes", "entrants", "--json").json
    assert entrant["player"] == "Ida Berg"
    assert cli("tournament", "abort", "namesakes", "--reason", "a mistake").code == 0

    assert cli(*create, "by-name", "--roster", "roster.csv", "--members").code == 0
    typo = cli("tournament", "enter", "by-name", "Uma Roy", "Uma Ray", "--members")
    assert typo.code == 2 and "No member is called Uma Ray" in typo.err
    assert cli("tournament", "enter", "by-name", "Uma Roy", "--members").code == 0
    assert cli("tournament", "start", "by-name").code == 0

    match = "thebes/t.by-name.1.1.1"
    until(lambda: match in cli("list", "--player", "Uma Roy").out, 90)
    assert f"{ida['player']} for Ida Berg" in cli("play", match, "--as", "Ida Berg").err
    assert ida["player"] in cli("abort", "--player", "Ida Berg", "--dry-run").err
    for typed in ("Uma Roy", uma["player"]):
        assert f"has {uma['token'].split('_')[1]}." in cli("token", "revoke", typed).err
    assert http.get("/v1/me", headers=as_(uma["token"])).is_success

    for member in (ida, uma):
        assert cli("send", match, "--as", member["player"], "join").code == 0
    assert cli("send", match, "--as", uma["player"], "resign").code == 0
    until(lambda: cli("tournament", "close", "by-name").code == 0, 90)
    assert re.search("by-name .* 2 entrants +won by Ida Berg", cli("list", "tournaments").out)
    assert cli("tournament", "export", "by-name", "-o", "cup.jsonl").code == 0
    assert f"Uma Roy ({uma['player']})" in cli("ratings", "cup.jsonl").out


def test_a_ban_revokes_all_tokens_and_allows_no_new_one(cli, http):
    tokens = [cli("token", "new", "mallory").out.strip() for _ in range(3)]
    assert all(http.get("/v1/me", headers=as_(token)).is_success for token in tokens)
    assert cli("member", "ban", "mallory", "--json").json == {"player": "mallory", "revoked": 3}
    assert {http.get("/v1/me", headers=as_(token)).status_code for token in tokens} == {401}
    assert "banned" in cli("token", "new", "mallory").err
    assert cli("member", "unban", "mallory").code == cli("token", "new", "mallory").code == 0
    assert cli("member", "unban", "mallory").code == 1
    assert "no name and no token" in cli("member", "ban", "malory").err


def test_a_roster_gets_a_link_for_each_person(cli, http, tmp_path):
    rows = "name,player\nÅsa Öst,m-17\n=SUM(A1),m-18\nOlga Own,\nRobbie,bot:random\n"
    (tmp_path / "roster.csv").write_text(rows)
    made = cli("token", "new", "--roster", "roster.csv", "--csv", "--expires", "30d")
    links = list(csv.DictReader(io.StringIO(made.out.removeprefix("\ufeff"))))
    assert [each["name"] for each in links] == ["Åsa Öst", "'=SUM(A1)", "Olga Own"]
    assert "No link for bot:random" in made.err
    me = [http.get("/v1/me", headers=as_(each["link"].partition("=")[2])).json() for each in links]
    assert [each["player"] for each in me] == ["m-17", "m-18", "Olga Own"]
    assert me[0]["name"] == "Åsa Öst" and all("expires_at" in each for each in me)
    assert cli("token", "new", "ann", "--csv").code == 2
    assert cli("token", "new", "ann", "--roster", "roster.csv").code == 2


def test_a_watched_tournament_goes_by_its_roster(cli, beside_up, tmp_path):
    (tmp_path / "roster.csv").write_text("name,player\nUna Roth,r-1\nVic Sand,r-2\nWim Tal,r-3\n")
    cup = ("named", "--game", "lost_cities", "--roster", "roster.csv", "--in-person", "--start")
    assert cli("tournament", "create", *cup).code == 0
    assert cli("send", "tournaments/named", '{"type": "abort", "reason": "rain"}').code == 0
    for after in (0, 2):
        said = cli("watch", "tournaments/named", "--after", after).out
        assert re.search(r"Table 1: \w+ \w+ v \w+ \w+", said) and not re.search(r"\br-\d", said)


def test_up_prints_an_invitation_in_a_terminal_and_in_no_log(up, tmp_path):
    assert "#invite" not in up.log.read_text()
    screen, terminal = pty.openpty()
    words = ["up", "--data", tmp_path / "data", "--http-port", "0", *only("gateway")]
    process = subprocess.Popen([*TURNLOG, *words], env=environment(), stdout=terminal)
    os.close(terminal)
    try:
        with open(screen) as lines:
            url, _, code = next(each for each in lines if "#" in each).strip().partition("#invite=")
            with httpx.Client(base_url=url, trust_env=False, timeout=90) as http:
                token = sign_up(http, "First", code).json()["token"]
                assert http.get("/v1/me", headers=as_(token)).json()["friends"]
    finally:
        process.terminate()
        process.wait(60)
