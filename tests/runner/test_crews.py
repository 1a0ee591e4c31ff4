import os
from concurrent.futures import Future
from contextlib import closing

import pytest

from marlin import MarlinError, Position
from marlin.frontier.solving.job import Order, SearchTasks
from marlin.game.score import ANY_SCORE
from marlin.position import bitboards
from marlin.runner.crews import Crew
from marlin.runner.workers import Workers
from marlin.solver.tasks import Task, findings_of


def result_of(crew):
    while not (finished := crew.finished(0.1)):
        pass
    return finished[0][1]


@pytest.mark.parametrize("head_start", [0, 0.3])
@pytest.mark.parametrize("where", ["threads", "cluster"])
def test_cancelling_stops_a_search_that_would_take_years(request, where, head_start):
    geometry, *board = bitboards(Position("", 9, 7))
    address = request.getfixturevalue("cluster").address if where == "cluster" else None
    with closing(Workers(1, address).crew(SearchTasks(geometry, 2))) as crew:
        seat = crew.seats()[0]
        crew.start(seat, Order(Task(tuple(board), ANY_SCORE, ANY_SCORE, 2**50), findings_of([]), 2**45))
        assert not crew.finished(head_start)
        crew.cancel(seat)
        assert not result_of(crew).report.bounds.exact


def test_a_task_runs_at_its_seat(cluster):
    with closing(Workers(scheduler=cluster.address).crew(lambda task, begun: os.getpid())) as crew:
        while len(seats := crew.seats()) < 2:
            crew.finished(0.1)
        ran_in = []
        for seat in (seats[0], seats[0], seats[1], seats[0], seats[1]):
            crew.start(seat, None)
            ran_in.append(result_of(crew))
    assert ran_in[0] == ran_in[1] == ran_in[3] != ran_in[2] == ran_in[4]


def test_workers_that_all_die_on_their_first_task_end_the_job():
    class Deadly:
        born = 0

        def processes(self):
            return {str(self.born): 1}

        def submit(self, order, process):
            self.born += 1
            return Future()

    crew = Crew(Deadly())
    for _ in range(3):
        crew.start(seat := crew.seats()[0], None)
        assert crew.finished(0) == [(seat, None)]
    crew.start(crew.seats()[0], None)
    with pytest.raises(MarlinError, match="4 workers in a row died"):
        crew.finished(0)
