"""Whole long solves. Tiny budgets split even the smallest position many times."""

import random

import oracle
import pytest
from long_solves import opened, solve

from marlin import Position, SearchStopped
from marlin.frontier.solving import checkpoint
from marlin.frontier.solving.job import process_searcher
from marlin.frontier.solving.run import LongSolve
from marlin.frontier.solving.scheduler import Budgets
from marlin.game.score import sign
from marlin.solver.settings import Settings

# The rules, and the ply of the positions.
GAMES = [((5, 4, 4, False), 8), ((5, 4, 3, False), 3), ((5, 4, 4, True), 8), ((9, 7, 4, False), 51)]


def interrupt_after(monkeypatch, count):
    """Have Ctrl-C come at every so many results."""
    collect, seen = LongSolve._collect, []

    def collect_or_interrupt(self, *arguments):
        busy, settles = len(self._crew.busy), collect(self, *arguments)
        if len(self._crew.busy) < busy:
            seen.append(None)
            if len(seen) % count == 0:
                raise KeyboardInterrupt
        return settles

    monkeypatch.setattr(LongSolve, "_collect", collect_or_interrupt)


@pytest.mark.parametrize(("rules", "ply"), GAMES, ids=str)
def test_scores_are_the_oracle_s(rules, ply, tmp_path):
    rng = random.Random(14)
    for number in range(6):
        moves = oracle.random_game(rng, ply + number % 2, *rules, quiet=(ply - 10) * (ply > 10))
        position, scores = Position(moves, *rules), oracle.scores(moves, *rules)
        folder, threads = tmp_path / str(number), (1, 2, 5)[number % 3]
        score = max(each for each in scores if each is not None)
        if number % 2:  # Each request carries on from the last.
            assert solve(position, folder, threads, weak=True).scores == (sign(score),)
        assert solve(position, folder, threads).scores == (score,)
        signs = tuple(each and sign(each) for each in scores)
        assert solve(position, folder, threads, every_column=True, weak=True).scores == signs
        assert solve(position, folder, threads, every_column=True).scores == scores


@pytest.mark.parametrize("moves", ["121212", "44335", "21113141657234567765432765432234567765432"])
def test_what_the_rules_decide_needs_no_task(moves, tmp_path):
    answer = solve(Position(moves), tmp_path)
    assert answer == ((oracle.quick_score(moves, 7, 6, 4, False, 2),), 0)


def test_the_book_answers_unless_it_is_turned_off(tmp_path):
    answer = solve(Position(), tmp_path, settings=Settings(), every_column=True)
    assert answer == ((-2, -1, 0, 1, 0, -1, -2), 0)
    with pytest.raises(SearchStopped):
        solve(Position(), tmp_path, time_limit=0)


@pytest.mark.parametrize("spare_bytes", [2000, 10**9], ids=["compacted", "appended"])
def test_a_solve_that_is_interrupted_again_and_again_ends_right(tmp_path, monkeypatch, spare_bytes):
    monkeypatch.setattr(checkpoint, "_SPARE_BYTES", spare_bytes)
    interrupt_after(monkeypatch, 15)
    moves, messages = "331524", []
    for _ in range(200):
        try:
            answer = solve(Position(moves, 5, 4), tmp_path, 3, every_column=True)
            break
        except KeyboardInterrupt as interrupt:
            messages.append(str(interrupt))
    assert answer.scores == oracle.scores(moves, 5, 4)
    assert len(messages) > 3
    assert set(messages) == {"the finished tasks are kept; the same command resumes"}


def test_little_is_lost_with_the_table(tmp_path, monkeypatch):
    """The empty standard board, which X wins with the last disc (Allis, Allen; Tromp)."""
    options = {"settings": Settings(1, 16, book=False), "budgets": Budgets(200_000, 200_000), "weak": True}
    whole = solve(Position(), tmp_path / "whole", **options)
    interrupt_after(monkeypatch, 30)
    for runs in range(1, 20):  # noqa: B007
        process_searcher.cache_clear()
        try:
            resumed = solve(Position(), tmp_path / "resumed", **options)
            break
        except KeyboardInterrupt:
            pass
    assert whole.scores == resumed.scores == (1,)
    assert runs > 2
    assert resumed.nodes < 1.5 * whole.nodes


