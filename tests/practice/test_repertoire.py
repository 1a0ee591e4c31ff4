import pytest

from marlin import Position, Solver
from marlin.game.geometry import geometry_of
from marlin.practice.attempt import Attempt
from marlin.practice.puzzle import puzzle_at
from marlin.practice.repertoire import habit, repertoire


def decisions_met(choose, moves):
    """Follow a way of choosing against every defence: each move must win. The departures from habit."""
    solver, reached, departures = Solver(threads=1), {Position()}, set()
    for _ in range(moves):
        after = {position: position.play(choose(position)) for position in reached}
        assert all(each.winner or solver.solve(each) < 0 for each in after.values())
        departures |= {frozenset([each, each.mirror()]) for each in reached if choose(each) != habit(each)}
        reached = {each.play(reply) for each in after.values() for reply in each.legal_moves}
    return len(departures)


def test_it_wins_against_every_defence_with_fewer_decisions_than_the_fastest_wins(searches):
    decisions = repertoire(geometry_of(), 4, searches)
    mirrored = {position.mirror(): 6 - column for position, column in decisions.items()} | decisions
    solver = Solver(threads=1)
    assert decisions_met(lambda position: mirrored.get(position, habit(position)), 4) == len(decisions)
    assert 2 * len(decisions) < decisions_met(lambda position: solver.analyze(position).best_moves[0], 4)


def test_the_habit():
    assert [habit(Position(moves)) for moves in ("", "121212", "12121", "444444")] == [3, 0, 0, None]


@pytest.mark.parametrize(
    ("guesses", "state", "helped"),
    [((), "solved", False), ((3,), "solved", True), ((3, 3), "solved", True), ((3, 5), "failed", True)],
)
def test_one_sound_guess_counts_as_a_hint_and_two_as_a_failure(searches, guesses, state, helped):
    attempt = Attempt(puzzle_at(Position("41"), searches, answer=4), searches)
    for guess in guesses:
        assert "not in your repertoire" in attempt.play(guess) and attempt.state == "open"
    attempt.play(4)
    assert (attempt.state, attempt.helped) == (state, helped)


def test_a_correction_names_no_column_that_the_drill_would_refuse(searches):
    for position, answer in repertoire(geometry_of(), 3, searches).items():
        puzzle = puzzle_at(position, searches, answer)
        for column in set(position.legal_moves) - set(puzzle.keeping):
            words = f"{Attempt(puzzle, searches).play(column)} {puzzle.explanation}".lower()
            named = {other for other in puzzle.keeping if f"column {other + 1}" in words}
            assert named <= {answer} and puzzle.solution[0] in puzzle.answers


@pytest.mark.parametrize("column", [2, 4])
def test_on_a_symmetric_board_the_mirror_move_is_right_and_is_the_one_explained(searches, column):
    attempt = Attempt(puzzle_at(Position("444444"), searches, answer=2), searches)
    assert (attempt.play(column), attempt.helped, attempt.puzzle.solution) == ("Solved.", False, (column,))
