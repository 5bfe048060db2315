"""Runs deploy/ as far as that goes without a Docker engine: its Redis, and its commands."""

import asyncio
import dataclasses
import json
import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest
import redis
import yaml

from tests.events.bus.support import GAME, created, play
from tests.events.upkeep.support import KEYS, cli, resigned
from tests.services.history.webhooks.support import Receiver, delivering, settled
from tests.support.shared import ROOT
from tests.support.stack import Stack, eventually, until
from tests.support.workers import serving
from turnlog import Client, Unavailable, game_names, load_game
from turnlog.bus.embedded import free_port, redis_program
from turnlog.history import History
from turnlog.members import Club, Seek, Seeks, Sender
from turnlog_gateway.access.limits import Limits
from turnlog_gateway.access.tokens import Tokens

DEPLOY = ROOT / "deploy"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


class Deployed:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        subprocess.run([DEPLOY / "make-env.sh", folder / "env"], check=True, capture_output=True)
        self.passwords = dict(line.split("=") for line in (folder / "env").read_text().split())

    def start(self):
        env = {**os.environ, **self.passwords, "REDIS_SERVER": str(redis_program())}
        command = [DEPLOY / "start-redis.sh", "--port", str(self.port), "--dir", self.folder]
        self.process = subprocess.Popen(
            command, env=env | {"TMPDIR": str(self.folder)}, stdout=subprocess.DEVNULL
        )
        until(lambda: self.process.poll() is not None or self.redis("health").ping())
        assert self.process.poll() is None

    def stop(self):
        self.process.kill()
        self.process.wait()

    def url(self, user):
        password = self.passwords.get(f"{user.upper()}_PASSWORD", "none")
        return f"redis://{user}:{password}@127.0.0.1:{self.port}"

    def redis(self, user):
        return redis.Redis.from_url(self.url(user), protocol=2, retry=None)

    def url_of(self, service):
        """The URL that Compose gives a service, pointed at this Redis."""
        url = SERVICES[service]["environment"]["TURNLOG_REDIS_URL"]
        url = re.sub(r"\$\{\w+:\+.*?\}", "", url)
        url = re.sub(r"\$\{(\w+).*?\}", lambda found: self.passwords[found[1]], url)
        return url.replace("redis:6379", f"127.0.0.1:{self.port}")


@pytest.fixture
def deployed(tmp_path):
    deployed = Deployed(tmp_path)
    deployed.start()
    yield deployed
    deployed.stop()


