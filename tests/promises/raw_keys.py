"""A Redis as plain JSON, key by key. Unlike DUMP's, any server of version 7 or later loads it."""

import redis


def connect(url):
    return redis.Redis.from_url(
        url, protocol=2, decode_responses=True, encoding_errors="surrogateescape"
    )


def dump(url):
    """A lifetime is what was left of it, so it runs on from the load."""
    with connect(url) as server:
        return {
            key: {"type": (kind := server.type(key)), "ttl": server.pttl(key)}
            | {"value": _READ[kind](server, key)}
            for key in sorted(server.scan_iter())
        }


def load(url, keys):
    with connect(url) as server, server.pipeline(transaction=False) as pipeline:
        for key, stored in keys.items():
            _WRITE[stored["type"]](pipeline, key, stored["value"])
            if stored["ttl"] > 0:
                pipeline.pexpire(key, stored["ttl"])
        pipeline.execute()


def _read_stream(server, key):
    groups = {
        group["name"]: {
            "delivered": group["last-delivered-id"],
            "pending": {
                entry["message_id"]: entry["consumer"]
                for entry in server.xpending_range(key, group["name"], "-", "+", 10_000)
            },
        }
        for group in server.xinfo_groups(key)
    }
    last = server.xinfo_stream(key)["last-generated-id"]
    return {"entries": server.xrange(key), "last": last, "groups": groups}


def _write_stream(pipeline, key, stream):
    # The one way to make a stream that is empty.
    pipeline.xgroup_create(key, "maker", "0", mkstream=True).xgroup_destroy(key, "maker")
    for id, fields in stream["entries"]:
        pipeline.xadd(key, fields, id)
    pipeline.execute_command("XSETID", key, stream["last"])
    for name, group in stream["groups"].items():
        pipeline.xgroup_create(key, name, group["delivered"])
        for id, consumer in group["pending"].items():
            pipeline.xclaim(key, name, consumer, 0, [id], force=True, justid=True)


_READ = {
    "string": lambda server, key: server.get(key),
    "hash": lambda server, key: server.hgetall(key),
    "list": lambda server, key: server.lrange(key, 0, -1),
    "set": lambda server, key: sorted(server.smembers(key)),
    "zset": lambda server, key: dict(server.zrange(key, 0, -1, withscores=True)),
    "stream": _read_stream,
}
_WRITE = {
    "string": lambda pipeline, key, value: pipeline.set(key, value),
    "hash": lambda pipeline, key, value: pipeline.hset(key, mapping=value),
    "list": lambda pipeline, key, value: pipeline.rpush(key, *value),
    "set": lambda pipeline, key, value: pipeline.sadd(key, *value),
    "zset": lambda pipeline, key, value: pipeline.zadd(key, value),
    "stream": _write_stream,
}
