"""A tournament in words, and the notices that its channels get."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from turnlog.match import listed
from turnlog.protocol import ENDED, AnyView
from turnlog.tournament_messages import TOURNAMENTS, Round, Table, tournament_in
from turnlog_chat.adapter import Unreachable
from turnlog_chat.buttons import Press
from turnlog_chat.desk import Desk
from turnlog_chat.messages import Button, Outgoing
from turnlog_chat.names import Names, inert, one_line
from turnlog_chat.store import Match

MOST_ROWS = 30
_FOLLOWED_IN = "in:"


class Told(Struct, array_like=True):
    """How much of a tournament a channel has heard."""

    paired: int
    finished: int
    rulings: int
    over: bool


class Sheet:
    def __init__(self, view: AnyView, names: Names) -> None:
        self.view, self.names = view, names
        self.tournament = tournament_in(view)
        self.match = Match(TOURNAMENTS, view.match_id)
        title = inert(one_line(self.tournament.settings.title, 60))
        self.title = f"{title or 'Tournament'} #{view.match_id}"

    @classmethod
    async def of(cls, desk: Desk, view: AnyView) -> "Sheet":
        return cls(view, await desk.names(view.players, tournament_in(view).names))

    def told(self) -> Told:
        rounds = self.tournament.rounds
        finished = sum(each.finished for each in rounds)
        return Told(len(rounds), finished, len(self.tournament.rulings), self.view.status in ENDED)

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


async def follow_in(desk: Desk, sheet: Sheet, channel: str) -> None:
    """From now on the channel hears of each round."""
    if _FOLLOWED_IN + channel not in await desk.store.notes(sheet.match):
        await _mark(desk, sheet, channel)


async def _mark(desk: Desk, sheet: Sheet, channel: str) -> None:
    told = msgspec.json.encode(sheet.told()).decode()
    await desk.store.note(sheet.match, _FOLLOWED_IN + channel, told)


async def tell_tournament(desk: Desk, view: AnyView) -> None:
    """Its players hear of their own matches as of any other."""
    notes = await desk.store.notes(Match(TOURNAMENTS, view.match_id))
    marks = {
        name.removeprefix(_FOLLOWED_IN): msgspec.json.decode(told, type=Told)
        for name, told in notes.items()
        if name.startswith(_FOLLOWED_IN)
    }
    if not marks:
        return
    sheet = await Sheet.of(desk, view)
    now, tournament = sheet.told(), sheet.tournament
    for channel, told in marks.items():
        rulings = (f"{r.detail}. Reason: {r.reason}" for r in tournament.rulings[told.rulings :])
        parts = [f"{sheet.title}, a ruling: {sheet.names.within(each)}" for each in rulings]
        if now.finished > told.finished or now.over > told.over:
            parts.append(sheet.standings())
        if now.over > told.over:
            parts.append(sheet.status())
        elif now.paired > told.paired:
            parts.append(sheet.pairings(tournament.rounds[-1]))
        if parts:
            with suppress(Unreachable):
                await desk.post(channel, Outgoing(text="\n\n".join(parts), buttons=sheet.buttons()))
        if told != now:
            await _mark(desk, sheet, channel)
