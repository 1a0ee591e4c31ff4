from itertools import count

from marlin.frontier.solving import job
from marlin.game.geometry import geometry_of
from marlin.solver.tasks import Outline, findings_of


def test_a_task_reports_its_own_cpu_time_and_not_that_of_the_tasks_before(monkeypatch):
    monkeypatch.setattr(job, "thread_time", count(100, 7).__next__)
    tasks, order = job.SearchTasks(geometry_of(5, 4), 2), job.Order(Outline((0, 0), 0), findings_of([]), 1)
    assert [tasks(order, lambda cancel: None).cpu_seconds for _ in range(2)] == [7, 7]
