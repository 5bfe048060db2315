"""One signed request to a receiver, and which addresses may be one."""

import asyncio
import logging
import os
import ssl
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

import httpx
import standardwebhooks

from turnlog.protocol import Malformed
from turnlog_history.webhooks.messages import Message
from turnlog_history.webhooks.store import Webhook

MAX_URL = 2000
ANSWER_SECONDS = 15.0

_SHORT_BODY = 4096
_BODY_SECONDS = 0.2

# It would log each URL, and many services put a password in theirs.
logging.getLogger("httpx").setLevel(logging.WARNING)


class Failure(NamedTuple):
    cause: str
    retry_after: int = 0
    """The seconds of rest that the receiver asked for."""


class Receiver:
    """Has its own connection, so that it waits for no other."""

    def __init__(self, hook: Webhook) -> None:
        self._url = hook.url
        self._signer = standardwebhooks.Webhook(hook.secret)
        self._http = httpx.AsyncClient(timeout=None, follow_redirects=False)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def post(self, message: Message) -> Failure | None:
        body, now = message.body(), datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "user-agent": "turnlog",
            "webhook-id": message.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(message.id, now, body.decode()),
        }
        request = self._http.build_request("POST", self._url, content=body, headers=headers)
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                response = await self._http.send(request, stream=True)
        except TimeoutError:
            return Failure(f"No answer within {ANSWER_SECONDS:g} seconds.")
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            return Failure(f"No answer: {_cause(error)}.")
        await _discard(response)
        return None if response.is_success else _refused(response)


async def _discard(response: httpx.Response) -> None:
    """Only the status counts. A short body is read, which keeps the connection for the next."""
    try:
        with suppress(TimeoutError, httpx.HTTPError):
            async with asyncio.timeout(_BODY_SECONDS):
                async for _ in response.aiter_raw():
                    if response.num_bytes_downloaded > _SHORT_BODY:
                        break
    finally:
        await response.aclose()


def _refused(response: httpx.Response) -> Failure:
    status, rest = response.status_code, response.headers.get("retry-after", "")
    cause = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
    hint = " Redirects are not followed: register the final address." * response.is_redirect
    return Failure(f"{cause}.{hint}", int(rest) if rest.isdecimal() and len(rest) < 10 else 0)


def _cause(error: BaseException) -> str:
    """In the system's words, never the receiver's own."""
    if isinstance(error, httpx.RemoteProtocolError):
        return "it hung up, or does not speak HTTP"
    while inner := error.__cause__ or error.__context__:
        if isinstance(error, OSError) and error.errno:
            break
        error = inner.exceptions[0] if isinstance(inner, ExceptionGroup) else inner
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({getattr(error, 'verify_message', None) or error.reason})"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) if error.errno > 0 else str(error.strerror)
    return type(error).__name__


def check_url(url: str) -> None:
    if fault := _fault_in(url):
        raise Malformed(f"A webhook's URL {fault}, as in https://club.example/hook.")


def _fault_in(url: str) -> str | None:
    if len(url) > MAX_URL:
        return f"may have up to {MAX_URL} characters"
    if not url.isprintable() or " " in url:
        return "has no spaces or control characters"
    if not url.lower().startswith(("http://", "https://")):
        return "starts with https:// or http://"
    if "#" in url:
        return "has no `#`, since what follows one is never sent"
    try:
        parsed = httpx.URL(url)
        sound = parsed.host and b"%" not in parsed.raw_host and parsed.raw_host.decode("idna")
        parsed.raw_host.decode().encode("idna")
    except (httpx.InvalidURL, ValueError):
        return "needs a valid host and port"
    if not sound:
        return "needs a valid host"
    return None if parsed.port is None or 0 < parsed.port < 2**16 else "needs a port up to 65535"


def shown(url: str) -> str:
    """Without its login."""
    parsed = httpx.URL(url)
    return str(parsed.copy_with(userinfo=b"***")) if parsed.userinfo else url
