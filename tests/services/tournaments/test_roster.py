import pytest

from turnlog import Unreadable
from turnlog.tournament_messages import Entry
from turnlog_tournaments.files.roster import read_roster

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
        (b"name,Name\nAnn,Bo", "columns 1 and 2 are both called name"),
        (b"name\n#REF!", "Row 2: the spreadsheet has #REF!"),
        (b"\xd0\xcf\x11\xe0", "Save its sheet as CSV"),
        (b"PK\x03\x04", "Save its sheet as CSV"),
    ],
)
def test_a_bad_roster_gets_a_message_that_names_the_row(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_roster(data)


def test_a_guessed_encoding_is_reported_and_can_be_overruled():
    assert "Row 2 is not UTF-8" in read_roster(PLAIN.encode("cp1252")).notes[1]
    assert read_roster(PLAIN.encode("mac_roman"), "mac_roman") == read_roster(PLAIN.encode())


def names(text, **columns):
    return [entry.name for entry in read_roster(text.encode(), **columns).entrants]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Surname\nMartina,Martin",
        "Name,Surname\nMartina Martin,Martin",
        "Name;Vorname\nMartin;Martina",
        "Name;Vorname\nMartina Martin;Martina",
        "Surname,Forename\nMartin,Martina",
        "First,Last name\nMartina,Martin",
        "Full name,First name\nMartina Martin,Martina",
        "Name,First name,Last name\nMartina Martin,Martina,Martin",
        "Full name,First name,Last name\n,Martina,Martin",
        "playerid,name,fullname\n7,tina,Martina Martin",
        "Player,Player ID\nMartina Martin,7",
        "NOM;PRENOM\nMartin;Martina",
        "Nombre;Apellidos\nMartina;Martin",
        "Cognome;Nome\nMartin;Martina",
        "Nazwisko;Imię\nMartin;Martina",
        "Příjmení;Jméno\nMartin;Martina",
        "Фамилия;Имя\nMartin;Martina",
        "Nom et prénom;Club\nMartina Martin;x",
        "Vorname, Name;Spielstärke\nMartina Martin;1,5",
        "Vorname / First name,Name / Surname (required) *\nMartina,Martin",
        "Nickname,Seat\nMartina Martin,1",
    ],
)
def test_a_name_is_put_together_from_its_columns(text):
    assert names(text) == ["Martina Martin"]


def test_no_part_of_a_name_is_lost():
    assert names("Name,Surname\nMartin,Martin\nAnn-Lee,Lee") == ["Martin Martin", "Ann-Lee Lee"]
    assert names("Achternaam;Tussenvoegsel;Voornaam\nBerg;van den;Jo") == ["Jo van den Berg"]
    assert names("Nombre,Primer apellido,Segundo apellido\nAna,Gil,Gil") == ["Ana Gil Gil"]


@pytest.mark.parametrize(
    "text",
    [
        "Name;Club Cup\nDate;1 May\n\nName;Club\nAnn;x\nBo;y",
        "Name;Club Cup\nDate;1 May\nName;Shirt\nAnn;x\nBo;y",
        "Name:;Club Cup\n\nSpieler;Shirt\nAnn;x\nBo;y",
        "Name;Club Cup\nName\nAnn\nBo",
        "Name;Club Cup\nName,Shirt\nAnn,x\nBo,y",
        "Teilnehmer\nName;Shirt\nAnn;x\nBo;y",
        "Participants\n\nName\nAnn\nBo",
        "Name,Role\nAnn,Player\n\nBo,Player",
        "Name,Club\nAnn,x\nName,Club\nBo,y",
        "| No | **Name** |\n|---:|:--|\n| 1 | Ann |\n| 2 | Bo |\n| **Total** | 2 |",
        "Name\n----\nAnn\n# gone: Cy\nBo\nTotal: 2",
        "Name,Fee\nAnn,5\nSubtotal,5\nBo,5\nSum,10",
        "Nr;Name;Fee\n1;Ann;5\n2;Bo;5\nGesamt;;10",
        "Name,Club\nAnn,x\nBo,y\n\nBring snacks,\nDoors open at 7,",
        "name,player\nAnn,\nBo,\n\nPlease pay at the door, in cash, before we start.",
        "name,player\nAnn,\nBo,\n\nUpdated: Monday, by Cy",
        "No,Name\n1,Ann\n2,Bo\n\nSubject to change,",
        "Name\nAnn\nBo\n\nStand 01.05.2026\n2 players\n* not paid",
    ],
)
def test_titles_rules_totals_and_notes_are_no_entrants(text):
    assert names(text) == ["Ann", "Bo"]


@pytest.mark.parametrize(
    "name",
    ["Total Recall", "Suma", "Nimi", "Jo van den Berg", "jo smith", "Sam Lee Jr.", "x_99", "李明"],
)
@pytest.mark.parametrize("gap", ["", "\n"])
def test_an_unusual_name_is_still_entered(name, gap):
    assert names(f"Name\nAnn\n{gap}{name}") == ["Ann", name]
    assert names(f"Name,Club\nAnn,x\n{gap}{name},y") == ["Ann", name]


def test_the_report_names_the_columns_read_and_the_rows_left_out():
    text = "Cup\x1b[2J\nName;Vorname;Club;Player\nLee;Ann;x;a\nTotal;1\n\nSee you there!\nBo"
    first, title, *rest = read_roster(text.encode()).notes
    assert first == (
        'Read 2 entrants: names from "Vorname" + "Name"; player ids from "Player". '
        'Not read: "Club".'
    )
    assert title.startswith("Left out row 1, above the header") and title.isprintable()
    assert rest == [
        'Left out row 4, a total: "Total, 1".',
        'Left out row 6, a note: "See you there!".',
        'Row 7 stands apart, but was entered: "Bo".',
    ]


@pytest.mark.parametrize(
    ("text", "name_columns", "player_column", "entry"),
    [
        ("Cup\nWer;Name;BGA\nAnn;x;a1", ["wer"], "bga", Entry("Ann", "a1")),
        ("Clan,Called,Player\nLee,Ann,a1", ["Called", "Clan"], None, Entry("Ann Lee", "a1")),
        ("Player,Name\n1,Ann", [], "none", Entry("Ann")),
        ("Name,Name\nx,Ann", ["2"], None, Entry("Ann")),
        ("a1;Ann", ["2"], "1", Entry("Ann", "a1")),
    ],
)
def test_columns_can_be_chosen(text, name_columns, player_column, entry):
    assert read_roster(text.encode(), None, name_columns, player_column).entrants == [entry]


@pytest.mark.parametrize(("column", "cause"), [("Wer", "with 'Wer' in it"), ("3", "no column '3'")])
def test_a_chosen_column_must_be_there(column, cause):
    with pytest.raises(Unreadable, match=cause):
        names("Name,Club\nAnn,x", name_columns=[column])
