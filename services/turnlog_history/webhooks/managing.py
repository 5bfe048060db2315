"""What the operator does with webhooks."""

import secrets
from base64 import b64encode
from collections.abc import Iterable
from contextlib import aclosing
from difflib import get_close_matches

from msgspec import Struct
from msgspec.structs import asdict

from turnlog import Client, Refusal
from turnlog.protocol import Malformed
from turnlog.upkeep import now
from turnlog_history.webhooks.calls import Calls
from turnlog_history.webhooks.endings import Endings, present_ends
from turnlog_history.webhooks.messages import EVENTS, Message
from turnlog_history.webhooks.receiver import Receiver, check_url, shown
from turnlog_history.webhooks.store import Health, Progress, Store, Webhook


class Added(Struct):
    id: str
    url: str
    events: tuple[str, ...]
    secret: str


class Listed(Health, kw_only=True):
    """`lag` counts the messages that wait, and the oldest has waited `lag_ms`."""

    id: str
    url: str
    events: tuple[str, ...]
    created_at: int
    lag: int
    lag_ms: int


class Trial(Struct):
    id: str
    ok: bool
    error: str | None


class Webhooks:
    """Raises a `Refusal` for bad input, and `Unavailable` if Redis does not answer."""

    def __init__(self, client: Client) -> None:
        self._client, self._bus, self._store = client, client.bus, Store(client.bus)

    async def add(self, url: str, events: Iterable[str] = ("match_ended",)) -> Added:
        """It is told of what happens from now on."""
        check_url(url)
        wanted = _checked(list(events))
        id, secret = f"wh_{secrets.token_hex(6)}", b64encode(secrets.token_bytes(32)).decode()
        with self._bus.errors():
            hook = Webhook(id, url, wanted, f"whsec_{secret}", await now(self._bus))
            await self._store.add(hook, await present_ends(self._bus, hook))
        return Added(id, shown(url), wanted, hook.secret)

    async def all(self) -> list[Listed]:
        with self._bus.errors():
            return [await self._listed(hook) for hook in await self._store.all()]

    async def remove(self, id: str) -> None:
        with self._bus.errors():
            if not (id.isascii() and await self._store.remove(id)):
                raise _unknown(id)

    async def test(self, id: str) -> Trial:
        """Sends a message of the type `test` from this process. Success ends any back-off."""
        with self._bus.errors():
            hook = next((each for each in await self._store.all() if each.id == id), None)
            if hook is None:
                raise _unknown(id)
            time = await now(self._bus)
            message = Message(f"msg_{secrets.token_hex(16)}", "test", time, {"webhook": id})
            async with aclosing(Receiver(hook)) as receiver:
                if failure := await receiver.post(message):
                    return Trial(id, False, failure.cause)
            await Progress(self._bus, hook).set_health(failures=0, retry_at=None)
        return Trial(id, True, None)

    async def _listed(self, hook: Webhook) -> Listed:
        progress, time = Progress(self._bus, hook), await now(self._bus)
        waiting = [at async for at in Endings(self._client, hook, progress).backlog()]
        waiting += [at async for at in Calls(self._client, hook, progress).backlog(time)]
        return Listed(
            id=hook.id,
            url=shown(hook.url),
            events=hook.events,
            created_at=hook.created_at,
            lag=len(waiting),
            lag_ms=time - min([time, *waiting]),
            **asdict(await progress.health()),
        )


def _checked(events: list[str]) -> tuple[str, ...]:
    for event in events or [""]:
        if event not in EVENTS:
            near = get_close_matches(event[:40], EVENTS, 1)
            hint = f"Did you mean {near[0]}? " if near else ""
            raise Malformed(
                f"There is no event {event[:40]!r}. {hint}The events are {', '.join(EVENTS)}."
            )
    return tuple(event for event in EVENTS if event in events)


def _unknown(id: str) -> Refusal:
    return Refusal(
        "unknown_webhook", f"There is no webhook {id[:40]!r}. `turnlog webhook list` has their ids."
    )
