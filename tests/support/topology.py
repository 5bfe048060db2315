"""Replicated Redis on loopback: a three-shard Cluster, and a primary watched by Sentinels."""

import subprocess

import redis

from tests.support.stack import until
from turnlog.bus import EmbeddedRedis
from turnlog.bus.embedded import free_port, redis_program

_QUICK_SYNC = ("--repl-diskless-sync-delay", "0")


def plain(server):
    return redis.Redis("127.0.0.1", server.port, protocol=2, socket_timeout=10, retry=None)


def is_primary(server):
    return plain(server).info("replication")["role"] == "master"


def has_replica(server):
    return plain(server).info("replication").get("slave0", {}).get("state") == "online"


class Replicated:
    servers = ()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for server in self.servers:
            server.kill()

    def primaries(self):
        return [s for s in self.servers if s.process.poll() is None and is_primary(s)]

    def replica_of(self, primary):
        port = until(lambda: plain(primary).info("replication").get("slave0"))["port"]
        return next(server for server in self.servers if server.port == port)


class Cluster(Replicated):
    def __init__(self, folder, replicas=True, arguments=()):
        self.bus_ports = [free_port() for _ in range(6 if replicas else 3)]
        self.servers = [
            EmbeddedRedis(
                folder / f"node-{n}",
                arguments=[
                    *("--cluster-enabled", "yes", "--cluster-port", str(bus_port)),
                    *("--cluster-node-timeout", "2000", "--cluster-require-full-coverage", "no"),
                    *("--cluster-replica-validity-factor", "0", *_QUICK_SYNC, *arguments),
                ],
            )
            for n, bus_port in enumerate(self.bus_ports)
        ]
        self.url = "redis+cluster://" + ",".join(f"127.0.0.1:{s.port}" for s in self.servers)

    def start(self):
        for epoch, server in enumerate(self.servers, 1):
            server.start()
            self.cluster(server, "SET-CONFIG-EPOCH", epoch)
        shards, spares = self.servers[:3], self.servers[3:]
        for server, slots in zip(shards, [(0, 5460), (5461, 10922), (10923, 16383)], strict=True):
            self.cluster(server, "ADDSLOTSRANGE", *slots)
        for server in self.servers:
            for other, bus_port in zip(self.servers, self.bus_ports, strict=True):
                if other is not server:
                    self.cluster(server, "MEET", "127.0.0.1", other.port, bus_port)
        for spare, shard in zip(spares, shards, strict=False):
            until(lambda a=spare, b=shard: self.cluster(a, "REPLICATE", self.node_id(b)))
        until(self.settled)

    def settled(self):
        wanted = (b"cluster_state:ok", b"cluster_slots_ok:16384")
        return all(
            fact in self.cluster(server, "INFO") for server in self.servers for fact in wanted
        ) and (len(self.servers) == 3 or all(map(has_replica, self.primaries())))

    def cluster(self, server, *words):
        return plain(server).execute_command("CLUSTER", *words)

    def node_id(self, server):
        return self.cluster(server, "MYID")

    def primary_of(self, key):
        asked = self.primaries()[0]
        slot = self.cluster(asked, "KEYSLOT", key)
        port = next(r[2][1] for r in self.cluster(asked, "SLOTS") if r[0] <= slot <= r[1])
        return next(server for server in self.servers if server.port == port)

    def migrate(self, key):
        """Moves a key's slot to another shard, a few keys at a time, as `redis-cli` does."""
        source = self.primary_of(key)
        target = next(server for server in self.primaries() if server is not source)
        slot = self.cluster(source, "KEYSLOT", key)
        self.cluster(target, "SETSLOT", slot, "IMPORTING", self.node_id(source))
        self.cluster(source, "SETSLOT", slot, "MIGRATING", self.node_id(target))
        while keys := self.cluster(source, "GETKEYSINSLOT", slot, 20):
            plain(source).migrate("127.0.0.1", target.port, keys, 0, 10_000)
        for server in dict.fromkeys([target, source, *self.primaries()]):
            self.cluster(server, "SETSLOT", slot, "NODE", self.node_id(target))

    def fail_over(self, primary, replica):
        """Kills a primary, and brings it back as the replica once its replica has taken over."""
        primary.kill()
        self.await_promotion(primary, replica)

    def await_promotion(self, primary, replica):
        until(lambda: is_primary(replica))
        primary.start()
        until(lambda: not is_primary(primary) and self.settled())


class Sentinels(Replicated):
    def __init__(self, folder):
        self.folder = folder
        primary = EmbeddedRedis(folder / "node-0", arguments=_QUICK_SYNC)
        self.servers = [primary, EmbeddedRedis(folder / "node-1", arguments=_QUICK_SYNC)]
        self.ports = [free_port() for _ in range(3)]
        self.watchers = []
        self.url = f"redis+sentinel://{','.join(f'127.0.0.1:{p}' for p in self.ports)}/turnlog"

    def start(self):
        primary, replica = self.servers
        for server in self.servers:
            server.start()
        plain(replica).replicaof("127.0.0.1", primary.port)
        until(lambda: has_replica(primary))
        for port in self.ports:
            config = self.folder / f"sentinel-{port}.conf"
            config.write_text(
                f"bind 127.0.0.1\nport {port}\ndir {self.folder}\n"
                f"sentinel monitor turnlog 127.0.0.1 {primary.port} 2\n"
                "sentinel down-after-milliseconds turnlog 1500\n"
                "sentinel failover-timeout turnlog 4000\n"
            )
            command = [redis_program(), config, "--sentinel"]
            self.watchers.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        until(self.settled)

    def __exit__(self, *_):
        super().__exit__()
        for watcher in self.watchers:
            watcher.kill()
            watcher.wait()

    def settled(self):
        known = [
            redis.Redis("127.0.0.1", port, protocol=2, retry=None).sentinel_master("turnlog")
            for port in self.ports
        ]
        return all(
            (state["num-other-sentinels"], state["num-slaves"], state["flags"]) == (2, 1, "master")
            for state in known
        ) and has_replica(self.primary_of(""))

    def primary_of(self, key):
        (primary,) = self.primaries()
        return primary

    def fail_over(self, primary, replica):
        primary.kill()
        self.await_promotion(primary, replica)

    def await_promotion(self, primary, replica):
        until(lambda: is_primary(replica))
        primary.arguments = [*_QUICK_SYNC, "--replicaof", "127.0.0.1", str(replica.port)]
        primary.start()
        until(self.settled)
