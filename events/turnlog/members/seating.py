"""What seeks and rematches share: one player's way into a lobby that others may be making too."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

import msgspec

from turnlog.bus import Client, Summary
from turnlog.log import canonical
from turnlog.protocol import AnyView, Create, Join, Refusal, Reply, Via, convert
from turnlog.rules import Game

_MADE_ALREADY = ("match_exists", "id_reused")
_CLOSED = ("match_full", "match_started", "match_over", "out_of_time", "archived")


@dataclass
class Sender:
    """Sends one request's commands as a player, so that the player's quotas hold.

    A service overrides `create` and `join` to add its own checks and notes.
    """

    client: Client
    player: str
    id: str
    """The request's idempotency key. It is the id of the `join`."""
    via: Via | None = field(default=None, kw_only=True)

    async def create(self, game: str, match_id: str, create: Create) -> Reply:
        id = f"open-{match_id}"
        return await self.client.send(
            game, match_id, create, player=self.player, id=id, via=self.via
        )

    async def join(self, game: str, match_id: str) -> Reply | None:
        """None leaves joining to the player. Entropy from a server would make no deal fairer."""
        return await self.client.send(
            game, match_id, Join(), player=self.player, id=self.id, via=self.via
        )


async def find_or_create(
    sender: Sender, game: str, match_id: str, create: Create
) -> AnyView | None:
    """The match of that id, whoever made it first. None if it is archived, and cannot be read."""
    try:
        return await sender.client.public_view(game, match_id)
    except Refusal as refusal:
        if refusal.code in ("archived", "unavailable"):
            return None
        if refusal.code != "unknown_match":
            raise
    _accepted(await sender.create(game, match_id, create), _MADE_ALREADY)
    return await sender.client.public_view(game, match_id)


async def take_seat(sender: Sender, view: AnyView) -> bool:
    """Whether this request has its seat there, by now or by an earlier try."""
    seated = sender.player in view.players
    if not (seated or has_seat_for(view, sender.player)):
        return False
    reply = await sender.join(view.game, view.match_id)
    if reply is None:
        return view.status == "lobby"
    if reply.error and reply.error.code == "already_joined":
        return True
    # An earlier try that was refused there had other entropy.
    return _accepted(reply, _CLOSED if view.status == "lobby" else (*_CLOSED, "id_reused"))


def has_seat_for(match: AnyView | Summary, player: str) -> bool:
    free = player not in match.players and len(match.players) < match.seats
    return match.status == "lobby" and (free or player in match.awaiting)


def in_full(game: Game, options: dict[str, Any]) -> dict[str, Any]:
    """With the defaults, so that equal choices compare equal. Raises `Malformed`."""
    full: dict[str, Any] = msgspec.json.decode(canonical(convert(options, game.options, "options")))
    return full


def _accepted(reply: Reply, harmless: Container[str]) -> bool:
    if reply.error and reply.error.code in harmless:
        return False
    return reply.unwrap().ok
