import pytest

from turnlog import Unreadable
from turnlog.runtime import Settings


def test_the_tick_and_the_outage_threshold_follow_the_lease(monkeypatch):
    usual = Settings()
    assert (usual.lease_ms, usual.tick_seconds, usual.outage_ms) == (2000, 0.4, 1500)
    monkeypatch.setenv("TURNLOG_LEASE_MS", "500")
    short = Settings()
    assert (short.lease_ms, short.tick_seconds, short.outage_ms) == (500, 0.1, 375)


@pytest.mark.parametrize("value", ["2", "60001", "2s"])
def test_an_unworkable_lease_is_refused_by_name(value):
    with pytest.raises(Unreadable, match="TURNLOG_LEASE_MS"):
        Settings.read(lease_ms=value)
