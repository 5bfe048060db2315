"""Checks what a run left in Redis. It imports nothing of turnlog: it knows only the documented
keys and formats, and runs `turnlog` as a user would."""

import hashlib
import json
from collections import Counter

import rfc8785


def check(stack, servers, load, services):
    """Every broken promise, in words. `servers` are plain clients for the primaries."""
    homes = {key.decode(): s for s in servers for key in s.scan_iter("turnlog:{*", count=1000)}
    problems, logs, ended, files = list(load.surprises), {}, Counter(), []
    signed = 0
    for key, server in homes.items():
        if "}:log:" not in key:
            continue
        entries = server.xrange(key)
        records = [json.loads(fields[b"__data__"]) for _, fields in entries]
        name = records[0]["game"], records[0]["match_id"]
        logs[name] = [
            (r["player"], r["command_id"], hashlib.sha256(rfc8785.dumps(r)).hexdigest())
            for r in records
        ]
        problems += [f"{key}: {problem}" for problem in check_log(records, logs[name])]
        signed += sum("signed" in record for record in records)
        if records[-1]["status"] in ("finished", "aborted"):
            ended[name] += 1
            files.append(export(stack.folder / "exports", name, entries))
    problems += check_acknowledged(load, logs)
    problems += check_announcements(homes, logs, ended)
    problems += check_verified(stack, files)
    problems += check_history(stack, services, {(*name, logs[name][-1][2]) for name in ended})
    problems += check_read_models(stack, servers)
    counts = {"signed": signed, "logs": len(logs), "verified": len(files)}
    return problems, counts | {"webhooks": len(services.announced)}


def check_log(records, log):
    if [record["version"] for record in records] != list(range(1, len(records) + 1)):
        yield "its versions do not count up"
    if [record["prev"] for record in records] != [None, *(head for *_, head in log[:-1])]:
        yield "its hash chain is broken"
    if len({(player, id) for player, id, _ in log}) < len(log):
        yield "a command was played twice"


def check_acknowledged(load, logs):
    for game, match_id, player, id, version, head in load.acknowledged:
        if logs.get((game, match_id), [])[version - 1 : version] != [(player, id, head)]:
            yield f"{game}/{match_id}: {id} was acknowledged as version {version}, and is lost"
    for game, match_id, player, id in load.stale:
        if (player, id) in (each[:2] for each in logs[game, match_id]):
            yield f"{game}/{match_id}: {id} was refused, and is in the log"
    for match_id, queued in load.queued.items():
        if [id for _, id, _ in logs.get(("lost_cities", match_id), [])] != queued:
            yield f"lost_cities/{match_id}: queued commands were skipped or overtaken"


def check_announcements(homes, logs, ended):
    results, announced = Counter(), 0
    for key, server in homes.items():
        if key.endswith("}:results"):
            records = (json.loads(fields[b"__data__"]) for _, fields in server.xrange(key))
            results.update((record["game"], record["match_id"]) for record in records)
        elif key.endswith("}:feed"):
            places = [int(entry_id.split(b"-")[0]) for entry_id, _ in server.xrange(key)]
            announced += places[-1]
            if places != list(range(places[0], places[-1] + 1)):
                yield f"{key} has a gap"
    if results != ended:
        yield "the results do not hold each ended match exactly once"
    if announced != sum(map(len, logs.values())):
        yield "the feeds did not carry each record exactly once"


def check_history(stack, services, ended):
    """`ended` has the game, id and last hash of each ended match."""

    def counted(results):
        return Counter((result["game"], result["match_id"], result["head"]) for result in results)

    def tables():
        games = sorted({game for game, *_ in ended})
        boards = [stack.run("leaderboard", game, "--json").stdout for game in games]
        results, following = [], ()
        while True:
            page = json.loads(stack.run("results", "--json", "--limit", 1000, *following).stdout)
            results, following = results + page["results"], ("--after", page["next"])
            if page["next"] is None:
                return results, boards

    results, boards = tables()
    if counted(results) != Counter(ended):
        yield "history does not hold each ended match exactly once"
    if counted(services.streamed) != Counter(ended):
        yield "the gateway did not stream each result exactly once"
    if counted(services.announced).keys() != ended:
        yield "the webhooks did not announce just the ended matches"
    if not any(json.loads(board)["players"] for board in boards):
        yield "nobody has a rating"
    if (rebuilt := stack.run("history", "rebuild", timeout=1800)).returncode:
        yield f"history rebuild failed: {(rebuilt.stdout + rebuilt.stderr)[-1000:]}"
    if tables() != (results, boards):
        yield "results or ratings differ from their rebuild"


def export(folder, name, entries):
    folder.mkdir(exist_ok=True)
    lines = [fields[b"__data__"] for _, fields in entries]
    lines.append(b'{"seal":%s}' % entries[-1][1].get(b"seal", b"null"))
    path = folder / ("-".join(name) + ".jsonl")
    path.write_bytes(b"\n".join(lines))
    return path


def check_verified(stack, files):
    for start in range(0, len(files), 500):
        verified = stack.run("verify", *files[start : start + 500], "--key", stack.public_key)
        if verified.returncode:
            yield f"verify failed: {(verified.stdout + verified.stderr)[-1000:]}"


def read_models(servers):
    return {
        key: (
            server,
            server.get(key) if b"}:view:" in key else server.zrange(key, 0, -1, withscores=True),
        )
        for server in servers
        for pattern in ("view:*", "matches:*", "deadlines")
        for key in server.scan_iter("turnlog:{*}:" + pattern, count=1000)
    }


def check_read_models(stack, servers):
    kept = read_models(servers)
    for key, (server, _) in kept.items():
        server.delete(key)
    rebuilt = stack.run("rebuild", timeout=1800)
    if rebuilt.returncode:
        yield f"rebuild failed: {(rebuilt.stdout + rebuilt.stderr)[-1000:]}"
    remade = read_models(servers)
    for key in kept.keys() | remade.keys():
        before, after = kept.get(key), remade.get(key)
        if key.endswith(b"deadlines") and before and after:
            # An outage moves every deadline forward to wake its match, so only members count.
            before, after = ({match for match, _ in each[1]} for each in (before, after))
        if before != after:
            yield f"{key.decode()} differs from its rebuild"
