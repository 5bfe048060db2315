"""A tournament in words."""

from turnlog.match import listed
from turnlog.protocol import AnyView
from turnlog.tournament_messages import TOURNAMENTS, Round, Table, tournament_in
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
        stage = rounds[-1].title if rounds else "not started"
        return (
            f"{self.title}: {self.tournament.settings.game}, {len(view.players)} entered, {stage}."
        )

    def buttons(self) -> tuple[Button, ...]:
        offers = {"pairings": "Pairings", "standings": "Standings"}
        return tuple(Press(name, self.match.digest).button(text) for name, text in offers.items())

    def standings(self, player: str | None = None) -> str:
        """The top of the table, and the player's own row."""
        rows = self.tournament.standings
        shown = [row for at, row in enumerate(rows) if at < MOST_ROWS or row.player == player]
        lines = [
            f"{row.rank}) {self.names(row.player)}: {row.points} "
            f"(won {row.wins}, drawn {row.draws}, lost {row.losses})"
            + ", withdrawn"
            * row.withdrawn
            for row in shown
        ]
        return "\n".join([f"{self.title}, standings:", *lines, *_more(len(rows) - len(shown))])

    def pairings(self, played: Round, player: str | None = None) -> str:
        tables = [table for table in played.tables if table.players]
        shown = [each for at, each in enumerate(tables) if at < MOST_ROWS or player in each.players]
        lines = [f"{self.title}, {played.title}:", *map(self._table, shown)]
        return "\n".join([*lines, *_more(len(tables) - len(shown))])

    def _table(self, table: Table) -> str:
        names, result = [self.names(player) for player in table.players], table.result
        if len(names) == 1:
            return f"{names[0]} has a bye."
        line = f"Table {table.number}: {' v '.join(names)}"
        if result is None:
            return line + (f" (#{table.live.match_id})" if table.live else "")
        best = [
            self.names(player)
            for player, rank in zip(table.players, result.ranks, strict=False)
            if rank == 1 and player not in result.forfeited
        ]
        verdict = f"{listed(best) or 'nobody'} {'tie' if len(best) > 1 else 'wins'}"
        scores = f" ({' to '.join(map(str, result.scores))})" if result.scores else ""
        return f"{line}: {verdict}{scores}{' by forfeit' * bool(result.forfeited)}"


def _more(count: int) -> list[str]:
    return [f"… and {count} more."] if count else []
