"""Who is calling, and whom they may speak for."""

from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network

from turnlog.protocol import Refusal, Via, check_name
from turnlog_gateway.access.tokens import Grant


class Caller:
    __slots__ = ("account", "address", "grant", "is_operator", "player")

    def __init__(self, address: str, grant: Grant | None = None) -> None:
        self.address = address
        self.grant = grant
        self.player = grant.player if grant else None
        self.is_operator = grant is not None and grant.operator and grant.player is None
        self.account = "operator"
        """What limits are counted against."""
        if self.player is not None:
            self.account = f"player {self.player}"
        elif not self.is_operator:
            self.account = f"address {_subscriber(address)}"

    @property
    def origin(self) -> str | None:
        """What limits by address are counted against, whatever the token. None for the operator."""
        return None if self.is_operator else _subscriber(self.address)

    def require_token(self) -> Grant:
        if self.grant is None:
            raise Refusal("unauthorized", "This needs a token: `Authorization: Bearer TOKEN`.")
        return self.grant

    def require_operator(self) -> None:
        self.require_token()
        if not self.is_operator:
            raise Refusal("forbidden", "This needs an operator's token.")

    def require_player(self) -> tuple[str, str]:
        """The player, and their token's id."""
        grant = self.require_token()
        if grant.player is None:
            raise Refusal("forbidden", "This needs a player's own token.")
        return grant.player, grant.id

    def speaks_for(self, named: str | None) -> str | None:
        """The `player` of this caller's command. Only the operator ever gets None."""
        self.require_token()
        if named is not None:
            check_name("player", named)
        if self.is_operator:
            return named
        if self.player is None or named not in (None, self.player):
            raise Refusal("forbidden", f"This token speaks for {self.player} alone.")
        return self.player

    def via(self, player: str | None) -> Via | None:
        """What the record of a command that this caller sends as `player` must say."""
        return "operator" if self.is_operator and player is not None else None


def _subscriber(address: str) -> str:
    """Whoever has one IPv6 address has its whole /64."""
    if ":" in address:
        with suppress(ValueError):
            parsed = IPv6Address(address)
            return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
