"""Chooses ports to listen on."""

import errno
import socket

from turnlog.protocol import Unavailable, Unreadable


def choose_port(host: str, asked: int | None, usual: int, flag: str) -> int:
    """The port asked for (0: any), which must be free. Otherwise the usual one, or any other."""
    try:
        return _probe(host, usual if asked is None else asked)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise Unreadable(f"Cannot listen on {host}: {error.strerror}.") from None
        if asked is None:
            return _probe(host, 0)
        why = "is in use" if error.errno == errno.EADDRINUSE else "needs more rights"
        raise Unavailable(f"Port {asked} {why}. Choose another with {flag}.") from None


def _probe(host: str, port: int) -> int:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        # As the servers do, so that connections still closing do not count.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))
        return int(probe.getsockname()[1])


def own_address(host: str) -> str:
    """Where this machine reaches a server that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def accepts(host: str, port: int) -> bool:
    try:
        socket.create_connection((own_address(host), port), timeout=1).close()
    except OSError:
        return False
    return True
