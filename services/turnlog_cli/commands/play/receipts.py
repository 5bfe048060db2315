"""Keeps the server's latest receipt for a match, and holds the server to it."""

import shlex
import time
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import msgspec

from turnlog import Receipt, TurnlogError, Unreadable, check_receipt, verify
from turnlog.log import digest, read_line, receipt_is_genuine
from turnlog_cli.adapters.files import read_receipts
from turnlog_cli.adapters.terminal import make_folder, say, warn, write
from turnlog_cli.naming import MatchName

if TYPE_CHECKING:
    from turnlog import Client


class Receipts:
    def __init__(self, client: "Client", name: MatchName, data: Path) -> None:
        self._client, self._name = client, name
        self._path = data / "receipts" / name.game / f"{name.match_id}.json"
        self._kept = read_receipts(str(self._path))[-1] if self._path.is_file() else None
        self._saving = True

    async def take(self, new: Receipt | None) -> None:
        """A receipt replaces the last only if it covers it. Otherwise a server could rewrite the
        match, and then have the evidence overwritten."""
        if new is None or (new.game, new.match_id) != self._name or not receipt_is_genuine(new):
            raise TurnlogError(f"The server gave no valid receipt for {self._name}.")
        if (kept := self._kept) == new:
            return
        if kept and not await self._leads_to(kept, new):
            if kept.key == new.key or kept.key in await self._client.server_keys():
                why = (
                    f"it signed version {kept.version}, but its log now ends at {new.version}"
                    if new.version < kept.version
                    else f"version {kept.version} is not the one that it signed"
                )
                await self._alarm(why, new)
            aside = self._path.with_suffix(f".{kept.head[:12]}.json")
            write(str(aside), _lines(kept))
            warn(
                f"turnlog: You hold a receipt for a different {self._name}, signed by another key. "
                f"If this is the same server, it has rewritten the match. It is now in {aside}."
            )
        self._kept = new
        self._save(new)

    async def check_final_log(self) -> None:
        assert self._kept is not None
        log = await self._client.export(*self._name)
        if why := check_receipt(log, self._kept, await self._client.server_keys()):
            await self._alarm(why, None)
        if fault := verify(log).fault:
            await self._alarm(f"its log fails at {fault}", None)
        say("The log verifies, and agrees with your receipts.")

    async def _leads_to(self, kept: Receipt, new: Receipt) -> bool:
        head, between = kept.head, new.version - kept.version
        records = (
            await self._client.encoded_records(*self._name, kept.version, between)
            if between > 0
            else []
        )
        for record in records:
            if read_line(record).prev != head:
                return False
            head = digest(record)
        return head == new.head

    def _save(self, receipt: Receipt) -> None:
        if not self._saving:
            return
        try:
            make_folder(self._path.parent)
            write(str(self._path), _lines(receipt))
        except Unreadable as error:
            self._saving = False
            warn(f"turnlog: {error} Your receipts last only until you leave.")

    async def _alarm(self, why: str, new: Receipt | None) -> NoReturn:
        assert self._kept is not None
        folder = self._path.parent if self._saving else Path()
        proof = str(folder / f"{self._name.match_id}.proof-{int(time.time())}.jsonl")
        warn(
            f"ALARM: the server has lost or rewritten the history of {self._name}: {why}. "
            "It may have been restored from an older backup, or someone may have changed the log."
        )
        write(proof, (await self._client.export(*self._name)).dump() + _lines(self._kept, new))
        raise TurnlogError(
            "Keep the proof, and show it to the organiser. Anyone can check it:\n"
            f"{shlex.join(['turnlog', 'verify', proof])}\n"
            f"To go on regardless, delete {self._path}."
        )


def _lines(*receipts: Receipt | None) -> bytes:
    return b"".join(msgspec.json.encode({"receipt": each}) + b"\n" for each in receipts if each)
