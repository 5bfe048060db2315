"""Invites a match's players to another on the same terms and keys. The next player starts."""

from base64 import b32encode
from hashlib import sha256

import msgspec

from turnlog.members.seating import Sender, find_or_create, in_full, take_seat
from turnlog.protocol import ENDED, AnyView, Create, MatchCreated, Refusal
from turnlog.rules import Game, invitation

REMATCH_LABEL = "rematch_of"
MOST_REMATCHES = 10
"""Of one match, counting those that were declined. So nobody is pestered without end."""


async def rematch(sender: Sender, game: Game, match_id: str) -> AnyView:
    """Asks for it, or accepts it if another player has asked. Gives its public view."""
    client, old = sender.client, await sender.client.public_view(game.name, match_id)
    if sender.player not in old.players:
        raise Refusal("not_a_player", "Only those who played that match can ask for a rematch.")
    if old.status not in ENDED:
        raise Refusal("not_over", "That match is not over yet.")
    create = _again(game, old, await _created(sender, old))
    for number in range(MOST_REMATCHES):
        view = await find_or_create(sender, game.name, _id(old, number), create)
        if view is None or not _is_as_asked(await _created(sender, view), create, old):
            continue
        seated = await take_seat(sender, view)
        view = await client.public_view(game.name, view.match_id)
        if seated or (view.status == "playing" and sender.player in view.players):
            return view
    raise Refusal(
        "too_many_rematches",
        f"That match has had {MOST_REMATCHES} offers of a rematch. Start a new match instead.",
    )


def _again(game: Game, old: AnyView, created: MatchCreated) -> Create:
    players = [*old.players[1:], old.players[0]]
    create = invitation(game, players, old.seats, in_full(game, old.options), created.clock)
    labels = {name: value for name, value in old.labels.items() if name == "rated"}
    if old.keys:
        create = msgspec.structs.replace(create, keys=[*old.keys[1:], old.keys[0]])
    return msgspec.structs.replace(create, labels=labels | {REMATCH_LABEL: old.match_id})


def _id(old: AnyView, number: int) -> str:
    """Named after the old match, so that players who all ask end up at one table.

    The first is the id that release 0.1.0's chat gave it.
    """
    parts = ("rematch", old.game, old.match_id, *([number] if number else []))
    return b32encode(sha256(msgspec.json.encode(parts)).digest()).decode().lower()[:8]


def _is_as_asked(created: MatchCreated, create: Create, old: AnyView) -> bool:
    """Anyone can work out the id, and make a match under it."""
    terms = ("players", "seats", "options", "clock", "keys")
    same = all(getattr(created, term) == getattr(create, term) for term in terms)
    rated = created.labels.get("rated") == create.labels.get("rated")
    return same and rated and created.creator in old.players


async def _created(sender: Sender, view: AnyView) -> MatchCreated:
    (first,) = await sender.client.records(view.game, view.match_id, limit=1)
    return msgspec.convert(first.event("match_created"), MatchCreated)
