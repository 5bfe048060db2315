"""Plays a whole tournament of any game over HTTP, at random. It needs only the standard library.

TURNLOG_TOKEN=$(turnlog token new ann) python examples/http_bot.py http://127.0.0.1:8000 cup
"""

import json
import os
import random
import secrets
import sys
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

GATEWAY, TOURNAMENT = sys.argv[1:]
HEADERS = {"Authorization": f"Bearer {os.environ['TURNLOG_TOKEN']}"}


def call(path, body=None):
    request = Request(f"{GATEWAY}/v1/{path}", body and json.dumps(body).encode(), HEADERS)
    return urlopen(request, timeout=60)


def answer(notice):
    match = f"{notice['game']}/matches/{notice['match_id']}"
    if notice["type"] == "check_in":
        # Entropy counts only if it is made after the server has committed to its secret.
        commitment = json.load(call(match)).get("commitment")
        call(f"{match}/join", {"commitment": commitment, "entropy": secrets.token_hex(16)})
    elif notice["type"] == "turn" and (turn := json.load(call(f"{match}/legal")))["legal"]:
        move = random.choice(turn["legal"])
        call(f"{match}/moves", {"move": move, "expect_version": turn["version"]})


while True:
    try:
        # A new stream begins with whatever is due, so after any trouble, just start over.
        with call("turns") as stream:
            cup = json.load(call(f"tournaments/{TOURNAMENT}"))
            if cup["status"] in ("finished", "aborted"):
                break
            if json.load(call("me"))["player"] not in cup["players"]:
                call(f"tournaments/{TOURNAMENT}/commands", {"command": {"type": "sign_up"}})
            for notice in (json.loads(line[5:]) for line in stream if line.startswith(b"data:")):
                if notice.get("game") == "tournaments":
                    break
                if notice["type"] in ("turn", "check_in"):
                    answer(notice)
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError) and error.code in (400, 401, 403, 404):
            sys.exit(error.read().decode())
        print(f"Trying again: {error}", file=sys.stderr)
        time.sleep(1)
print("Winners:", ", ".join(cup["winners"]))
