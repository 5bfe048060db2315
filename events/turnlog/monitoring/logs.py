"""Logs as text or as JSON lines. Of an exception they give the type and the place but never the
text, which could quote a hand, a secret or a password."""

import asyncio
import json
import logging
import re
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from turnlog.protocol import described, plain

_CREDENTIALS = re.compile(
    r"(?<=://)[^/\s]*(?=@)"  # a URL's login
    r"|(?<=password=)[^&\s]+"
    r"|(?<=tl_[0-9a-f]{12}_)[0-9a-f]{48}"  # a gateway token
    r"|(?<=/bot)\d+:[\w-]+"  # Telegram has its token in every URL
)

logged: Counter[str] = Counter()
"""How many lines have been written, by level."""


class _Formatter(logging.Formatter):
    def __init__(self, service: str, as_json: bool) -> None:
        super().__init__()
        self._service = service
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        logged[record.levelname.lower()] += 1
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {
            "time": time.replace("+00:00", "Z"),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": _CREDENTIALS.sub("***", record.getMessage()).rstrip(),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line["exception"] = described(error).rstrip()
        if self._as_json:
            return json.dumps(line)
        text = "\n".join(line[part] for part in ("message", "exception") if part in line)
        # Further lines are indented, so that no name can pass for an entry of its own.
        body = "\n  ".join(map(plain, text.split("\n")))
        return f"{line['time']} {record.levelname} {body}"


def set_up_logging(service: str, form: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(service, form == "json"))
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)


def log_stray(_: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """An event loop's exception handler. The default one prints tasks with their results."""
    what = str(context.get("message", "")).partition("(")[0]
    logging.getLogger("asyncio").error("%s", what, exc_info=context.get("exception"))