async def test_each_service_works_under_its_own_user(deployed, tmp_path, capsys):
    http, health = free_port(), free_port()
    with Stack(tmp_path, deployed.url_of("admin")) as stack:
        for name in ("lost-cities", "tournaments", "bots", "history", "gateway"):
            local = {"0.0.0.0": "127.0.0.1", "8000": http}
            given = SERVICES[name]["environment"].items()
            env = {key: re.sub(r"\$\{\w+:-(.*)\}", r"\1", value) for key, value in given} | {
                "TURNLOG_REDIS_URL": deployed.url_of(name),
                "TURNLOG_DATABASE_URL": "",
                "TURNLOG_HEALTH_HOST": "127.0.0.1",
                "TURNLOG_HEALTH_PORT": str(health) if name == "gateway" else "",
            }
            stack.spawn(*(local.get(word, word) for word in SERVICES[name]["command"]), env=env)
        cup = ("cup", "--game", GAME, "--bots", "2:random", "--format", "knockout", "--start")
        async with Client(deployed.url("client"), timeout=90) as client:
            await client.send("tournaments", "cup", {"type": "help"})
            short = ("--auto-close", "--option", "rounds=1", "--option", "turn_limit=4")
            assert (await cli(stack, capsys, "tournament", "create", *cup, *short))[0] == 0
            await created(client, "m")
            await play(client, "m", range(2))
            assert [record async for record in client.follow("tournaments", "cup")][-1].ended

        token = (await cli(stack, capsys, "token", "new", "ann"))[1].strip()
        await eventually(lambda: "gateway on" in stack.processes[-1].log.read_text())
        async with httpx.AsyncClient(trust_env=False, timeout=90) as web:
            answer = await web.post(
                f"http://127.0.0.1:{http}/v1/{GAME}/matches/m/commands",
                json={"id": "1", "command": {"type": "resign"}},
                headers={"Authorization": f"Bearer {token}"},
            )
            web.base_url = f"http://127.0.0.1:{http}/v1"
            code = (await cli(stack, capsys, "invite", "new", "--friends"))[1].strip()
            member = (await web.post("members", json={"name": "Zoe", "invite": code})).json()
            web.headers["authorization"] = f"Bearer {member['token']}"
            link = (await web.post("me/links")).json()
            assert (await web.post("logins", json={"code": link["code"]})).json()["name"] == "Zoe"
            assert (await web.delete(f"me/tokens/{(await web.get('me')).json()['id']}")).is_success
        assert answer.json()["ok"]
        check = json.loads(re.search(r'CMD (\["python".*)', (DEPLOY / "Dockerfile").read_text())[1])
        subprocess.run(
            [sys.executable, *check[1:]], env={"TURNLOG_HEALTH_PORT": str(health)}, check=True
        )

        words = ("chat", "console", "--redis-url", deployed.url_of("discord"))
        typed = f"new {GAME} bot\nresign\n"
        chat = await asyncio.to_thread(stack.run, *words, input=typed)
        assert chat.returncode == 0 and deployed.redis("admin").keys("turnlog:chat:*"), chat

        async with Client(deployed.url("feed")) as consumer:
            result = await anext(consumer.results(GAME))
            assert (await consumer.export(GAME, result.record.match_id)).seal
            assert (await anext(consumer.feed(GAME, {}))).sequence == 1
            assert (await consumer.matches(GAME, player="ann")).matches
            async with History(stack.settings) as history:
                await eventually(lambda: history.log("tournaments", "cup"))
        for words in (["status", GAME], ["rebuild"], ["backup", tmp_path / "backup"]):
            assert (await cli(stack, capsys, *words))[0] == 0
    assert [
        each for each in deployed.redis("admin").acl_log() if each["username"] != "health"
    ] == []

    deployed.stop()
    deployed.start()
    assert deployed.redis("feed").xlen(KEYS.log("m")) == 4


def test_each_user_is_denied_what_is_not_theirs(deployed):
    private = [
        ("GET", KEYS.secret("m")),
        ("XRANGE", KEYS.refused("m"), "-", "+"),
        ("XRANGE", KEYS.commands, "-", "+"),
        ("XRANGE", KEYS.dead, "-", "+"),
        ("EVAL", "return redis.call('GET', ARGV[1])", 0, KEYS.secret("m")),
        ("XADD", KEYS.log("m"), "*", "a", "b"),
        ("XADD", KEYS.results, "*", "a", "b"),
        ("SET", KEYS.view("m"), "{}"),
        ("DEL", KEYS.feed),
        ("SCAN", 0),
    ]
    sending = [("XADD", KEYS.commands, "*", "a", "b"), ("XREAD", "STREAMS", KEYS.replies("c"), 0)]
    tokens = [("HGETALL", "turnlog:gateway:tokens")]
    chat = [("HGETALL", "turnlog:chat:discord:inbox")]
    hooks = [("HGETALL", "turnlog:webhooks:{all}:hooks")]
    admin = [("KEYS", "*"), ("FLUSHALL",), ("CONFIG", "SET", "maxmemory", 0), ("ACL", "LIST")]
    denied = {
        "health": [*private, *sending, *tokens, *chat, *admin, ("GET", KEYS.view("m"))],
        "feed": [*private, *sending, *tokens, *chat, *admin],
        "client": [*private, *tokens, *chat, *admin],
        "gateway": [*private, *chat, *admin],
        "chat": [*private, *tokens, *admin],
        "worker": [*tokens, *chat, *admin],
        "history": [*private, *sending, *tokens, *chat, *admin],
        "admin": [],
    }
    for user in denied.keys() - {"history", "admin"}:
        denied[user] += hooks
    for user, commands in denied.items():
        for command in commands:
            with pytest.raises(redis.ResponseError, match=r"permission|ACL|can't access"):
                deployed.redis(user).execute_command(*command)
    for command in denied["health"]:
        deployed.redis("admin").execute_command(*command)
    for login in ("", "default:any@", "worker:wrong@"):
        with pytest.raises(redis.AuthenticationError):
            redis.Redis.from_url(f"redis://{login}127.0.0.1:{deployed.port}", retry=None).ping()


