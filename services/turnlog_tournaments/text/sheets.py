"""Standings, crosstable and pairings as rows, and those as text, CSV or JSON objects."""

import csv
import io
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from turnlog.match import format_clock
from turnlog.protocol import AnyView, plain
from turnlog.tournament_messages import Round, Table, Tournament, format_in_words, tournament_in
from turnlog_tournaments.domain import knockout
from turnlog_tournaments.text.sentences import ending_in_words, result_in_words

Cell = str | int

_WAITING = {
    "start": "Open for entries.",
    "pairing": "The next round is being paired.",
    "results": "A round is being played.",
    "next_round": "Waiting for the organiser to call the next round.",
    "close": "All is played. Waiting for the organiser to close it.",
    "matches": "Closing: waiting for matches that were called off to end.",
}


class Sheet(NamedTuple):
    header: list[str]
    rows: list[list[Cell]]

    def objects(self) -> list[dict[str, Cell]]:
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]

    def without(self, *columns: str) -> "Sheet":
        kept = [index for index, name in enumerate(self.header) if name not in columns]
        return Sheet([self.header[i] for i in kept], [[row[i] for i in kept] for row in self.rows])

    def _lines(self) -> list[Sequence[Cell]]:
        return [self.header, *self.rows]

    def text(self) -> str:
        lines = [[plain(str(cell)) for cell in row] for row in self._lines()]
        for index in range(len(self.header)):
            width = max(_width(line[index]) for line in lines)
            numbers = all(isinstance(row[index], int) for row in self.rows)
            for line in lines:
                padding = " " * (width - _width(line[index]))
                line[index] = padding + line[index] if numbers else line[index] + padding
        return "\n".join("  ".join(line).rstrip() for line in lines)

    def csv(self) -> bytes:
        """With a byte order mark, without which Excel misreads accents."""
        output = io.StringIO()
        csv.writer(output, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [_inert(cell) for cell in row] for row in self._lines()
        )
        return output.getvalue().encode("utf-8-sig")


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )


def _inert(cell: Cell) -> Cell:
    """Text that a spreadsheet will not run as a formula, even if it splits at semicolons."""
    if not isinstance(cell, str):
        return cell
    return ";".join(
        f"'{part}"
        if unicodedata.normalize("NFKC", part).lstrip(' "')[:1] in tuple("=+-@")
        else part
        for part in plain(cell).split(";")
    )


def standings(tournament: Tournament) -> Sheet:
    # As a tie-break, `wins` has its column already.
    tie_breaks = list(tournament.settings.tie_breaks or ())
    header = ["rank", "name", "player", "points"]
    header += ["wins_tie_break" if name == "wins" else name for name in tie_breaks]
    header += ["wins", "draws", "losses", "byes", "note"]
    rows: list[list[Cell]] = []
    for row in tournament.standings:
        numbers = [row.points, *row.tie_breaks, row.wins, row.draws, row.losses, row.byes]
        rows.append([row.rank, row.name, row.player, *numbers, "withdrawn" * row.withdrawn])
    if tournament.settings.groups:
        header += ["group", "group_rank"]
        for cells, row in zip(rows, tournament.standings, strict=True):
            cells += [row.group or "", row.group_rank or ""]
    return Sheet(header, rows)


def crosstable(tournament: Tournament) -> Sheet:
    """A cell such as `W 3*`: won against the player in row 3, and started."""
    numbers = {row.player: number for number, row in enumerate(tournament.standings, 1)}
    cells = {player: [""] * len(tournament.rounds) for player in numbers}
    for index, played in enumerate(tournament.rounds):
        for table in played.tables:
            for seat, player in enumerate(table.players):
                others = " ".join(str(numbers[p]) for p in table.players if p != player)
                start = "*" if seat == 0 else ""
                cells[player][index] = f"{_mark(table, seat)} {others}{start}" if others else "bye"
    header = ["no", "name", *(played.title for played in tournament.rounds), "points", "rank"]
    rows: list[list[Cell]] = [
        [numbers[row.player], row.name, *cells[row.player], row.points, row.rank]
        for row in tournament.standings
    ]
    return Sheet(header, rows)


def _mark(table: Table, seat: int) -> str:
    result = table.result
    if result is None:
        return "v"
    if table.players[seat] in result.forfeited:
        return "FL"
    if result.source == "forfeit":
        return "FW"
    if len(table.players) > 2:
        return f"#{result.ranks[seat]}"
    return "L" if result.ranks[seat] > 1 else "D" if result.ranks.count(1) > 1 else "W"


