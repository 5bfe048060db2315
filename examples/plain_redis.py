"""Plays a whole match with redis-py alone: XADD a command, XREAD its reply.

python examples/plain_redis.py REDIS_URL [GAME]
"""

import json
import random
import sys
import uuid
from zlib import crc32

import redis

url, game = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else "lost_cities"
bus = redis.Redis.from_url(url, decode_responses=True, protocol=2)
match_id = f"plain-{uuid.uuid4().hex[:8]}"
reply_to = f"script-{uuid.uuid4().hex}"

partitions = bus.hget("turnlog:partitions", game)
if partitions is None:
    sys.exit(f"No worker for {game} has ever run on this Redis.")
prefix = f"turnlog:{{{game}:{crc32(match_id.encode()) % int(partitions)}}}"
read_up_to = {f"{prefix}:replies:{reply_to}": "0"}


def send(command, **envelope):
    envelope |= {"id": uuid.uuid4().hex, "match_id": match_id, "reply_to": reply_to}
    # Silence means "unknown". Sending the same id again is safe: it is never played twice.
    for _ in range(20):
        bus.xadd(f"{prefix}:commands", {"__data__": json.dumps({**envelope, "command": command})})
        while found := bus.xread(read_up_to, count=1, block=3000):
            [(stream, [(entry_id, fields)])] = found
            read_up_to[stream] = entry_id
            reply = json.loads(fields["__data__"])
            if reply["id"] != envelope["id"]:
                continue
            if not reply["ok"]:
                sys.exit(f"Refused: {reply['error']['message']}")
            return reply
    sys.exit(f"No reply. Is a worker for {game} running?")


view = send({"type": "create", "players": ["ann", "bob"]}, include=["view"])["view"]
while player := view["to_move"]:
    move = random.choice(send({"type": "view"}, player=player, include=["legal"])["legal"])
    reply = send(move, player=player, expect_version=view["version"], include=["view", "text"])
    print(" ".join(reply["text"]["sentences"]))
    view = reply["view"]
print(f"{game}/{match_id}")
