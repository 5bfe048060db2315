"""What the commands that hand out links share."""

import json
import time
from argparse import Namespace

from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.parsers.common import USUAL_HTTP_PORT


def gateway_url(args: Namespace) -> str:
    """`--url`, or else that of the data folder's `turnlog up`."""
    try:
        url = args.url or json.loads(settings_from(args).up_path.read_bytes())["http_url"]
    except (OSError, ValueError, KeyError, TypeError):
        url = None
    return str(url or f"http://127.0.0.1:{USUAL_HTTP_PORT}").rstrip("/")


def utc(milliseconds: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.gmtime(milliseconds / 1000))
