import itertools
import socket
import sys
import threading
from contextlib import closing

import pytest

from marlin import InputError, MarlinError
from marlin.batch import cluster as cluster_module
from marlin.batch.runner import Workers


class Squares:
    """Task 0 runs until it is stopped or task 2 has run."""

    def __init__(self):
        self.released = threading.Event()

    def __call__(self, number):
        if number == 0:
            assert self.released.wait(30)
        if number == 2:
            self.released.set()
        return number * number

    def prepare(self):
        pass

    def stop(self):
        self.released.set()


def test_ordered_results_wait_for_a_slow_task():
    assert list(Workers(2).run(Squares(), range(50), ordered=True)) == [n * n for n in range(50)]


def test_unordered_results_do_not_and_closing_stops_the_rest():
    job = Squares()
    with closing(Workers(2).run(job, [0, 3])) as results:
        assert next(results) == 9
        assert not job.released.is_set()
    assert job.released.is_set()


def test_tasks_are_drawn_only_a_little_ahead():
    tasks = itertools.count()
    with closing(Workers(2).run(Squares(), tasks, ordered=True)) as results:
        assert list(itertools.islice(results, 100))[-1] == 99 * 99
    assert next(tasks) <= 120


def test_a_failure_on_a_worker_is_one_line(cluster):
    with pytest.raises(MarlinError, match=r"cluster at .* failed \(ValueError: invalid literal"):
        list(Workers(scheduler=cluster.address).run(int, ["1", "x"]))


def test_an_absent_scheduler_is_one_line(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(InputError, match=f"Cannot reach a Dask scheduler at {address}"):
            list(Workers(scheduler=address).run(int, ["1"]))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MarlinError, match=r"install .\.\[cluster\]"):
        list(Workers(scheduler="unused").run(int, ["1"]))


def test_a_worker_of_another_version_is_refused():
    with pytest.raises(MarlinError, match=r"this machine has 0\.1"):
        cluster_module.run_task("0.1", int, "1")
