"""Which task each worker should run next, and which running tasks no longer matter.

This is pure logic, with no clock, thread or file, so a simulation can drive it as a cluster does.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from marlin.frontier.solving.estimate import Left, Survey, nodes_left, survey_budget
from marlin.frontier.solving.job import Result
from marlin.frontier.solving.tree import Node, Tree
from marlin.game.score import Bounds
from marlin.runner.crews import Seat
from marlin.solver.narrowing import settled
from marlin.solver.tasks import Batch, Outline, Task

_LOYALTY = 0.5
"""How much less likely to be needed a task may be, as a logarithm, if it is where the worker last was."""
_RAMP = 4
"""A task may take the work so far, divided by this many times the seats."""
_HUNGER = 4
"""While seats are idle, tasks shrink by this power of the share that is busy, and so split sooner."""


class Budgets(NamedTuple):
    """The nodes that a task may take. Tasks start small, so that every worker soon has one."""

    least: int = 1 << 20
    most: int = 1 << 24

    def most_for(self, seats: int) -> int:
        """The largest budget. Many seats get longer tasks, so that one scheduler can keep up with them."""
        return self.most * min(max(seats // 8, 1), 8)


class _Running(NamedTuple):
    node: Node
    window: Bounds


class Scheduler:
    """Hands out the tasks that close one node's bounds within a window. A seat runs one task at a time."""

    def __init__(self, tree: Tree, goal: Node, window: Bounds, budgets: Budgets) -> None:
        self._tree, self._goal, self._window, self._budgets = tree, goal, window, budgets
        self._running: dict[Seat, _Running] = {}
        self._trails: dict[Seat, set[Node]] = {}
        self._surveyed, self._whole = 0, 0.0

    @property
    def left(self) -> Left | None:
        """The nodes to go, once a survey has come back."""
        return nodes_left(self._whole, self._goal.spent) if self._whole else None

    @property
    def done(self) -> bool:
        """Whether the goal is reached."""
        return settled(self._goal.bounds, self._window)

    @property
    def probe(self) -> int | None:
        """The question about the goal that has been split, if its answer is still wanted."""
        probe, window = self._goal.probe, self._window
        wanted = probe is not None and self._goal.is_open(probe) and window.lower <= probe < window.upper
        return probe if wanted else None

    def assign(self, seat: Seat, seats: int) -> Task | Survey | None:
        """The free task that is likeliest to be needed, for one of so many seats. None if all are taken."""
        node, window, probe = self._goal, self._window, self.probe
        if not self.done and (budget := survey_budget(node.spent, self._surveyed, self._budgets.most)):
            self._surveyed = budget
            return Survey(node.board, budget)
        if self.done or node.running or (probe is not None and node.need == -inf):
            return None
        last, trail = self._trails.get(seat, ()), set()
        # Until it is split, the goal is one task, and the kernel chooses the probes.
        while probe is not None and node.probe == probe:
            node = max(node.open_moves(), key=lambda move: move[2] + _LOYALTY * (move[0] in last))[0]
            probe = -probe - 1
            window = Bounds(probe, probe + 1)
            trail.add(node)
        self._trails[seat], self._running[seat] = trail, _Running(node, window)
        node.running, self._tree.crowding = True, 1 / seats
        self._tree.refresh([node])
        budget = min(self._goal.spent // (_RAMP * seats), self._budgets.most_for(seats))
        budget = int(budget * (len(self._running) / seats) ** _HUNGER)
        return Task(node.board, node.bounds, window, max(budget, self._budgets.least))

    def release(self, seat: Seat, result: Result | None = None) -> None:
        """Note that a seat's task has ended or is lost, if it is one of this scheduler's."""
        if result and result.whole and result.report.board == self._goal.board:
            self._whole = result.whole
        if running := self._running.pop(seat, None):
            running.node.running = False
            self._tree.refresh([running.node])

    def moot(self) -> list[Seat]:
        """The seats whose tasks can no longer affect the goal."""
        wanted = {} if self.done else {self._goal: self._window}
        waiting = [] if self.probe is None else [self._goal]
        for node in waiting:
            assert node.probe is not None
            reply = -node.probe - 1
            for child, _ in node.moves:
                if child.busy and child not in wanted and child.is_open(reply):
                    wanted[child] = Bounds(reply, reply + 1)
                    if child.probe == reply:
                        waiting.append(child)
        return [seat for seat, (node, window) in self._running.items() if wanted.get(node) != window]


class Errands:
    """Hands out tasks that do not depend on each other. What a batch has not begun becomes another."""

    def __init__(self, tasks: Iterable[Outline | Batch]) -> None:
        self._waiting = deque(tasks)
        self._running: dict[Seat, Outline | Batch] = {}
        self.results: list[tuple[Outline | Batch, Result]] = []

    @property
    def done(self) -> bool:
        """Whether all have their results."""
        return not self._waiting and not self._running

    def assign(self, seat: Seat, seats: int) -> Outline | Batch | None:
        """The next task, if one is waiting."""
        return self._running.setdefault(seat, self._waiting.popleft()) if self._waiting else None

    def release(self, seat: Seat, result: Result | None = None) -> None:
        """Note that a seat's task has ended or is lost, if it is one of these."""
        if (task := self._running.pop(seat, None)) is None:
            return
        if result is None:
            return self._waiting.appendleft(task)
        self.results.append((task, result))
        if isinstance(task, Batch) and (rest := task.boards[len(result.findings) :]):
            self._waiting.appendleft(task._replace(boards=rest))

    def moot(self) -> list[Seat]:
        """None ever is."""
        return []
