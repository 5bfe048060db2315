"""Letting people in: signing up, and signing in on another device."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import UNSET, Struct

from turnlog.members import Club, Code, Invitation, Login, checked_name, new_player
from turnlog.protocol import Refusal, Unavailable
from turnlog_gateway.access.batcher import Batcher
from turnlog_gateway.access.identity import Caller
from turnlog_gateway.access.limits import HourlyLimit, Limits
from turnlog_gateway.access.tokens import Grant, Issued, Tokens

SignUp = Literal["invite", "open", "off"]

MOST_DEVICES = 20
_BY_LINK = "login link"
_SPENT = "is wrong, used up, revoked or past its time"


class Admitted(Struct):
    """`token` is shown this once."""

    player: str
    name: str
    token: str


class Admission:
    def __init__(
        self,
        club: Club,
        tokens: Tokens,
        limits: Limits,
        sign_up: SignUp,
        call_roll: Callable[[], Awaitable[None]],
    ) -> None:
        self.sign_up = sign_up
        self._club, self._tokens = club, tokens
        self._sign_ups = HourlyLimit(limits.sign_ups, "sign-ups an hour from one address")
        self._guesses = HourlyLimit(limits.guesses, "wrong codes an hour from one address")
        self.friends = HourlyLimit(limits.sign_ups, "links an hour for one member's friends")

        async def call(asked: Sequence[None]) -> Sequence[None]:
            await call_roll()
            return asked

        self._roll = Batcher(call)

    async def close(self) -> None:
        await self._roll.close()

    async def invitation(self, caller: Caller, code: str | None) -> Code[Invitation] | None:
        """The one that a sign-up would spend. None where none is needed."""
        if self.sign_up == "off":
            raise Refusal("forbidden", "Nobody can sign up here. Ask the organiser for a link.")
        if self.sign_up == "open" and code is None:
            return None
        if code is None:
            raise Refusal("forbidden", "Signing up needs an invitation. Ask the organiser.")
        try:
            with self._guesses.on_refusal(caller.origin):
                found = await self._club.invitations.look(code)
                if found is None or not await self._still_backed(found.terms.token_id):
                    raise _bad_invitation()
                return found
        except Refusal:
            if self.sign_up == "open":
                return None
            raise

    async def prepare(self, caller: Caller, name: str) -> None:
        """The part of a sign-up that may take long, the first time on a large store."""
        checked_name(name)
        self._sign_ups.check(caller.origin)
        await self._roll.get(None)

    async def admit(
        self, caller: Caller, name: str, invitation: Code[Invitation] | None
    ) -> Admitted:
        """A name that is refused spends no invitation, and a failure keeps no name."""
        club, player = self._club, new_player()
        with self._sign_ups.on_success(caller.origin):
            name = await club.directory.choose(player, name)
            try:
                spent = invitation is not None and await club.invitations.spend(invitation)
                if not spent and self.sign_up != "open":
                    raise _bad_invitation()
                if invitation and spent and invitation.terms.friends:
                    await club.hosts.add(player)
                issued = await self._tokens.issue(player, operator=False, label="sign-up")
            except BaseException:
                with suppress(Unavailable):
                    await club.directory.drop(player)
                raise
        return Admitted(player, name, issued.token)

    async def login(self, caller: Caller, code: str) -> Code[Login]:
        """Spends nothing."""
        with self._guesses.on_refusal(caller.origin):
            found = await self._club.logins.look(code)
            if found is None or not await self._still_backed(found.terms.token_id):
                raise _bad_login()
            return found

    async def sign_in(self, caller: Caller, code: str) -> Admitted:
        login = await self.login(caller, code)
        player, maker_id = login.terms.player, login.terms.token_id
        maker = await self._tokens.find(maker_id) if maker_id else None
        if (maker_id and not maker) or not await self._club.logins.spend(login):
            raise _bad_login()
        expires_at = maker.expires_at if maker else UNSET
        origin = maker_id and await self._tokens.origin_of(maker_id)
        issued = await self._tokens.issue(
            player, operator=False, label=_BY_LINK, expires_at=expires_at or None, origin=origin
        )
        if not await self._still_backed(maker_id):
            await self._tokens.drop([issued])
            raise _bad_login()
        await self._tokens.drop(_surplus(await self._tokens.grants(player), issued))
        return Admitted(player, await self._club.directory.name(player), issued.token)

    async def _still_backed(self, token_id: str | None) -> bool:
        """A code dies with the token that made it, even one made as that was being revoked."""
        return token_id is None or await self._tokens.find(token_id) is not None


def _surplus(grants: list[Grant], newest: Issued) -> list[Grant]:
    """The oldest give way, since whoever has lost all devices could revoke none."""
    by_link = [each for each in grants if each.label == _BY_LINK and each.id != newest.id]
    return by_link[: 1 - MOST_DEVICES]


def _bad_invitation() -> Refusal:
    return Refusal("forbidden", f"This invitation {_SPENT}. Ask for another.")


def _bad_login() -> Refusal:
    return Refusal("forbidden", f"This link {_SPENT}. Make another.")
