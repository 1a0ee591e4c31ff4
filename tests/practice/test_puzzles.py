"""Puzzles and attempts at them, judged by the oracle."""

from itertools import islice
from typing import get_args

import oracle
import pytest

from marlin import InputError, Position, SearchStopped, Solver
from marlin.game.geometry import geometry_of
from marlin.practice import finding
from marlin.practice.attempt import Attempt
from marlin.practice.finding import from_mistakes, generated
from marlin.practice.puzzle import puzzle_at
from marlin.review import review_game
from marlin.review.report import Kind
from marlin.review.searches import Searches

SMALL = geometry_of(5, 4)


def meeting_goal(puzzle):
    position, word = puzzle.position, puzzle.goal.rstrip(".").split()[-1]
    soonest = (position.width * position.height + 1 - position.ply) // 2
    least = soonest - int(word) + 1 if word.isdigit() else ("draw", "win").index(word)
    scores = oracle.scores(position.moves, *position.rules)
    return [column for column, score in enumerate(scores) if score is not None and score >= least]


@pytest.fixture(scope="module")
def puzzles(searches):
    each = [islice(generated(SMALL, searches, 1, motif, "easy"), 3) for motif in get_args(Kind)]
    return [puzzle for some in each for puzzle in some if puzzle.position.ply > 8]


def test_exactly_one_move_meets_the_goal(puzzles):
    assert {puzzle.motif for puzzle in puzzles} == set(get_args(Kind))
    for puzzle in puzzles:
        assert meeting_goal(puzzle) == [puzzle.solution[0]] and puzzle.difficulty == "easy"


@pytest.mark.parametrize("rules", [(5, 4, 3, False), (5, 4, 4, True)], ids=str)
def test_puzzles_under_other_rules(searches, rules):
    late = (puzzle for puzzle in generated(geometry_of(*rules), searches, 1) if puzzle.position.ply > 6)
    for puzzle in islice(late, 4):
        assert meeting_goal(puzzle) == [puzzle.solution[0]] and puzzle.position.rules == rules
        assert [puzzle.to_dict()[field] for field in ("size", "connect", "cylinder")] == ["5x4", *rules[2:]]


def test_the_solution_solves_and_every_other_move_fails(puzzles, searches):
    for puzzle in puzzles:
        attempt = Attempt(puzzle, searches)
        while attempt.state == "open":
            scores = oracle.scores(attempt.position.moves, 5, 4)
            attempt.play(max(attempt.position.legal_moves, key=scores.__getitem__))
        assert attempt.state == "solved"
        assert (
            attempt.position.ply - puzzle.position.ply == len(puzzle.solution) == 2 * (puzzle.moves or 1) - 1
        )
        assert not puzzle.moves or attempt.position.winner == puzzle.position.player
        for column in set(puzzle.position.legal_moves) - {puzzle.solution[0]}:
            attempt = Attempt(puzzle, searches)
            comment = attempt.play(column)
            assert f"With column {column + 1}, " in comment and attempt.state == "failed"
            assert puzzle.explanation not in comment and attempt.miss.answers == puzzle.solution[:1]
    with pytest.raises(InputError, match="over: it was failed"):
        attempt.play(0)


def test_hints_grow_to_the_answer_which_fails_the_puzzle(puzzles, searches):
    for puzzle in puzzles:
        attempt, name = Attempt(puzzle, searches), str(puzzle.solution[0] + 1)
        nudge, pointer = attempt.hint(), attempt.hint()
        assert puzzle.motif in nudge and not any(map(str.isdigit, nudge))
        assert name in pointer.partition("Try column")[2] and (attempt.state, attempt.helped) == (
            "open",
            True,
        )
        assert (attempt.hint(), attempt.state) == (f"Play column {name}.", "failed")


def test_a_later_move_has_its_own_hints_and_must_keep_the_pace(searches):
    puzzle = puzzle_at(Position("5443365616665543223"), searches)
    attempt = Attempt(puzzle, searches)
    attempt.hint()
    assert (puzzle.goal, attempt.play(4)) == ("O to play and win in 3.", "Right. Marlin answers in column 4.")
    assert "double threat" in attempt.hint() and "c5 and c6" in attempt.hint()
    assert attempt.play(6).startswith("No.") and attempt.state == "failed"


def test_a_seed_repeats_the_puzzles_and_none_comes_twice(searches):
    def some(seed, solver):
        return [puzzle.to_dict() for puzzle in islice(generated(geometry_of(), solver, seed), 12)]

    first = some(3, searches)
    assert first == some(3, Searches(Solver(threads=2, table_mb=1, book=False))) != some(4, searches)
    assert len({Position(puzzle["moves"]) for puzzle in first}) == 12


def test_puzzles_from_a_game_are_its_mistakes(searches):
    moves = review_game(Position("355533312211", 5, 4), start=9).moves
    found = list(from_mistakes(moves * 2, searches))
    assert found and len({puzzle.position for puzzle in found}) == len(found)
    for puzzle in found:
        assert meeting_goal(puzzle) == [puzzle.solution[0]] != [moves[puzzle.position.ply - 9].column]


def test_what_cannot_be_had_is_refused(searches, monkeypatch):
    with pytest.raises(InputError, match="all easy"):
        next(generated(SMALL, searches, 1, "double threat", "hard"))
    monkeypatch.setattr(finding, "MOST_GAMES", 20)
    with pytest.raises(InputError, match="No puzzle of this kind turned up in 20 games on 5x4"):
        next(generated(SMALL, searches, 1, "pairing", "hard"))
    with pytest.raises(SearchStopped):
        puzzle_at(Position("44"), Searches(Solver(book=False), time_limit=0))
