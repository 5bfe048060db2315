"""Who is calling, and whom they may speak for."""

from dataclasses import dataclass

from turnlog.protocol import Refusal, check_name
from turnlog_gateway.access.tokens import Grant


@dataclass(frozen=True, slots=True)
class Caller:
    address: str
    grant: Grant | None = None

    @property
    def player(self) -> str | None:
        return self.grant.player if self.grant else None

    @property
    def is_operator(self) -> bool:
        return self.grant is not None and self.grant.operator and self.grant.player is None

    @property
    def account(self) -> str:
        """What limits are counted against."""
        return f"address {self.address}" if self.player is None else f"player {self.player}"

    def require_token(self) -> Grant:
        if self.grant is None:
            raise Refusal("unauthorized", "This needs a token: `Authorization: Bearer TOKEN`.")
        return self.grant

    def require_operator(self) -> None:
        self.require_token()
        if not self.is_operator:
            raise Refusal("forbidden", "This needs an operator's token.")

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