def pairings(tournament: Tournament, rounds: Sequence[Round]) -> Sheet:
    names = tournament.names
    rows: list[list[Cell]] = [
        [
            played.number,
            table.number,
            " v ".join(names[player] for player in table.players),
            table.match_id if len(table.players) > 1 else "",
            _state_of(table, names),
        ]
        for played in rounds
        for table in played.tables
        if table.players
    ]
    return Sheet(["round", "table", "players", "match", "result"], rows)


def _state_of(table: Table, names: dict[str, str]) -> str:
    prefix = f"{table.stake}: " if table.stake else ""
    if result := table.result:
        ahead = [p for p, rank in zip(table.players, result.ranks, strict=True) if rank == 1]
        through = " and ".join(names[player] for player in table.advancing)
        tied = f"; the tie goes to {through}" if 0 < len(table.advancing) < len(ahead) else ""
        return prefix + result_in_words(table.players, result, names) + tied
    if table.best_of:
        games = " : ".join(map(str, table.games_won))
        prefix += f"best of {table.best_of}, {games}, game {len(table.games or ()) + 1} "
    if not table.matches or table.live:
        return prefix + "to be played"
    return prefix + ("called off" if table.matches[-1].called_off else "aborted: needs a ruling")


def rulings(tournament: Tournament) -> Sheet:
    rows: list[list[Cell]] = [
        [ruling.kind, " ".join(ruling.match_ids), ruling.detail, ruling.reason]
        for ruling in tournament.rulings
    ]
    return Sheet(["kind", "matches", "ruling", "reason"], rows)


def entrants(tournament: Tournament) -> Sheet:
    """It can be read back as a roster."""
    rows: list[list[Cell]] = [
        [each.name, each.player, each.key or "", "withdrawn" * each.withdrawn]
        for each in tournament.entrants
    ]
    sheet = Sheet(["name", "player", "key", "note"], rows)
    return sheet if tournament.settings.signed else sheet.without("key")


def for_reading(tournament: Tournament, sheet: Sheet) -> Sheet:
    """In a bracket, points decide nothing, and the runner-up may have the most."""
    return sheet.without("points") if tournament.settings.format in knockout.FORMATS else sheet


def status_line(view: AnyView) -> str:
    tournament = tournament_in(view)
    if tournament.waiting_for == "results" and len(rounds := tournament.open_rounds) > 1:
        left = sum(table.result is None for played in rounds for table in played.tables)
        return f"All rounds are open. Tables with no result yet: {left}."
    if tournament.waiting_for:
        return _WAITING[tournament.waiting_for]
    names = tournament.names
    return plain(ending_in_words(view.reason, [names[player] for player in view.winners]))


def _by_group(sheet: Sheet) -> list[str]:
    groups: dict[str, list[list[Cell]]] = {}
    for _, *cells, group, rank in sheet.rows:
        groups.setdefault(str(group), []).append([rank, *cells])
    names = sorted(groups, key=lambda name: (len(name), name))
    return [f"Group {name}\n{Sheet(sheet.header[:-2], groups[name]).text()}" for name in names]


def board(view: AnyView) -> str:
    """The standings, and the current round or the whole bracket."""
    tournament = tournament_in(view)
    settings = tournament.settings
    shape = format_in_words(settings)
    entrants = f"{len(tournament.entrants)} entrant{'s' * (len(tournament.entrants) != 1)}"
    parts = [plain(f"{settings.title or view.match_id}: {settings.game}, {shape}, {entrants}")]
    if settings.clock and not settings.in_person:
        parts[0] += f", clock {format_clock(settings.clock)}"
    if tournament.entrants:
        sheet = for_reading(tournament, standings(tournament)).without("player")
        noted = any(row.withdrawn for row in tournament.standings)
        sheet = sheet if noted else sheet.without("note")
        grouped = settings.groups and tournament.rounds and not tournament.bracket_seeds
        parts += _by_group(sheet) if grouped else [sheet.text()]
    for played in tournament.bracket or tournament.open_rounds:
        parts.append(f"{played.title}\n{pairings(tournament, [played]).without('round').text()}")
    return "\n\n".join([*parts, status_line(view)])
