"""As much of Discord's gateway and REST API as the bot uses, with its documented limits."""

import asyncio
import base64
import json
import re
import time
import zlib
from itertools import count

from aiohttp import web

from tests.services.chat.posts import Post
from tests.services.chat.stand_in import Broken, StandIn, require, units

APPLICATION, GUILD, CHANNEL = "900000000000000001", "800", "700"
TOKEN = base64.b64encode(APPLICATION.encode()).decode() + ".secret-part.never-logged"
EPHEMERAL = 64
_THEN = "2026-01-01T00:00:00+00:00"
_IDS = count(time.time_ns() // 1000)


def _user(id, name="bot"):
    return {
        "id": id,
        "username": f"u{id}",
        "global_name": name,
        "discriminator": "0",
        "avatar": None,
    }


def _member(name):
    return {"nick": name, "roles": [], "joined_at": _THEN, "permissions": "0"}


def error(status, code, message="refused"):
    return web.json_response({"code": code, "message": message}, status=status)


def _buttons(rows):
    """Data by label. An option of a menu is (the menu's id, its value)."""
    require(len(rows) <= 5, "at most 5 rows")
    found, ids = {}, []
    for row in rows:
        require(1 <= len(row["components"]) <= 5, "1 to 5 components in a row")
        for each in row["components"]:
            ids.append(each["custom_id"])
            require(1 <= len(each["custom_id"]) <= 100, "custom_id of 1 to 100")
            if each["type"] == 2:
                require(1 <= units(each["label"]) <= 80, "label of 1 to 80")
                found[each["label"]] = each["custom_id"]
                continue
            require(len(row["components"]) == 1, "a menu stands alone")
            require(1 <= len(each["options"]) <= 25, "1 to 25 options")
            for option in each["options"]:
                require(all(1 <= units(option[k]) <= 100 for k in ("label", "value")), "option")
                ids.append(option["value"])
                found[option["label"]] = (each["custom_id"], option["value"])
    require(len(ids) == len(set(ids)), "ids and values are unique")
    return found


def _pinged(body):
    content, allowed = (
        body["content"],
        body.get("allowed_mentions", {"parse": ["users", "everyone"]}),
    )
    users = re.findall(r"<@!?(\d+)>", content)
    users = [u for u in users if "users" in allowed["parse"] or u in allowed.get("users", ())]
    return users + ["everyone"] * ("everyone" in allowed["parse"] and "@everyone" in content)


class DiscordStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.commands, self.interactions, self.names = {}, {}, {}
        self.hanging, self.hung = set(), 0
        self.socket, self.close_code, self.opened = None, None, []

    async def handle(self, request):
        path = request.match_info["path"]
        if path in ("", "ws"):
            return await self._gateway(request)
        by_token = path.startswith(("interactions/", "webhooks/"))
        if not by_token and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return error(401, 0)
        picture, body = None, None
        if request.content_type.startswith("multipart"):
            form = await request.post()
            body, picture = json.loads(form["payload_json"]), form["files[0]"].file.read()
        elif request.can_read_body:
            body = await request.json()
        try:
            return await self._route(request.method, path.split("/"), body, picture)
        except Broken as broken:
            self.broken.append(str(broken))
            return error(400, 50035)

    async def _route(self, method, path, body, picture):
        match method, *path:
            case "GET", "gateway", "bot":
                limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
                self.socket_url = self.url.replace("http", "ws") + "/ws"
                info = {"url": self.socket_url, "shards": 1, "session_start_limit": limit}
                return web.json_response(info)
            case "PUT", "applications", _, "commands":
                return self._register(body)
            case "POST", "users", "@me", "channels":
                if (fault := self.fault("opening")) is not None:
                    return fault
                self.opened.append(user := body["recipient_id"])
                return web.json_response({"id": user, "type": 1, "recipients": [_user(user)]})
            case "POST", "channels", channel, "messages":
                if channel in self.closed_to:
                    return error(403, 50007)
                if (fault := self.fault(channel, picture)) is not None:
                    return fault
                if channel in self.hanging:
                    self.hung += 1
                    await asyncio.Event().wait()
                if self.is_throttled(channel, 0.3):
                    return web.json_response({"retry_after": 0.3, "global": False}, status=429)
                return self._post(channel, channel == CHANNEL, body, picture, 0)
            case "POST", "interactions", id, token, "callback":
                return self._callback(id, self.interactions[token], body)
            case _, "webhooks", _, token, *rest:
                if (fault := self.fault("answers", picture)) is not None:
                    return fault
                return self._follow_up(method, self.interactions[token], rest, body, picture)
        raise Broken(f"no route {method} {path[0]}")

    def _register(self, commands):
        require(len(commands) <= 100, "at most 100 commands")
        for command in commands:
            options = command.get("options", [])
            for each in (command, *options):
                require(re.fullmatch("[a-z0-9_-]{1,32}", each["name"]), "a name")
                require(1 <= len(each["description"]) <= 100, "a description of 1 to 100")
                require(len(each.get("choices") or ()) <= 25, "at most 25 choices")
            needed = [each["required"] for each in options]
            require(needed == sorted(needed, reverse=True), "required options come first")
        self.commands = {c["name"]: {o["name"]: o for o in c.get("options", [])} for c in commands}
        return web.json_response([])

    def _callback(self, id, asked, body):
        if "public" in asked:
            return error(400, 40060)
        require(time.monotonic() - asked["at"] <= 3, "an interaction is answered within 3 s")
        pressed = asked["payload"].get("message")
        require(body["type"] == 5 or (body["type"] == 6 and pressed), "a fitting response")
        flags = pressed["flags"] if body["type"] == 6 else body["data"].get("flags", 0)
        asked["flags"], asked["public"] = flags, asked["in_guild"] and not flags & EPHEMERAL
        return web.json_response({"interaction": {"id": id, "type": asked["payload"]["type"]}})

    def _follow_up(self, method, asked, rest, body, picture):
        require("public" in asked, "an interaction is acknowledged first")
        if method == "DELETE":
            return web.Response(status=204)
        flags = asked["flags"] if rest else body.get("flags", 0)
        public = asked["in_guild"] and not flags & EPHEMERAL
        return self._post(CHANNEL if public else asked["user"], public, body, picture, flags)

    def _post(self, to, public, body, picture, flags):
        content = body.get("content") or ""
        require(units(content) <= 2000, "content of at most 2000")
        require(content or picture, "a message is not empty")
        message = {
            "id": str(next(_IDS)),
            "channel_id": CHANNEL,
            "author": _user(APPLICATION),
            "content": content,
            "timestamp": _THEN,
            "edited_timestamp": None,
            "flags": flags,
            "attachments": [],
            "embeds": [],
            "tts": False,
            "pinned": False,
            "type": 0,
        }
        buttons = _buttons(body.get("components") or [])
        text = re.sub(r"\\(\W|_)", r"\1", content)
        self.posts.append(Post(to, public, text, buttons, picture, _pinged(body), message))
        return web.json_response(message)

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self._packer, self._sequence = _packer(request.query["compress"]), count(1)
        await self._send(socket, 10, {"heartbeat_interval": 45000})
        async for frame in socket:
            payload = json.loads(frame.data)
            if payload["op"] == 1:
                await self._send(socket, 11, None)
            elif self.close_code:
                await socket.close(code=self.close_code)
            elif payload["op"] == 2:
                ready = {"v": 10, "session_id": "s", "resume_gateway_url": self.socket_url}
                ready["user"] = _user(APPLICATION) | {"mfa_enabled": False, "flags": 0}
                ready |= {"guilds": [], "application": {"id": APPLICATION, "flags": 0}}
                self.socket, self.intents = socket, payload["d"]["intents"]
                await self._send(socket, 0, ready, "READY")
        return socket

    async def _send(self, socket, op, data, name=None):
        payload = {"op": op, "d": data, "t": name, "s": next(self._sequence) if name else None}
        await socket.send_bytes(self._packer(json.dumps(payload).encode()))

    def person(self, name):
        self.names[id := str(next(_IDS))] = name
        return id

    async def command(self, user, name, *, direct=False, **given):
        declared = self.commands[name]
        options = [{"name": k, "type": declared[k]["type"], "value": v} for k, v in given.items()]
        data = {"id": "1", "name": name, "options": options}
        if guest := given.get("opponent"):
            users, members = {guest: _user(guest)}, {guest: _member(self.names[guest])}
            data["resolved"] = {"users": users, "members": members}
        return await self._interact(user, not direct, {"type": 2, "data": data})

    async def press(self, user, post, label):
        found = post.buttons[label]
        data = {"component_type": 2, "custom_id": found}
        if isinstance(found, tuple):
            data = {"component_type": 3, "custom_id": found[0], "values": [found[1]]}
        in_guild = post.public or bool(post.raw["flags"] & EPHEMERAL)
        return await self._interact(user, in_guild, {"type": 3, "data": data, "message": post.raw})

    async def _interact(self, user, in_guild, payload):
        """Gives the answer that the user sees."""
        id = str(next(_IDS))
        payload |= {"id": id, "token": f"token-{id}", "application_id": APPLICATION, "version": 1}
        payload |= {"locale": "en-GB", "app_permissions": "0", "attachment_size_limit": 10 * 2**20}
        payload |= {"authorizing_integration_owners": {}, "context": 0 if in_guild else 1}
        if in_guild:
            member = _member(self.names[user]) | {"user": _user(user)}
            payload |= {"guild_id": GUILD, "member": member, "channel": {"id": CHANNEL, "type": 0}}
        else:
            payload |= {"user": _user(user, self.names[user]), "channel": {"id": user, "type": 1}}
        asked = {"payload": payload, "user": user, "in_guild": in_guild, "at": time.monotonic()}
        self.interactions[payload["token"]] = asked
        self.latest, start = payload, len(self.posts)
        await self.deliver(payload)
        return await self.next_post(start, user)

    async def deliver(self, payload):
        await self._send(self.socket, 0, payload, "INTERACTION_CREATE")


def _packer(compression):
    if compression == "zstd-stream":
        from compression import zstd

        stream = zstd.ZstdCompressor()
        return lambda data: stream.compress(data, stream.FLUSH_BLOCK)
    stream = zlib.compressobj()
    return lambda data: stream.compress(data) + stream.flush(zlib.Z_SYNC_FLUSH)
