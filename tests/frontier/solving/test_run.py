from itertools import count

import oracle

from marlin import Position
from marlin.frontier.solving.checkpoint import Memory
from marlin.frontier.solving.job import SearchTasks
from marlin.frontier.solving.record import Run
from marlin.frontier.solving.run import LongSolve
from marlin.frontier.solving.scheduler import Budgets
from marlin.game.score import ANY_SCORE
from marlin.runner.crews import Seat


class HalfStuck:
    """A crew of two. The first seat takes a task and never answers."""

    def __init__(self, job):
        self.job, self.busy, self.cancelled = job, {}, set()

    def seats(self):
        return [Seat("stuck", 0), Seat("well", 0)]

    def start(self, seat, order):
        self.busy[seat] = order

    def cancel(self, seat):
        self.cancelled.add(seat.process)

    def cancel_all(self):
        pass

    def finished(self, seconds):
        order = self.busy.pop(Seat("well", 0), None)
        return [(Seat("well", 0), self.job(order, lambda stop: None))] if order else []


def test_a_slow_task_is_cut_short_and_a_stuck_one_goes_to_another_worker():
    memory, standings = Memory(Position("33152412", 5, 4)), []
    crew = HalfStuck(SearchTasks(memory.geometry, 2))
    memory.runs, clock = [Run(None, "earlier", seconds=1000)], count(10**6).__next__
    solve = LongSolve(memory, crew, Run("now", "this"), Budgets(1, 1), time_limit=10**5, clock=clock)
    assert solve.settle(memory.root, ANY_SCORE, standings.append)
    score = oracle.score("33152412", 5, 4)
    assert memory.root.bounds == (score, score)
    assert crew.cancelled == {"stuck"}
    assert 1000 < memory.seconds < 1000 + clock() - 10**6  # this run's time is added to the earlier runs'
    assert standings
    assert all(each.bounds.lower <= score <= each.bounds.upper for each in standings)


class Frozen(HalfStuck):
    """No seat answers. Its clock counts the seconds that it is waited for."""

    waited = 0

    def finished(self, seconds):
        self.waited += seconds
        return []


def test_a_silent_crew_is_waited_for_once_however_many_questions_follow():
    memory, crew = Memory(Position("33152412", 5, 4)), Frozen(None)
    solve = LongSolve(memory, crew, Run("now", "this"), time_limit=5, clock=lambda: crew.waited)
    assert not solve.settle(memory.root, ANY_SCORE)
    waited = crew.waited
    assert crew.busy and 5 <= waited < 8
    assert not solve.settle(memory.root, ANY_SCORE)
    assert crew.waited == waited
