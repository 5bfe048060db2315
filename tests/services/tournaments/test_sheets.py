import csv
import io

import pytest

from tests.services.tournaments.support import Cup, by_seed
from turnlog import Unreadable
from turnlog.tournament_messages import Enter, Entry
from turnlog_tournaments.files.roster import read_roster
from turnlog_tournaments.text import sheets

PLAIN = "name,player\nZoë Müller,irc:zoe\nJosé,\nAnn,bot:random\n"
ENTRANTS = [Entry("Zoë Müller", "irc:zoe"), Entry("José"), Entry("Ann", "bot:random")]

SAVED = {
    "plain": PLAIN.encode(),
    "a BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16 and tabs": PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no BOM": PLAIN.encode("utf-16-be"),
    "Windows-1252": PLAIN.encode("cp1252"),
    "semicolons": ("sep=;\n" + PLAIN.replace(",", ";")).encode(),
    "a title row": f"Spring Cup; name, place and date\n\n{PLAIN}".encode(),
    "a code fence": f"```csv\n{PLAIN}```".encode(),
    "empty rows": PLAIN.replace("\n", "\r,\r\r").encode(),
    "other headings": PLAIN.replace("name,player", " NAME ,Player ID").encode(),
    "split accents": PLAIN.replace("ë", "e\u0308").encode(),
    "more columns": 'Player,Club,First name,Last name\nirc:zoe,"a, b" ,Zoë,Müller\n,,José\n'
    "bot:random,c,Ann,".encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_roster_gives_the_same_entrants_however_it_was_saved(data):
    assert read_roster(data).entrants == ENTRANTS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Cup\n\nname\nAnn\n\n ann \n", "Row 6: the name ann is in row 4 already"),
        (b"name,player\nAnn,x\nBo,x", "Row 3: the player id x is in row 2"),
        (b"name,club\nAnn,x\n,y", "Row 3 has no name"),
        (b"name\nSmith, Jo", "Row 2 has more cells"),
        (b'name,club\nAnn,"x\nBo,y', "Row 2 cannot be read as CSV"),
        (b"name,player\nAnn,1.23E+17", "Row 2: the spreadsheet rounded"),
        (b"name\nAnn\x1b[2J", "Row 2: `name` holds a control character"),
        (PLAIN.encode("mac_roman"), "Row 3 is in an encoding that cannot be told"),
        (b"Ann\nBo", "needs a header row"),
        (b"", "needs a header row"),
        (b"name\n", "nobody below the header"),
        (b"PK\x03\x04", "Save its sheet as CSV"),
    ],
)
def test_a_bad_roster_gets_a_message_that_names_the_row(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_roster(data)


def test_a_guessed_encoding_is_reported_and_can_be_overruled():
    assert "Row 2 is not UTF-8" in read_roster(PLAIN.encode("cp1252")).notes[0]
    assert read_roster(PLAIN.encode("mac_roman"), "mac_roman") == (ENTRANTS, [])


def test_no_name_becomes_a_formula_and_standings_serve_as_a_roster():
    names = ["=1+1", "+x", "-x", "@x", 'a;=2,"b"', "Zoë"]
    cup = Cup(0, start=False)
    cup.send(Enter(list(map(Entry, names))))
    data = sheets.standings(cup.now).csv()
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == ["'=1+1", "'+x", "'-x", "'@x", 'a;\'=2,"b"', "Zoë"]
    assert [entry.name for entry in read_roster(data).entrants] == names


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
