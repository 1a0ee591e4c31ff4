import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from marlin import SearchStopped
from marlin.runner.workers import Workers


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


def test_stopping_one_job_does_not_fail_another_that_shares_its_solver():
    class Shared:
        def __init__(self):
            self.stops, self.changed, self.begun = 0, threading.Condition(), []

        def __call__(self, task):
            with self.changed:
                stops, again = self.stops, task in self.begun
                self.begun.append(task)
                self.changed.notify_all()
                if task == "quick":
                    assert self.changed.wait_for(lambda: {"endless", "bystander"} <= set(self.begun), 30)
                elif not again:
                    assert self.changed.wait_for(lambda: self.stops != stops, 30)
                    raise SearchStopped(-1, 1)
                return task

        def prepare(self):
            pass

        def stop(self):
            with self.changed:
                self.stops += 1
                self.changed.notify_all()

    job = Shared()
    with ThreadPoolExecutor() as other_user:
        bystander = other_user.submit(list, Workers(1).run(job, ["bystander"]))
        with closing(Workers(2).run(job, ["quick", "endless"])) as results:
            assert next(results) == "quick"
        assert bystander.result() == ["bystander"]
    assert job.begun.count("endless") == 1
