import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnlog import Malformed
from turnlog.match import duration, format_clock, parse_clock, parse_duration
from turnlog.protocol import MAX_SECONDS, TimeControl

DAY = 86400


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("0", 0), ("0.5s", 0.5), ("1h30m", 5400), (" 1.1 H", 3960), ("2 days 3 min", 2 * DAY + 180)],
)
def test_a_duration_is_read(text, seconds):
    assert parse_duration(text) == 1000 * seconds


@pytest.mark.parametrize("text", ["", "7", "d", "-1d", "1h30", "1,5h", "5ms", "1month", "1s" * 99])
def test_what_is_no_duration_or_could_mean_two_is_refused(text):
    with pytest.raises(Malformed, match="is not a duration"):
        parse_duration(text)


@pytest.mark.parametrize(
    ("text", "control", "shown"),
    [
        ("900", TimeControl(900), "15m"),
        ("300+0", TimeControl(300), "5m"),
        ("300+5", TimeControl(300, 5), "5m+5s"),
        ("60/move", TimeControl(move_seconds=60), "1m/move"),
        ("2D / Move", TimeControl(move_seconds=2 * DAY), "2d/move"),
        ("3d + 1d / max 1w", TimeControl(3 * DAY, DAY, max_seconds=7 * DAY), "3d+1d/max7d"),
        ("None", None, "none"),
    ],
)
def test_a_clock_is_read_and_shown(text, control, shown):
    assert parse_clock(text) == control and format_clock(control) == shown


def test_only_a_budget_and_its_cap_take_another_bare_unit():
    assert parse_clock("10+5/max12", bare="m") == TimeControl(600, 5, max_seconds=720)
    assert parse_clock("90/move", bare="m") == TimeControl(move_seconds=90)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0", "from 1s to 366d"),
        ("367d/move", "from 1s to 366d"),
        ("1.5s", "whole number of seconds"),
        ("5m+", "not a clock"),
        ("5m+5s/move", "not a clock"),
        ("5m/max9m", "not a clock"),
        ("5m+soon", "'soon' is not a duration"),
        ("5m+5s/max4m", "is below the time"),
    ],
)
def test_a_bad_clock_is_refused_with_its_cause(text, cause):
    with pytest.raises(Malformed, match=cause):
        parse_clock(text)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(1, MAX_SECONDS), min_size=3, max_size=3).map(sorted))
def test_a_clock_as_shown_can_be_typed_again(times):
    increment, seconds, cap = times
    for control in (TimeControl(seconds, increment, max_seconds=cap), TimeControl(None, 0, cap)):
        assert parse_clock(format_clock(control)) == control


def test_a_running_clock_counts_days_as_days():
    seconds = (59, 3600, DAY - 1, DAY, 2 * DAY - 1)
    faces = ["0:59", "1:00:00", "23:59:59", "1d", "1d23h59m"]
    assert [duration(1000 * each) for each in seconds] == faces
