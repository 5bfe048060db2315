"""Plays a whole tournament of any game over HTTP, at random. It needs only PyNaCl, to sign.

TURNLOG_TOKEN=$(turnlog token new ann) python examples/http_bot.py http://127.0.0.1:8000 cup

Its key is in the file that TURNLOG_SIGN names, or in bot.key, and is made if there is none.
"""

import json
import os
import random
import secrets
import sys
import time
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from nacl.signing import SigningKey

GATEWAY, TOURNAMENT = sys.argv[1:]
HEADERS = {"Authorization": f"Bearer {os.environ['TURNLOG_TOKEN']}"}

key_file = Path(os.environ.get("TURNLOG_SIGN", "bot.key"))
if not key_file.exists():
    key_file.touch(0o600)
    key_file.write_text(secrets.token_hex(32))
KEY = SigningKey(bytes.fromhex(key_file.read_text()))


def call(path, body=None):
    request = Request(f"{GATEWAY}/v1/{path}", body and json.dumps(body).encode(), HEADERS)
    return urlopen(request, timeout=60)


def send(path, choose):
    """Looks, and signs the command that `choose` makes of that, until no other came first."""
    while True:
        look = json.load(call(path, {"command": {"type": "view"}, "include": ["legal"]}))
        if not (command := choose(look)):
            return
        parts = [look["game"], look["match_id"], look["player"], look["head"], command]
        text = json.dumps(
            ["turnlog-command-v1", *parts], sort_keys=True, separators=",:", ensure_ascii=False
        )
        signature = KEY.sign(text.encode()).signature
        signed = {"key": bytes(KEY.verify_key).hex(), "signature": signature.hex()}
        try:
            call(path, {"command": command, "expect_version": look["version"], "signed": signed})
            return
        except HTTPError as error:
            if error.code != 409 or json.load(error)["error"]["code"] != "version_conflict":
                raise


def join(look):
    # Entropy counts only if it is made after the server has committed to its secret.
    commitment = look["view"].get("commitment")
    return commitment and {"type": "join", "commitment": commitment, "entropy": secrets.token_hex()}


def move(look):
    return look["legal"] and random.choice(look["legal"])


while True:
    try:
        # A new stream begins with whatever is due, so after any trouble, just start over.
        with call("turns") as stream:
            cup = json.load(call(f"tournaments/{TOURNAMENT}"))
            if cup["status"] in ("finished", "aborted"):
                break
            if json.load(call("me"))["player"] not in cup["players"]:
                send(f"tournaments/{TOURNAMENT}/commands", lambda look: {"type": "sign_up"})
            for notice in (json.loads(line[5:]) for line in stream if line.startswith(b"data:")):
                if notice.get("game") == "tournaments":
                    break
                if notice["type"] in ("turn", "check_in"):
                    path = f"{notice['game']}/matches/{notice['match_id']}/commands"
                    send(path, move if notice["type"] == "turn" else join)
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError) and error.code in (400, 401, 403, 404):
            sys.exit(error.read().decode())
        print(f"Trying again: {error}", file=sys.stderr)
        time.sleep(1)
print("Winners:", ", ".join(cup["winners"]))