async def test_chat_may_write_names_and_login_codes_and_others_may_read_names(deployed):
    async with Client(deployed.url("chat")) as chat, Client(deployed.url("feed")) as feed:
        club = Club(chat.bus)
        await club.directory.follow("discord:1", "Ann")
        await club.logins.new("discord:1")
        assert not await club.banned.has("discord:1")
        assert await Club(feed.bus).directory.everyone() == {"discord:1": "Ann"}
        for denied in (
            club.invitations.new(),
            club.banned.remove("discord:1"),
            club.hosts.add("discord:1"),
            Club(feed.bus).directory.rename("discord:1", "Eve"),
            Club(feed.bus).logins.new("discord:1"),
        ):
            with pytest.raises(Unavailable, match="permission"):
                await denied


async def test_users_from_before_members_serve_on_with_ids(deployed, tmp_path):
    admin = deployed.redis("admin")
    for line in admin.acl_list():
        _, user, *rules = re.findall(r"\(.*?\)|\S+", line)
        admin.execute_command(
            "ACL SETUSER", user, "reset", *(r for r in rules if "members" not in r)
        )
    with Stack(tmp_path, deployed.url("admin")) as stack:
        stack.serve(GAME)
        port, env = free_port(), {"TURNLOG_REDIS_URL": deployed.url("gateway")}
        stack.spawn("gateway", "--http-port", port, env=env)
        log = stack.processes[-1].log
        async with stack.client() as client:
            await created(client, "m")
            await Club(client.bus).directory.rename("ann", "Annabel")
            operator = await Tokens(client.bus).issue(None, operator=True)
        await eventually(lambda: "gateway on" in log.read_text())
        url = f"http://127.0.0.1:{port}/v1"
        async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=90) as web:
            web.headers["authorization"] = f"Bearer {operator.token}"
            ann = (await web.post("tokens", json={"player": "ann"})).json()
            for path in ("me", "matches", f"{GAME}/matches", f"{GAME}/matches/m/picture.svg"):
                answer = await web.get(path, headers={"authorization": f"Bearer {ann['token']}"})
                assert answer.is_success and "ann" in answer.text, path
                assert "Annabel" not in answer.text
            assert (await web.delete(f"tokens/{ann['id']}")).is_success
        assert log.read_text().count("deploy/users.acl") == 1

        words = ("chat", "console", "--redis-url", deployed.url("chat"))
        chat = await asyncio.to_thread(stack.run, *words, input=f"new {GAME}\n")
        assert "Waiting for 1 more player" in chat.stdout, chat


async def test_chat_and_the_gateway_may_share_a_seek(deployed, tmp_path):
    with Stack(tmp_path, deployed.url("worker")) as stack:
        stack.serve("thebes")
        for user in ("chat", "gateway"):
            async with Client(deployed.url(user), timeout=90) as client:
                sender = Sender(client, user, "1")
                view = await Seeks(client.bus).seek(sender, load_game("thebes"), Seek())
    assert (view.status, view.players) == ("playing", ["chat", "gateway"])


async def test_history_sends_every_kind_of_webhook_under_its_own_user(deployed, tmp_path):
    await (receiver := Receiver()).start()
    with Stack(tmp_path, deployed.url_of("admin")) as stack:
        settings = stack.settings.model_copy(update={"redis_url": deployed.url_of("history")})
        async with serving(stack, GAME) as client, delivering(settings):
            await receiver.register(client, "match_ended", "turn", "deadline_near")
            await created(client, "open")
            await created(client, "absent", check_in=3, players=["ann", "bot:random"])
            types = [message["type"] for message in await receiver.takes(3)]
            await settled(client, receiver)
    await receiver.stop()
    assert types == ["turn", "deadline_near", "match_ended"]
    assert {each["username"] for each in deployed.redis("admin").acl_log()} <= {"health"}


