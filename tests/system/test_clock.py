import math

import pytest

from marlin import InputError
from marlin.system import clock
from marlin.system.clock import Clock


@pytest.fixture
def now(monkeypatch):
    time = [100.0]
    monkeypatch.setattr(clock, "monotonic", lambda: time[0])
    return time


def test_a_limit_runs_out_but_for_the_time_that_is_excused(now):
    timer = Clock(5)
    now[0] += 3
    assert (timer.seconds, timer.time_limit, timer.expired()) == (3, 2, False)
    now[0] += 4
    assert (timer.seconds_left, timer.time_limit, timer.expired()) == (-2, 0, True)
    timer.excuse(3)
    assert (timer.time_limit, timer.expired()) == (1, False)


def test_a_limit_is_only_ever_shortened(now):
    timer = Clock()
    assert timer.time_limit is None
    now[0] += 10
    timer.end_within(2)
    timer.end_within(9)
    assert timer.time_limit == 2


def test_a_stop_ends_it():
    assert Clock(None, lambda: True).expired() and not Clock().expired()


@pytest.mark.parametrize("limit", [-1, math.nan, "3", []])
def test_what_is_no_time_is_refused(limit):
    with pytest.raises(InputError, match="0 or more seconds"):
        Clock(limit)
