"""As much of Telegram's Bot API as the bot uses, with its documented limits."""

import asyncio
import json
import re
import time
from contextlib import suppress
from itertools import count

from aiohttp import web

from tests.services.chat.posts import Post
from tests.services.chat.stand_in import Broken, StandIn, require, units
from tests.support.stack import eventually

TOKEN = "4242:secret-part-never-logged"
USERNAME = "turnlog_test_bot"
_IDS = count(time.time_ns() // 10**6)
_PHOTO = [{"file_id": "f", "file_unique_id": "f", "width": 1, "height": 1}]


def error(status, description, **more):
    body = {"ok": False, "error_code": status, "description": description, **more}
    return web.json_response(body, status=status)


def _ok(result):
    return web.json_response({"ok": True, "result": result})


def _chat(id):
    return {"id": int(id), "type": "supergroup" if id.startswith("-") else "private"}


def _buttons(markup):
    rows = json.loads(markup)["inline_keyboard"] if markup else []
    keys = [key for row in rows for key in row]
    require(len(keys) <= 100 and all(len(row) <= 8 for row in rows), "100 buttons, 8 in a row")
    require(all(1 <= len(key["callback_data"].encode()) <= 64 for key in keys), "1 to 64 bytes")
    return {key["text"]: key["callback_data"] for key in keys}


def _pinged(text, entities):
    """Those linked, and any @username: Telegram finds these in plain text by itself."""
    links = [e["url"].removeprefix("tg://user?id=") for e in entities if e["type"] == "text_link"]
    return links + [name for name in re.findall(r"@(\w{4,})", text) if name != USERNAME]


class TelegramStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.group = str(-next(_IDS))
        self.names, self.commands, self.messages, self.queries = {}, [], {}, {}
        self.updates, self._arrived = [], asyncio.Event()
        self.edits = 0

    async def handle(self, request):
        bot, _, method = request.match_info["path"].partition("/")
        if bot != f"bot{TOKEN}":
            return error(401, "Unauthorized")
        form = dict(await request.post())
        files = [each.file.read() for each in form.values() if isinstance(each, web.FileField)]
        try:
            return await self._route(method, form, files[0] if files else None)
        except Broken as broken:
            self.broken.append(str(broken))
            return error(400, f"Bad Request: {broken}")

    async def _route(self, method, form, picture):
        if method == "getMe":
            return _ok({"id": 4242, "is_bot": True, "first_name": "turnlog", "username": USERNAME})
        if method == "setMyCommands":
            self.commands = json.loads(form["commands"])
            for each in self.commands:
                require(re.fullmatch("[a-z0-9_]{1,32}", each["command"]), "a command's name")
                require(1 <= len(each["description"]) <= 256, "a description of 1 to 256")
            return _ok(True)
        if method == "getUpdates":
            self.updates = [u for u in self.updates if u["update_id"] >= int(form.get("offset", 0))]
            self._arrived.clear()
            with suppress(TimeoutError):
                if not self.updates:
                    await asyncio.wait_for(self._arrived.wait(), int(form["timeout"]))
            return _ok(self.updates[:100])
        if method == "answerCallbackQuery":
            return self._answer(form)
        if form["chat_id"] in self.closed_to:
            return error(403, "Forbidden: bot can't initiate conversation with a user")
        if (fault := self.fault(form["chat_id"], picture)) is not None:
            return fault
        if self.is_throttled(form["chat_id"], 1):
            return error(429, "Too Many Requests: retry after 1", parameters={"retry_after": 1})
        return self._write(method, form, picture)

    def _answer(self, form):
        query = self.queries.pop(form["callback_query_id"], None)
        if query is None:
            return error(400, "Bad Request: query is too old or its ID is invalid")
        user, at = query
        require(time.monotonic() - at < 10, "a button is answered in time")
        require(units(form.get("text", "")) <= 200, "an alert of at most 200")
        if form.get("show_alert") == "true":
            self.posts.append(Post(user, False, form["text"]))
        return _ok(True)

    def _write(self, method, form, picture):
        body = json.loads(form["media"]) if method == "editMessageMedia" else form
        require("parse_mode" not in body, "the bot's own rule: no markup")
        photo = method not in ("sendMessage", "editMessageText")
        text = body.get("caption" if photo else "text", "")
        require(units(text) <= 1024 if photo else 1 <= units(text.strip()) <= 4096, "text's length")
        entities = body.get("caption_entities" if photo else "entities", [])
        entities = json.loads(entities) if isinstance(entities, str) else entities
        require(all(e["offset"] + e["length"] <= units(text) for e in entities), "entities' range")
        to = form["chat_id"]
        message = {"message_id": next(_IDS), "date": int(time.time()), "chat": _chat(to)}
        message |= {"photo": _PHOTO} if photo else {"text": text}
        if method.startswith("edit"):
            old = self.messages[int(form["message_id"])]
            require(("photo" in old) == photo and old["chat"] == _chat(to), "an edit of its kind")
            message, self.edits = old, self.edits + 1
        self.messages[message["message_id"]] = message
        buttons, pinged = _buttons(form.get("reply_markup")), _pinged(text, entities)
        self.posts.append(Post(to, to.startswith("-"), text, buttons, picture, pinged, message))
        return _ok(message)

    def person(self, name):
        self.names[id := str(next(_IDS))] = name
        return id

    def user(self, id):
        return {"id": int(id), "is_bot": False, "first_name": self.names[id]}

    def deliver(self, update):
        """Gives the index at which the answers will begin."""
        self.latest = update
        self.updates.append({**update, "update_id": next(_IDS)})
        self._arrived.set()
        return len(self.posts)

    def type(self, user, text, chat=None, **more):
        message = {"message_id": next(_IDS), "date": int(time.time()), "text": text, **more}
        return self.deliver(
            {"message": {**message, "from": self.user(user), "chat": _chat(chat or self.group)}}
        )

    async def press(self, user, post, label):
        """Gives the answer that the user sees, once the button has stopped spinning."""
        id = str(next(_IDS))
        self.queries[id] = user, time.monotonic()
        query = {"id": id, "from": self.user(user), "chat_instance": "1", "message": post.raw}
        start = self.deliver({"callback_query": {**query, "data": post.buttons[label]}})
        await eventually(lambda: id not in self.queries)
        return await self.next_post(start, user)
