"""What an `ok` is worth when Redis replicates, and the ways to connect."""

import asyncio
import shutil
import signal
import subprocess

import pytest

from tests.events.bus.support import CREATE, GAME, TURNS, created, play, turn
from tests.support.shared import lacking, need
from tests.support.stack import Stack, eventually
from tests.support.topology import Cluster, Sentinels, plain
from turnlog import Client, NoReply, Unavailable, verify
from turnlog.bus import EmbeddedRedis
from turnlog.bus.embedded import fetched, free_port


@pytest.mark.slow
async def test_a_failover_loses_an_acknowledged_move_unless_the_client_waits(tmp_path):
    with Sentinels(tmp_path) as servers, Stack(tmp_path, servers.url) as stack:
        stack.serve(GAME)
        careful_settings = stack.settings.model_copy(update={"wait_replicas": 1})
        async with stack.client() as hasty, Client(careful_settings, timeout=90) as careful:
            for match_id in ("hasty", "careful"):
                await created(careful, match_id)
            primary, replica = servers.servers
            replica.process.send_signal(signal.SIGSTOP)
            plain(primary).client_kill_filter(_type="replica")

            assert (await play(hasty, "hasty", [0]))[0].version == 2
            with pytest.raises(NoReply):
                await careful.send(GAME, "careful", turn(0)[1], player="ann", id="x", timeout=1)
            with pytest.raises(Unavailable, match="0 of 1 replicas"):
                await careful.records(GAME, "hasty")

            primary.kill()
            replica.process.send_signal(signal.SIGCONT)
            await asyncio.to_thread(servers.await_promotion, primary, replica)
            assert (await hasty.view(GAME, "hasty")).version == 1
            again = await careful.send(GAME, "careful", turn(0)[1], player="ann", id="x")
            assert (again.version, again.duplicate) == (2, False)


@pytest.mark.slow
async def test_a_cluster_spreads_partitions_over_its_shards(tmp_path):
    with (
        Cluster(tmp_path, replicas=False) as cluster,
        Stack(tmp_path, cluster.url, partitions=8) as stack,
    ):
        stack.serve(GAME)
        async with stack.client() as client:
            ids = [await created(client, f"m{number}") for number in range(16)]
            await asyncio.gather(*(play(client, match_id, range(2)) for match_id in ids))
            assert len((await client.matches(GAME, player="ann")).matches) == 16
            assert (await anext(client.feed(GAME, {}))).sequence == 1
        assert all(plain(server).keys("*:log:*") for server in cluster.servers)
        other = next(
            s for s in cluster.servers if s is not cluster.primary_of("turnlog:partitions")
        )
        async with Client(other.url, patient=False) as client:
            with pytest.raises(Unavailable, match=r"redis\+cluster://"):
                await client.send(GAME, "m", CREATE)


@pytest.fixture
def tls(tmp_path):
    """Server arguments, and the query that a URL needs to trust that server."""
    key, cert = tmp_path / "tls.key", tmp_path / "tls.crt"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert]
    subprocess.run([need("openssl"), *request.split(), *names], check=True, capture_output=True)
    files = ["--tls-cert-file", cert, "--tls-key-file", key, "--tls-ca-cert-file", cert]
    return [*map(str, files), "--tls-auth-clients", "no"], f"?ssl_ca_certs={cert}"


@pytest.mark.parametrize(
    "kind",
    ["", *(pytest.param(kind, marks=pytest.mark.slow) for kind in ("+cluster", "+sentinel"))],
)
async def test_a_match_is_played_over_tls_as_an_acl_user(tmp_path, tls, kind):
    (arguments, query), port = tls, free_port()
    own = ["--tls-port", str(port), "--user", "ann", "on", ">p@ss", "~turnlog:*", "+@all"]
    if kind == "+cluster":
        own += ["--cluster-enabled", "yes", "--tls-cluster", "yes"]
        own += ["--cluster-port", str(free_port()), "--cluster-announce-ip", "127.0.0.1"]
    with EmbeddedRedis(tmp_path / "redis", arguments=[*arguments, *own]) as server:
        where = f"127.0.0.1:{port}"
        if kind == "+cluster":
            plain(server).execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        elif kind == "+sentinel":
            where = f"127.0.0.1:{(watching := free_port())}/main"
        with Stack(tmp_path, f"rediss{kind}://ann:p%40ss@{where}{query}") as stack:
            if kind == "+sentinel":
                config = tmp_path / "sentinel.conf"
                config.write_text(f"sentinel monitor main 127.0.0.1 {port} 1\n")
                listen = ["--bind", "127.0.0.1", "--port", 0, "--tls-port", watching]
                words = [config, "--sentinel", *listen, "--tls-replication", "yes", *arguments]
                stack.spawn(*words, program=[server.process.args[0]])
            worker = stack.worker(GAME)
            async with stack.client() as client:
                await play(client, await created(client, "m"))
                assert verify(await client.export(GAME, "m")).records == TURNS + 1
            async with Client(stack.url.replace("p%40ss", "wrong"), patient=False) as client:
                with pytest.raises(Unavailable, match="password"):
                    await client.export(GAME, "m")
            assert "p@ss" not in worker.log.read_text()


@pytest.mark.slow
async def test_valkey_serves_as_well(tmp_path):
    try:
        program = shutil.which("valkey-server") or fetched("valkey-server")
    except Unavailable as error:
        lacking(str(error))
    with (
        EmbeddedRedis(tmp_path / "valkey", program=program) as server,
        Stack(tmp_path, server.url) as stack,
    ):
        stack.serve(GAME)
        async with stack.client() as client:
            await play(client, await created(client, "m", clock={"seconds": 600}))
            assert verify(await client.export(GAME, "m")).ok
            await created(client, "late", check_in=1)
            await eventually(lambda: client.records(GAME, "late", after=1))
