"""Redis URLs: one server, a Cluster or a Sentinel set, each with or without TLS."""

import re
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

from redis.asyncio import BlockingConnectionPool, Redis, RedisCluster, Sentinel
from redis.asyncio.cluster import ClusterNode
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as RedisConnectionError

from turnlog.protocol import Unreadable

_SCHEME = re.compile(r"(rediss?|unix)(?:\+(cluster|sentinel))?")
_UNBOUNDED = 1 << 20

Node = tuple[str, int]

RETRIED = ContextVar("retried", default=False)
"""Set in a task when redis-py sends a command again, whose first try may have been carried out."""


class _Noted(NoBackoff):
    def compute(self, failures: int) -> float:
        RETRIED.set(True)
        return 0


@dataclass(frozen=True, repr=False)
class Address:
    kind: Literal["server", "cluster", "sentinel"]
    nodes: list[Node]
    service: str
    options: dict[str, Any]
    sentinel_login: dict[str, Any]
    shown: str
    """The URL without its password or query, for messages."""

    @classmethod
    def parse(cls, url: str) -> "Address":
        try:
            return cls._parse(url)
        except ValueError:
            # The parser's own message could quote the password.
            raise Unreadable(
                "The Redis URL should look like redis://HOST:PORT, redis+cluster://HOST:PORT,... "
                "or redis+sentinel://HOST:PORT,.../SERVICE (rediss for TLS)."
            ) from None

    @classmethod
    def _parse(cls, url: str) -> "Address":
        parts = urlsplit(url.strip())
        if not (scheme := _SCHEME.fullmatch(parts.scheme)):
            raise ValueError
        base, kind = scheme.groups()
        login, at, hosts = parts.netloc.rpartition("@")
        service, path = "", parts.path
        if kind == "sentinel":
            service, _, database = path.strip("/").partition("/")
            path = f"/{database}"
        first = hosts.partition(",")[0] if kind else hosts
        options: dict[str, Any] = dict(
            parse_url(f"{base}://{login}{at}{first}{path}?{parts.query}")
        )
        sentinel_login = {
            name: options.pop(f"sentinel_{name}", None) for name in ("username", "password")
        }
        nodes = []
        for host in hosts.split(",") if kind else ():
            node = urlsplit(f"//{host}")
            nodes.append((node.hostname or "", node.port or (6379 if kind == "cluster" else 26379)))
        if (kind == "sentinel" and not service) or not all(host for host, _ in nodes):
            raise ValueError
        # FastStream's subscriber and our own parsing expect RESP2's shapes, in bytes.
        options |= {"protocol": 2, "decode_responses": False}
        options.setdefault("socket_connect_timeout", 2)
        options.setdefault("socket_timeout", 5)
        shown = f"{parts.scheme}://{hosts}{parts.path}"
        return cls(kind or "server", nodes, service, options, sentinel_login, shown)  # type: ignore[arg-type]

    def connect(self, connections: int = _UNBOUNDED) -> Any:
        """A client that connects on first use. On one server, callers past `connections` queue."""
        if self.kind == "server":
            return self.connect_to(None, connections)
        options = self._for_many()
        if self.kind == "cluster":
            return RedisCluster(
                startup_nodes=[ClusterNode(*node) for node in self.nodes],
                require_full_coverage=False,
                dynamic_startup_nodes=False,
                max_connections=_UNBOUNDED,
                retry=Retry(_Noted(), 2),
                **options,
            )
        asking = {name: value for name, value in options.items() if name.startswith("ssl")}
        asking |= {"socket_timeout": 1, "socket_connect_timeout": 1, "protocol": 2}
        sentinel = Sentinel(
            self.nodes,
            sentinel_kwargs={**asking, **self.sentinel_login, "retry": _once_more()},
            retry=_once_more(),
            **options,
        )
        return sentinel.master_for(self.service, max_connections=_UNBOUNDED)

    def connect_to(self, node: Node | None, connections: int = _UNBOUNDED) -> Redis:
        """A client for one server: the given node, or the URL's own."""
        options = dict(self.options)
        if node:
            options["host"], options["port"] = node
        pool = BlockingConnectionPool(
            max_connections=connections, timeout=10, retry=_once_more(), **options
        )
        return Redis.from_pool(pool)

    def _for_many(self) -> dict[str, Any]:
        options = {k: v for k, v in self.options.items() if k not in ("host", "port")}
        if options.pop("connection_class", None):
            options["ssl"] = True
        return options


def _once_more() -> Retry:
    # Enough to replace a connection that went stale in the pool. Callers own any longer wait.
    return Retry(_Noted(), 1, (RedisConnectionError,))
