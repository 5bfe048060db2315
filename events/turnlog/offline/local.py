"""Play in process, with the bus's own messages and no Redis."""

from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any

import msgspec

from turnlog import log
from turnlog.match import MatchHandler, history_in, match_handler, recorded_form
from turnlog.protocol import (
    Action,
    AnyView,
    Command,
    Event,
    Help,
    Include,
    Look,
    Refusal,
    Reply,
    Say,
    Signed,
    Timeout,
    plain,
)
from turnlog.rules import USUAL_SECONDS, Bot, Chance, Game, ask, asked_by, bot_called, seconds_for
from turnlog.runtime import now_ms

_read_reply = msgspec.json.Decoder(Reply).decode


def seeded_secret(seed: int | str, match_id: str) -> str:
    return log.digest(f"secret:{seed}:{match_id}".encode())


class LocalReferee:
    """Referees any number of matches of one game, in memory.

    A `seed` and a match's id fix its deal and its bots' dice, unless a player joins with entropy.
    `now` gives the time in milliseconds. It signs the commands of each player in `keys`.
    Nothing runs by itself here: a deadline takes effect when the operator sends `timeout`.
    """

    def __init__(
        self,
        game: str | Game | log.Handler,
        *,
        seed: int | str | None = None,
        keys: Mapping[str, log.Signer] | None = None,
        signer: log.Signer | None = None,
        now: Callable[[], int] = now_ms,
    ) -> None:
        if isinstance(game, str):
            game = match_handler(game)
        self._handler = MatchHandler(game) if isinstance(game, Game) else game
        self._seed = log.new_secret() if seed is None else seed
        self._signer = signer or log.Signer()
        self._keys = {} if keys is None else keys
        self._now = now
        self._ids = count(1)
        self._referees: dict[str, log.Referee] = {}

    @property
    def public_key(self) -> str:
        return self._signer.public_key

    def send(
        self,
        match_id: str,
        command: Action | Mapping[str, Any],
        *,
        player: str | None = None,
        id: str | None = None,
        expect_version: int | None = None,
        include: Iterable[Include] = (),
        signed: Signed | None = None,
    ) -> Reply:
        """Like `Client.send`: a refusal is a reply, not an exception."""
        id = f"local-{next(self._ids)}" if id is None else id
        envelope = Command(id, match_id, command, player, None, expect_version, tuple(include))
        envelope.signed = signed
        try:
            raw = log.write_command(envelope)
            if player in self._keys and signed is None:
                raw = log.write_command(self._signed(log.read_command(self._handler, raw)))
            return _read_reply(self.handle(raw))
        except Refusal as refusal:
            return log.refusing(self._handler.name, envelope, refusal)

    def handle(self, raw: bytes, outages: Iterable[log.Span] = ()) -> bytes:
        """A command's JSON in, the reply's JSON out."""
        try:
            command = log.read_command(self._handler, raw)
        except Refusal as refusal:
            return msgspec.json.encode(log.refusing(self._handler.name, log.salvage(raw), refusal))
        return self._referee(command.match_id).answer(command, self._now(), list(outages))

    def view(self, match_id: str, player: str | None = None) -> AnyView:
        view = self.send(match_id, {"type": "view"}, player=player).unwrap().view
        assert view is not None
        return view

    def play_out(
        self, match_id: str, bots: Mapping[str, Bot | str], *, seconds: float = USUAL_SECONDS
    ) -> AnyView:
        """Lets bots, or the game's own by name, play until the match ends or one without a bot
        is to move. Gives the public view.

        `seconds` is the budget for a move, unless the clock leaves less. A bot that runs out of
        time loses. Raises `Refusal` for an unknown player or bot, and for an illegal move.
        """
        if not isinstance(self._handler, MatchHandler):
            raise TypeError("only matches have bots")
        game, referee = self._handler.game, self._referee(match_id)
        _check_seated(self.view(match_id), bots)
        seated = {
            player: bot_called(game, bot) if isinstance(bot, str) else bot
            for player, bot in bots.items()
        }
        chance = Chance(f"bots:{self._seed}:{match_id}".encode())
        history, read = list[Event](), 0
        while (player := referee.ledger.state.to_move) in seated and player:
            legal = referee.ledger.state.legal(player)
            if not legal:
                break
            view = game.typed(self.view(match_id, player))
            if "history" in asked_by(seated[player]):
                history += history_in(self._handler, referee.unsaved.records[read:])
                read = view.version
            dice, budget = chance.dice(str(view.version)), seconds_for(view, self._now, seconds)
            move = ask(seated[player], view, legal, dice, history, budget)
            reply = self.send(match_id, move, player=player)
            if reply.error and reply.error.code == "out_of_time":
                reply = self.send(match_id, Timeout())
            reply.unwrap()
        return self.view(match_id)

    def export(self, match_id: str) -> log.Log:
        """The log so far. Its `records` are bytes; `record(version)` decodes one."""
        self.view(match_id)
        unsaved = self._referee(match_id).unsaved
        return log.Log(list(unsaved.records), unsaved.seal)

    def forget(self, match_id: str) -> None:
        """Frees a match's memory."""
        self._referees.pop(match_id, None)

    def _signed(self, command: Command) -> Command:
        assert command.player is not None
        action, player = command.command, command.player
        if isinstance(action, Look | Help):
            return command
        referee, version = self._referee(command.match_id), command.expect_version
        if version is None:
            # A repeat is signed as it was the first time.
            played = referee.version and referee.ledger.accepted.get(
                log.command_key(player, command.id)
            )
            version = played - 1 if played else referee.version
        head = None
        if 0 < version <= referee.version:
            head = log.digest(referee.unsaved.records[version - 1])
            if isinstance(action, Say):
                ledger = referee.ledger_at(version)
                action = command.command = ledger.state.interpret(player, action.text)
        action = recorded_form(self._handler, action)
        command.signed = self._keys[player].sign(
            self._handler.name, command.match_id, player, head, action
        )
        command.expect_version = version
        return command

    def _referee(self, match_id: str) -> log.Referee:
        if match_id not in self._referees:
            self._referees[match_id] = log.Referee(
                self._handler,
                match_id,
                self._signer,
                lambda: seeded_secret(self._seed, match_id),
            )
        return self._referees[match_id]


def _check_seated(view: AnyView, players: Iterable[str]) -> None:
    """While a seat is open, anyone may yet take it."""
    for player in players:
        if player not in view.players and len(view.players) >= view.seats:
            message = f"{player} is not playing in this match. {', '.join(view.players)} are."
            raise Refusal("not_a_player", plain(message))
