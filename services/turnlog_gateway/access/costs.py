"""What a route may cost. Each route names its kind, as `cost=Cost.READ`, or the gateway will not
start. A caller has a queue for each kind, so that their downloads do not hold up their moves."""

from enum import Enum, auto
from math import inf

from turnlog_gateway.access.identity import Caller
from turnlog_gateway.access.limits import Limits
from turnlog_gateway.access.turns import Turns

QUEUE_SECONDS = 30
OPERATOR_SHARE = 16
"""An operator may speak for a whole club, and so gets the places of this many callers."""


class Cost(Enum):
    PROBE = auto()
    """Next to nothing, however many ask at once. It never waits."""
    READ = auto()
    """A few reads or writes of bounded size, a view from a worker, or an SVG."""
    LIST = auto()
    """A page of up to a thousand entries."""
    HISTORY = auto()
    """A question to history. Apart, so that a database that hangs holds up no other route."""
    COMMAND = auto()
    """One command to a worker."""
    JOB = auto()
    """Work that grows with a log, or a PNG. It runs in a `JobQueue`'s process."""
    DOWNLOAD = auto()
    """A file of any size, sent as it is read: see `web/download.py`."""
    STREAM = auto()
    """Server-sent events. The turn ends once the stream is open; `StreamLimit` counts it then."""


AT_ONCE = {
    Cost.PROBE: 10**9,
    Cost.READ: 4,
    Cost.LIST: 1,
    Cost.HISTORY: 1,
    Cost.COMMAND: 16,
    Cost.JOB: 4,
    Cost.DOWNLOAD: 64,
    Cost.STREAM: 2,
}
"""How many requests of one caller are under way together, until their answers have been sent."""


class Queues:
    def __init__(self, limits: Limits) -> None:
        self._ordinary = {c: Turns(AT_ONCE[c], limits.burst, QUEUE_SECONDS) for c in Cost}
        self._operator = {c: Turns(AT_ONCE[c] * OPERATOR_SHARE, inf) for c in Cost}

    def of(self, caller: Caller, cost: Cost) -> Turns:
        return (self._operator if caller.is_operator else self._ordinary)[cost]
