"""What programs read from us besides messages: the shapes of `--json`, and the metrics' names.

They are taken from a running system, as {subject: {aspect: value}}, for `surface.broken` to judge.
"""

import tempfile
from pathlib import Path

from tests.promises import surface
from tests.promises.output import commands, metrics
from tests.promises.output.terminal import Terminal
from tests.support.stack import Stack

FILE = "output.json"


def current():
    with (
        tempfile.TemporaryDirectory() as folder,
        Stack(Path(folder, "first")) as stack,
        Stack(Path(folder, "second")) as empty,
    ):
        # Long, so that a busy machine shows no outage and no missing worker.
        stack.env["TURNLOG_LEASE_MS"] = "10000"
        pages = metrics.start_services(stack)
        terminal = Terminal(stack)
        commands.run_all(terminal, empty.url)
        return terminal.shapes | metrics.scrape(pages)


def read(release):
    return surface.read(release, FILE)


def write(release, found):
    surface.write(release, found, FILE)
