"""The short form of `make chaos`."""

import pytest

from tests.chaos.run import chaos
from tests.events.bus.support import GAME
from tests.support.stack import SHORT_LEASE_MS


async def test_nothing_is_lost_doubled_or_reordered_under_each_kind_of_fault(tmp_path):
    problems, counts = await chaos(
        tmp_path, commands=2000, faults=9, tables=2, lease_ms=SHORT_LEASE_MS
    )
    assert problems == []
    assert min(counts["verified"], counts["signed"], counts["webhooks"]) > 5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("topology", "faults"),
    [("cluster", ["migrate_slot", "fail_over"]), ("sentinel", ["fail_over"])],
)
async def test_in_wait_mode_no_acknowledged_move_is_lost_in_a_failover(tmp_path, topology, faults):
    problems, counts = await chaos(
        tmp_path,
        topology=topology,
        commands=1200,
        faults=len(faults),
        only=faults,
        games=[GAME],
        tables=1,
    )
    assert problems == []
    assert counts["verified"] > 0


@pytest.mark.slow
async def test_the_checker_fails_when_the_order_guard_is_taken_out(tmp_path):
    problems, _ = await chaos(
        tmp_path,
        commands=3000,
        faults=10,
        only=["take_lease"],
        games=[GAME],
        tables=5,
        without_guard="order",
    )
    assert any("skipped or overtaken" in problem for problem in problems)