async def test_history_archives_only_under_the_user_for_that(deployed, tmp_path):
    deployed.stop()
    deployed.passwords["HISTORY_ARCHIVING_PASSWORD"] = "given"
    deployed.start()
    admin = deployed.redis("admin")
    with Stack(tmp_path, deployed.url("admin")) as stack:
        async with serving(stack, GAME) as client:
            await created(client, "open")
            await resigned(client, "done")
        run = ("history", "run", "--archive-after", "0", "--redis-url")
        denied = stack.spawn(*run, deployed.url("history"))
        await eventually(lambda: "the user history_archiving" in denied.log.read_text())
        denied.kill()
        denied.wait()
        admin.acl_log_reset()
        stack.spawn(*run, deployed.url("history_archiving"))
        await eventually(lambda: admin.hexists(KEYS.archived, "done"))
    assert {each["username"] for each in admin.acl_log()} <= {"health"}
    with pytest.raises(redis.ResponseError, match=r"permission|ACL|can't access"):
        script = "return redis.call('GET', KEYS[1])"
        deployed.redis("history_archiving").eval(script, 1, KEYS.secret("open"))


def test_a_feed_consumer_may_keep_its_place_in_a_group(deployed):
    consumer = deployed.redis("feed")
    consumer.xgroup_create(KEYS.results, "stats", "0", mkstream=True)
    entry_id = deployed.redis("admin").xadd(KEYS.results, {"__data__": "{}"})
    assert consumer.xreadgroup("stats", "one", {KEYS.results: ">"})[0][1][0][0] == entry_id
    assert consumer.xack(KEYS.results, "stats", entry_id) == 1
    wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
    assert deployed.redis("admin").config_get(*wanted) == wanted


def test_an_older_env_file_keeps_its_passwords_and_gains_the_new(tmp_path):
    (tmp_path / "env").write_text("ADMIN_PASSWORD=old")
    passwords = Deployed(tmp_path).passwords
    assert passwords["ADMIN_PASSWORD"] == "old" and len(passwords["POSTGRES_PASSWORD"]) == 48


def test_compose_runs_a_worker_for_every_game():
    commands = [service.get("command") for service in SERVICES.values()]
    assert all(["worker", game] in commands for game in [*game_names(), "tournaments"])


def test_compose_hands_the_gateway_every_limit():
    names = [f"TURNLOG_GATEWAY_{field.name.upper()}" for field in dataclasses.fields(Limits)]
    given = SERVICES["gateway"]["environment"]
    assert [name for name in names if given.get(name) != f"${{{name}:-}}"] == []


def test_compose_accepts_its_file(tmp_path):
    for compose in (["docker", "compose"], ["docker-compose"]):
        version = [*compose, "version"]
        if shutil.which(compose[0]) and not subprocess.run(version, capture_output=True).returncode:
            break
    else:
        pytest.skip("Docker Compose is not installed")
    passwords = Deployed(tmp_path).passwords
    own = {"FORWARDED_ALLOW_IPS": "172.18.0.1", "TURNLOG_GATEWAY_RATE": "7"}
    with (tmp_path / "env").open("a") as env:
        env.writelines(f"{name}={value}\n" for name, value in own.items())
        env.write("TURNLOG_ARCHIVE_AFTER=30d\n")
    command = [*compose, "-f", DEPLOY / "compose.yaml", "--env-file", tmp_path / "env"]
    config = subprocess.check_output([*command, "--profile", "*", "config", "--format", "json"])
    services = json.loads(config)["services"]
    assert services.keys() == SERVICES.keys()
    assert passwords["WORKER_PASSWORD"] in services["thebes"]["environment"]["TURNLOG_REDIS_URL"]
    assert own.items() <= services["gateway"]["environment"].items()
    given = {name: service.get("environment") for name, service in services.items()}
    login = f"history_archiving:{given['redis']['HISTORY_ARCHIVING_PASSWORD']}@"
    assert login in given["history"]["TURNLOG_REDIS_URL"] and passwords["HISTORY_PASSWORD"] in login
    for name in ("history", "gateway", "discord", "telegram", "admin"):
        assert f"{passwords['POSTGRES_PASSWORD']}@postgres/" in given[name]["TURNLOG_DATABASE_URL"]
    # With `build`, each `compose run` would build again, and print into the command's output.
    assert {service.get("pull_policy") for service in services.values()} == {None, "never"}
    ports = [port for service in services.values() for port in service.get("ports", ())]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
