"""Pairs the field on standard input. The matching library holds the interpreter's lock while it
works, so a large field gets a process of its own, where it cannot cost a worker its lease."""

import sys

import msgspec

from turnlog_tournaments.domain.pairing import Field, best

field = msgspec.json.decode(sys.stdin.buffer.read(), type=Field)
sys.stdout.buffer.write(msgspec.json.encode(best(field)))
