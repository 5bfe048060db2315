"""One-use codes that sign a player in on another device."""

from msgspec import Struct

from turnlog.bus import Bus
from turnlog.members.codes import Codes, NewCode
from turnlog.protocol import Refusal

LOGIN_SECONDS = 600
MOST_PENDING = 10


class Login(Struct, frozen=True, omit_defaults=True):
    player: str
    token_id: str | None = None
    """The token that asked for it. None for a code from chat."""


class Logins(Codes[Login]):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus, "logins", Login)

    def lists(self, terms: Login) -> list[str]:
        return [terms.player]

    async def new(self, player: str, token_id: str | None = None) -> NewCode[Login]:
        if new := await self._add(Login(player, token_id), 1, LOGIN_SECONDS, MOST_PENDING):
            return new
        raise Refusal(
            "rate_limited", f"You have {MOST_PENDING} unused links. Use one, or wait ten minutes."
        )

    async def void(self, player: str) -> int:
        """Returns how many were pending."""
        return await self._void(player)


def login_link(public_url: str, code: str) -> str:
    # In the fragment, which a browser sends to no server and so to no log.
    return f"{public_url.rstrip('/')}/#login={code}"
