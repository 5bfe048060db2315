"""`--json` and the metrics keep all that a release gave. Additions pass."""

import re

import pytest

from tests.promises import output, surface
from tests.promises.output import metrics
from tests.promises.output.terminal import shape
from tests.promises.releases import CURRENT, holding
from tests.promises.surface import command_line
from turnlog.monitoring import metrics as service_metrics


def test_each_command_and_service_gives_all_that_it_gave_in_any_release():
    now, releases = output.current(), holding(output.FILE)
    assert CURRENT in releases, "A new version needs `make goldens`."
    breaks = {old.name: surface.broken(output.read(old), now) for old in releases}
    assert breaks == {old.name: [] for old in releases}

    offered = {name for name, facts in command_line.surface() if "--json" in facts.get("takes", ())}
    tried = {subject.partition(" --json")[0] for subject in now if subject.startswith("$")}
    assert offered == tried, "Each command with --json needs a case in output/commands.py."


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda line: line.update(more=1), "^$"),
        (lambda line: line["events"].append({"type": "new", "seat": "any"}), "^$"),
        (lambda line: line.update(okay=line.pop("ok")), r"^x: line\.ok is gone$"),
        (lambda line: line.update(ok=1), r"^x: line\.ok now also gives number$"),
        (lambda line: line["scores"].append(None), r"line\.scores\[\] now also gives null"),
        (lambda line: line["events"][0].pop("seat"), r"events\[\]<won>\.seat is gone"),
        (lambda line: line.update(scores={"ann": 1}), r"line\.scores now also gives object"),
    ],
)
def test_the_guard_tells_a_changed_line_from_a_wider_one(edit, said):
    events = [{"type": "won", "seat": 0}, {"type": "lost", "seat": 1}]
    line = {"ok": True, "scores": [1, 2.5], "events": events}
    then = shape("x", [line])
    edit(line)
    assert re.search(said, "; ".join(surface.broken(then, shape("x", [line]))))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("level=", 'host="a",level=', "^$"),
        ("turnlog_ready", "turnlog_up", "^metric turnlog_ready of bots is gone$"),
        ("level=", "severity=", "turnlog_log_lines_total of bots no longer has level$"),
        ("turnlog_ready gauge", "turnlog_ready untyped", "had type 'gauge'"),
    ],
)
def test_the_guard_tells_a_changed_metric_from_a_wider_one(old, new, said):
    then = {name: facts for name, facts in output.read(CURRENT).items() if name.endswith("of bots")}
    page = service_metrics.page(True, []).decode()
    assert old in page
    breaks = surface.broken(then, metrics.names("bots", page.replace(old, new)))
    assert re.search(said, "; ".join(breaks))