def test_a_table_need_not_fit_on_the_machine_that_only_schedules(tmp_path):
    assert solve(Position(), tmp_path, settings=Settings(table_mb=10**8), scheduler="unused").scores == (1,)


def test_a_finished_checkpoint_answers_without_a_search(tmp_path):
    first = solve(Position("3315", 5, 4), tmp_path)
    again = solve(Position("3315", 5, 4), tmp_path)
    assert (again.scores, again.nodes) == (first.scores, first.nodes)
    assert process_searcher.cache_info().currsize == 0


def test_a_time_limit_keeps_the_tasks_that_it_cuts_short(tmp_path):
    with pytest.raises(SearchStopped) as stopped:
        solve(Position("", 9, 7), tmp_path, budgets=Budgets(10**8, 10**8), time_limit=0.3)
    kept = checkpoint.read_checkpoint(tmp_path)
    assert kept.nodes > 0
    assert kept.root.bounds == (stopped.value.lower, stopped.value.upper)


def test_a_cluster_that_loses_a_worker_gives_the_score(cluster, tmp_path, monkeypatch):
    take = checkpoint.Checkpoint.take

    def take_and_kill(self, *arguments):
        if len(self.tree) > 25 and not cluster.killed:
            cluster.kill_a_worker()
        return take(self, *arguments)

    monkeypatch.setattr(checkpoint.Checkpoint, "take", take_and_kill)
    position, budgets = Position("331524", 5, 4), Budgets(1, 20)
    answer = solve(position, tmp_path, scheduler=cluster.address, budgets=budgets, every_column=True)
    assert answer.scores == oracle.scores("331524", 5, 4)
    assert cluster.killed


def follows(rng, position, plies):
    """An unfinished position so many moves on, or fewer."""
    for _ in range(plies):
        children = [child for child in map(position.play, position.legal_moves) if not child.is_over]
        position = rng.choice(children or [position])
    return position


@pytest.mark.parametrize(("rules", "ply"), GAMES, ids=str)
def test_one_folder_serves_all_that_follows_with_perfect_lines(rules, ply, tmp_path):
    rng = random.Random(28)
    root = Position(oracle.random_game(rng, ply, *rules, quiet=(ply - 10) * (ply > 10)), *rules)
    for plies in (0, 1, 2, 3, 1, 0):
        position = follows(rng, root.mirror() if plies == 2 else root, plies)
        with opened(position, tmp_path, 1 + plies) as kept:
            line = kept.best_line(position)
        for column in line:
            scores = oracle.scores(position.moves, *rules)
            assert scores[column] == max(score for score in scores if score is not None)
            position = position.play(column)
        assert position.is_over


def test_an_answer_outlasts_later_questions(tmp_path):
    root, later = Position("331524", 5, 4), Position("33152412", 5, 4)
    solve(root, tmp_path, weak=True)
    solve(later, tmp_path, every_column=True)
    nodes = solve(root, tmp_path, every_column=True).nodes
    assert solve(later, tmp_path, every_column=True) == (oracle.scores(later.moves, 5, 4), nodes)


def test_a_batch_answers_easy_positions_without_a_task_for_each(tmp_path):
    rng, root = random.Random(3), Position("331524", 5, 4)
    with opened(root, tmp_path, budgets=Budgets()) as kept:
        kept.scores([follows(rng, root, 3) for _ in range(40)], 1)
        assert kept.checkpoint.nodes > 0 and len(kept.checkpoint.tree) <= 7


def test_a_kill_keeps_the_run_that_was_under_way(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint.Checkpoint, "compact", lambda self: None)
    totals = [solve(Position(moves, 5, 4), tmp_path).nodes for moves in ("331524", "3315245")]
    assert [run.nodes for run in checkpoint.read_checkpoint(tmp_path).runs] == [
        totals[0],
        totals[1] - totals[0],
    ]


@pytest.mark.parametrize("ceiling", [0, 1])
@pytest.mark.parametrize("budget", [1, 300])
def test_many_scores_are_the_oracle_s_up_to_the_ceiling(tmp_path, ceiling, budget):
    rng, root = random.Random(3), Position("331524", 5, 4)
    positions = [follows(rng, root, rng.randint(1, 9)) for _ in range(40)]
    with opened(root, tmp_path, 3, Budgets(budget, budget)) as kept:
        found = kept.scores(positions, ceiling)
    assert found == [min(oracle.score(position.moves, 5, 4), ceiling) for position in positions]
