"""A tournament in words."""

from turnlog.match import listed
from turnlog.protocol import AnyView
from turnlog.tournament_messages import TOURNAMENTS, Round, Table, format_in_words, tournament_in
from turnlog_chat.app import App
from turnlog_chat.domain.buttons import Press
from turnlog_chat.domain.messages import Button
from turnlog_chat.domain.names import Names, inert, one_line
from turnlog_chat.store import Match

MOST_ROWS = 30


class TournamentPresenter:
    def __init__(self, view: AnyView, names: Names) -> None:
        self.view, self.names = view, names
        self.tournament = tournament_in(view)
        self.match = Match(TOURNAMENTS, view.match_id)
        title = inert(one_line(self.tournament.settings.title, 60))
        self.title = f"{title or 'Tournament'} #{view.match_id}"

    @classmethod
    async def of(cls, app: App, view: AnyView) -> "TournamentPresenter":
        return cls(view, await app.names(view.players, tournament_in(view).names))

    def status(self) -> str:
        view, rounds = self.view, self.tournament.rounds
        if view.status == "aborted":
            return f"{self.title}: called off."
        if view.status == "finished":
            return f"{self.title}: won by {listed(map(self.names, view.winners)) or 'nobody'}."
        settings, stage = self.tournament.settings, rounds[-1].title if rounds else "not started"
        if len(self.tournament.open_rounds) > 1:
            stage = "ended" if self.tournament.time_called else "all rounds open"
        shape = f"{settings.game}, {format_in_words(settings)}"
        return f"{self.title}: {shape}, {len(view.players)} entered, {stage}."

    def buttons(self) -> tuple[Button, ...]:
        offers = {"pairings": "Pairings", "standings": "Standings"}
        return tuple(Press(name, self.match.digest).button(text) for name, text in offers.items())

    def standings(self, player: str | None = None) -> str:
        """The top of the table, and the player's own row."""
        rows = self.tournament.standings
        grouped = rows and rows[0].group and not self.tournament.bracket_seeds
        if grouped:
            rows = sorted(rows, key=lambda row: str(row.group).rjust(3))
        shown = [row for at, row in enumerate(rows) if at < MOST_ROWS or row.player == player]
        # In a bracket, points decide nothing.
        points = self.tournament.settings.format not in ("knockout", "double_elimination")
        lines = [
            (f"Group {row.group}, {row.group_rank}" if grouped else str(row.rank))
            + f") {self.names(row.player)}"
            + f": {row.points}" * points
            + f" (won {row.wins}, drawn {row.draws}, lost {row.losses})"
            + ", withdrawn" * row.withdrawn
            for row in shown
        ]
        return "\n".join([f"{self.title}, standings:", *lines, *_more(len(rows) - len(shown))])

    def pairings(self, played: Round, player: str | None = None) -> str:
        tables = [table for table in played.tables if table.players]
        shown = [each for at, each in enumerate(tables) if at < MOST_ROWS or player in each.players]
        lines = [f"{self.title}, {played.title}:", *map(self._table, shown)]
        return "\n".join([*lines, *_more(len(tables) - len(shown))])

    def current(self, player: str | None = None) -> str:
        """The latest round. Of a league, a player's own tables, or else those still to play."""
        rounds = self.tournament.open_rounds
        if len(rounds) == 1:
            return self.pairings(rounds[0], player)
        tables = [(each, table) for each in rounds for table in each.tables if table.players[1:]]
        own = [(each, table) for each, table in tables if player in table.players]
        left = [(each, table) for each, table in tables if table.result is None]
        listing = own or left or tables
        shown = own or listing[:MOST_ROWS]
        lines = [f"{each.title}, {self._table(table)}" for each, table in shown]
        return "\n".join([self.status(), *lines, *_more(len(listing) - len(shown))])

    def _table(self, table: Table) -> str:
        names, result = [self.names(player) for player in table.players], table.result
        if len(names) == 1:
            return f"{names[0]} has a bye."
        stake = f" ({table.stake})" if table.stake else ""
        line = f"Table {table.number}{stake}: {' v '.join(names)}"
        games = " to ".join(map(str, table.games_won))
        if result is None:
            line += f", best of {table.best_of}, games {games}" if table.best_of else ""
            return line + (f" (#{table.live.match_id})" if table.live else "")
        best = [
            self.names(player)
            for player, rank in zip(table.players, result.ranks, strict=False)
            if rank == 1 and player not in result.forfeited
        ]
        verdict = f"{listed(best) or 'nobody'} {'tie' if len(best) > 1 else 'wins'}"
        scores = f" ({' to '.join(map(str, result.scores))})" if result.scores else ""
        if result.games:
            scores = f" (games {games})"
        how = (
            " by forfeit" if result.forfeited else ", unfinished" * (result.source == "unfinished")
        )
        return f"{line}: {verdict}{scores}{how}"


def _more(count: int) -> list[str]:
    return [f"… and {count} more."] if count else []
