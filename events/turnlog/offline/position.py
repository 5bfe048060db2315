"""A match to search: the worker's rules, with no records, hashes or clocks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any

import msgspec
from msgspec.structs import replace

from turnlog.log import Ledger, Log, Secret, digest, new_secret, revealed
from turnlog.match import Match, MatchHandler, load_game, match_handler, ranks_of
from turnlog.offline.knowledge import read_history, table_after
from turnlog.offline.local import seeded_secret
from turnlog.offline.setting import Setting
from turnlog.protocol import Action, AnyView, Create, Event, Malformed, Refusal, Unreadable, convert
from turnlog.rules import Chance, Game

Seed = int | str | None
"""None is a fresh one each time."""


class Position:
    """Made by `start`, `from_log` or `seen`. It pickles.

    It knows every card, so give a bot only a `sample`.
    """

    __slots__ = ("_hidden", "_history", "_rules", "_setting", "_table", "_version", "to_move")

    to_move: int | None
    """A seat, or None at the end."""

    def __init__(
        self, setting: Setting, table: Any, hidden: Any, history: list[Event], version: int
    ) -> None:
        self._setting, self._rules = setting, setting.rules
        self._table, self._hidden, self._history, self._version = table, hidden, history, version
        self.to_move = table.to_move if setting.view.status == "playing" else None

    @classmethod
    def start(
        cls,
        game: str | Game,
        seats: int | None = None,
        options: Mapping[str, Any] | None = None,
        seed: Seed = None,
        *,
        deal: Mapping[str, Any] | None = None,
        match_id: str = "m1",
    ) -> "Position":
        """A new match, dealt as `LocalReferee` deals it with this seed and id."""
        game = load_game(game) if isinstance(game, str) else game
        seats = game.seats[0] if seats is None else seats
        secret = new_secret() if seed is None else seeded_secret(seed, match_id)
        fixed = None if deal is None else dict(deal)
        match = Match(game, max(game.rules), match_id, Secret(secret, fixed))
        players = [f"seat {seat}" for seat in range(seats)] if seats in game.seats else []
        events = []
        for event in match.decide(None, Create(players, seats, options=dict(options or {})), 0):
            match.apply(event, 0)
            events.append(event)
        return position_of(match, 1, events)

    @classmethod
    def from_log(
        cls, log: Log, version: int | None = None, *, game: Game | None = None
    ) -> "Position":
        """An ended match as it stood at a version, the last by default. `game` is for one that
        is not installed. Like `Replay`, this trusts the log's events."""
        handler = MatchHandler(game) if game else match_handler(log.game)
        version = len(log.records) if version is None else version
        if not 1 <= version <= len(log.records):
            raise Refusal("unknown_version", f"The log has versions 1 to {len(log.records)}.")
        try:
            if (secret := revealed(handler, log.records[-1])) is None:
                why = "so its log holds no deal. `Position.seen` needs none"
                raise Refusal("not_ended", f"The match has not ended, {why}.")
            ledger, events = Ledger(handler, log.match_id, secret), list[Event]()
            for record in log.records[:version]:
                ledger.read(record)
                events += ledger.events
        except Unreadable as error:
            raise Unreadable(f"The log is damaged: {error}.") from None
        assert isinstance(ledger.state, Match)
        return position_of(ledger.state, version, events)

    @classmethod
    def seen(
        cls,
        view: AnyView | Mapping[str, Any],
        history: Iterable[Any] | Log,
        seed: Seed = None,
        *,
        game: Game | None = None,
    ) -> "Position":
        """One position that fits what a seat knows, as `sample` would give it.

        `history` is a bot's, or the match's records as the bus or HTTP gives them. Only records
        say which version of the rules applies; without them it is the newest.
        """
        seen: AnyView = convert(view, AnyView, "view") if isinstance(view, Mapping) else view
        game = game or load_game(seen.game)
        rules_version, events = read_history(game, history, seen.version)
        setting = Setting.of(game, rules_version, seen)
        table = table_after(setting, events, seen)
        return _sampled(setting, table, events, seen.version, seen.seat, seen.hand, seed)

    @property
    def scores(self) -> list[int]:
        """By seat."""
        return list(self._table.scores)

    @property
    def ranks(self) -> list[int]:
        """By seat, once the match has finished: 1 is best, and ties share a rank."""
        view = self._setting.view
        if self.to_move is not None or view.status != "playing":
            return list(view.ranks)
        return ranks_of(self._rules, self._table, [view.players.index(p) for p in view.retired])

    @property
    def history(self) -> list[Event]:
        """The game's own events so far, as a bot is given them."""
        return deepcopy(self._history)

    def legal(self) -> Sequence[Action]:
        """The moves of the seat to move. Empty at the end."""
        if (seat := self.to_move) is None:
            return []
        return self._rules.legal(self._table, self._hidden, seat)

    def play(self, move: Action | Mapping[str, Any] | str) -> None:
        """Makes a move: one of `legal`, its JSON or its notation. A `Refusal` changes nothing."""
        if (seat := self.to_move) is None:
            raise Refusal("match_over", "The match is over.")
        sound, decide, follow, evolve = self._setting.steps
        if id(move) not in sound:
            move = self._read(move, seat)
        table, hidden, history = self._table, self._hidden, self._history
        try:
            for event in decide(table, hidden, seat, move):
                follow(hidden, table, event)
                evolve(table, event)
                history.append(event)
        except Refusal as refusal:
            raise self._setting.with_names(refusal) from None
        self.to_move = table.to_move
        self._version += 1

    def view(self, seat: int | None = None) -> AnyView:
        """What a seat sees, or the public, as a bot is given it. Later moves leave it as it is."""
        view, hand = self._setting.view, self._hand(seat)
        if self.to_move is None and view.status == "playing":
            ranks = self.ranks
            winners = [view.players[each] for each, rank in enumerate(ranks) if rank == 1]
            view = replace(
                view, status="finished", reason="completed", ranks=ranks, winners=winners
            )
        view = replace(
            view,
            version=self._version,
            to_move=None if self.to_move is None else view.players[self.to_move],
            scores=self.scores,
            table=self._rules.view(self._table),
            seat=seat,
            hand=hand,
        )
        return self._setting.read_view(msgspec.json.encode(view))

    def copy(self) -> "Position":
        """No move in either changes the other."""
        table, hidden = deepcopy([self._table, self._hidden])
        return Position(self._setting, table, hidden, self._history.copy(), self._version)

    def sample(self, seat: int | None, seed: Seed = None) -> "Position":
        """A copy, with all that the seat (None: the public) has not seen dealt afresh."""
        table, history = deepcopy(self._table), self._history.copy()
        return _sampled(self._setting, table, history, self._version, seat, self._hand(seat), seed)

    def _read(self, move: Any, seat: int) -> Action:
        if isinstance(move, str):
            return self._setting.game.parse(move, self.view(seat))
        return self._setting.moves.read(move)

    def _hand(self, seat: int | None) -> Any:
        if seat is None:
            return None
        if seat not in (seats := range(self._setting.view.seats)):
            raise Malformed(f"The seats are 0 to {seats[-1]}, not {seat!r}.")
        return self._rules.hand(self._hidden, seat) if self._rules.hand else None

    def __copy__(self) -> "Position":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Position":
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., "Position"], tuple[Any, ...]]:
        return Position, (self._setting, self._table, self._hidden, self._history, self._version)

    def __repr__(self) -> str:
        game = self._setting.game.name
        return f"<Position of {game} at version {self._version}, to_move={self.to_move}>"


def position_of(match: Match, version: int, events: Iterable[Event]) -> Position:
    """Takes over the match's table and hidden part."""
    setting = Setting.of(match.game, match.rules_version, match.view(version))
    history = [event for event in events if type(event) in match.game.events]
    return Position(setting, match.table, match.hidden, history, version)


def _sampled(
    setting: Setting,
    table: Any,
    history: list[Event],
    version: int,
    seat: int | None,
    hand: Any,
    seed: Seed,
) -> Position:
    """The true hidden part never comes here, so no trace of it can be in the result."""
    if setting.rules.sample is None:
        raise Refusal("no_sample", f"The rules of {setting.game.title} have no `sample`.")
    chance = Chance(digest(f"sample:{new_secret() if seed is None else seed}".encode()).encode())
    hand = setting.read_hand(msgspec.json.encode(hand))
    hidden = setting.rules.sample(table, history, seat, hand, chance)
    return Position(setting, table, hidden, history, version)
