"""Codes that let a newcomer sign up."""

from collections.abc import Callable

from msgspec import Struct

from turnlog.bus import Bus
from turnlog.members.codes import Code, Codes, NewCode
from turnlog.protocol import Malformed, Refusal, check_text

WEEK = 7 * 86400
MOST_USES = 100_000
_ALL = "all"


class Invitation(Struct, frozen=True, omit_defaults=True):
    """The operator's, or with `host` a member's for one seat of their lobby."""

    friends: bool = False
    """Whether those who join by it may bring friends."""
    label: str = ""
    host: str | None = None
    token_id: str | None = None
    game: str | None = None
    match_id: str | None = None


class Invitations(Codes[Invitation]):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus, "invitations", Invitation)

    def lists(self, terms: Invitation) -> list[str]:
        if terms.host is None:
            return [_ALL]
        return [f"lobby {terms.game}/{terms.match_id}", f"host {terms.host}", _ALL]

    async def new(
        self, uses: int = 1, seconds: int = WEEK, *, friends: bool = False, label: str = ""
    ) -> NewCode[Invitation]:
        if not 1 <= uses <= MOST_USES:
            raise Malformed(f"`uses` must be from 1 to {MOST_USES}.")
        check_text("label", label, 256)
        new = await self._add(Invitation(friends, label), uses, seconds)
        assert new, "only a lobby's list can be full"
        return new

    async def for_seat(self, terms: Invitation, open_seats: int) -> NewCode[Invitation]:
        if new := await self._add(terms, 1, WEEK, open_seats):
            return new
        raise Refusal("no_open_seat", "Each open seat of this lobby has its link already.")

    async def pending(self, host: str | None = None) -> list[Code[Invitation]]:
        return await self._listed(_ALL if host is None else f"host {host}")

    async def void(
        self, host: str, chosen: Callable[[Code[Invitation]], bool] | None = None
    ) -> int:
        """All of a member's, or those chosen. Returns how many."""
        return await self._void(f"host {host}", chosen)


def invitation_link(public_url: str, code: str) -> str:
    return f"{public_url.rstrip('/')}/#invite={code}"
