import csv
import io

from tests.services.tournaments.support import Cup, by_seed
from turnlog.tournament_messages import Enter, Entry
from turnlog_tournaments.files.roster import read_roster
from turnlog_tournaments.text import sheets


def test_no_name_becomes_a_formula_and_standings_serve_as_a_roster():
    names = ["=1+1", "+x", "-x", "@x", 'a;=2,"b"', "Zoë"]
    cup = Cup(0, start=False)
    cup.send(Enter(list(map(Entry, names))))
    data = sheets.standings(cup.now).csv()
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == ["'=1+1", "'+x", "'-x", "'@x", 'a;\'=2,"b"', "Zoë"]
    assert [entry.name for entry in read_roster(data).entrants] == names


def test_a_pure_knockout_shows_no_points():
    assert "points" in sheets.board(Cup(4).view)
    assert "points" not in sheets.board(Cup(4, format="knockout").view)


def test_the_crosstable_shows_results_opponents_and_starts():
    cup = Cup(3, rounds=2)
    cup.pair()
    cup.finish(by_seed)
    cup.pair()
    cup.no_show("p2")
    assert sheets.crosstable(cup.now).text().splitlines() == [
        "no  name  Round 1  Round 2  points  rank",
        " 1  p0    W 3*     FW 2          4     1",
        " 2  p2    bye      FL 1*         2     2",
        " 3  p1    L 1      bye           2     3",
    ]
