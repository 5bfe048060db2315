import json
import uuid

from tests.events.support import DECK
from turnlog.bus import Partition, partition_of

GAME = "lost_cities"
CREATE = {
    "type": "create",
    "players": ["ann", "bob"],
    "options": {"rounds": 1},
    "deal": {"decks": [DECK]},
}
HANDS = {"ann": DECK[:8] + DECK[16::2], "bob": DECK[8:16] + DECK[17::2]}
TURNS = 44


def turn(number):
    """(player, move) for a turn of `CREATE`, from 0: each discards their oldest card."""
    player = ("ann", "bob")[number % 2]
    card = HANDS[player][number // 2]
    return player, {"type": "turn", "action": "discard", "card": card, "draw": "deck"}


async def play(client, match_id, turns=range(TURNS)):
    replies = []
    for number in turns:
        player, move = turn(number)
        reply = await client.send(GAME, match_id, move, player=player, id=f"turn-{number}")
        replies.append(reply.unwrap())
    return replies


async def created(client, match_id=None, **fields):
    match_id = match_id or uuid.uuid4().hex
    (await client.send(GAME, match_id, CREATE | fields)).unwrap()
    return match_id


class Wire:
    """The bus with nothing but a plain Redis client."""

    def __init__(self, stack):
        self.redis = stack.redis()
        self.partitions = stack.settings.partitions
        self.reply_to = uuid.uuid4().hex

    def keys(self, match_id="m"):
        return Partition(GAME, partition_of(match_id, self.partitions))

    def command(self, id, command, match_id="m", **fields):
        envelope = {"id": id, "match_id": match_id, "reply_to": self.reply_to, "command": command}
        return json.dumps(envelope | fields).encode()

    def post(self, *entries, keys=None):
        """Adds entries at once, so that they share a batch."""
        with self.redis.pipeline() as pipeline:
            for entry in entries:
                fields = entry if isinstance(entry, dict) else {"__data__": entry}
                pipeline.xadd((keys or self.keys()).commands, fields)
            pipeline.execute()

    def replies(self, count, keys=None):
        """The next replies, waiting for them."""
        stream, found = (keys or self.keys()).replies(self.reply_to), []
        for _ in range(count + 45):
            for _, entries in self.redis.xread({stream: "0"}, count - len(found), block=2000):
                self.redis.xdel(stream, *(entry_id for entry_id, _ in entries))
                found += [json.loads(fields[b"__data__"]) for _, fields in entries]
            if len(found) == count:
                return found
        raise AssertionError(f"only {len(found)} of {count} replies came: {found}")


def outcome(reply):
    return reply["version"] if reply["ok"] else reply["error"]["code"]
