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


def test_another_winning_move_is_neither_right_nor_wrong(searches):
    attempt = Attempt(puzzle_at(Position("41"), searches, answer=4), searches)
    assert "not in your repertoire" in attempt.play(3) and attempt.state == "open"
    assert (attempt.play(4), attempt.state) == ("Solved.", "solved")
