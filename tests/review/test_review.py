"""Verdicts and reasons, each checked on the oracle's board."""

import json
import pickle
import re
import threading
from random import Random
from typing import get_args

import oracle
import pytest
from review.claims import FACTS, PHRASES, Case
from review.games import OracleSolver, careless_game
from strategies import (
    can_force,
)

from marlin import Bounds, InputError, Position, Rules, Solver
from marlin.book import shipped_book
from marlin.review import review_game
from marlin.review.mistakes import Mistake
from marlin.review.report import MISTAKES, Kind, Motif
from marlin.review.searches import Searches

RARE = [("355533312211", 5, 4), ("1355553221212", 5, 4), ("113215124224", 5, 4), ("5324431545542", 5, 4)]
"""Games whose last move has a motif that random games seldom show."""


@pytest.fixture(scope="module")
def solver():
    return Solver(threads=1, table_mb=4, book=False)


@pytest.fixture(scope="module")
def reviews(solver):
    rng = Random(6)
    plans = [(Rules(5, 4), 9)] * 120 + [(Rules(), 31)] * 30 + [(Rules(10, 4), 32)] * 5
    games = [(careless_game(rng, *plan), plan[1]) for plan in plans]
    games += [(Position(*game), len(game[0]) - 1) for game in RARE]
    return [review_game(game, solver, start=start) for game, start in games]


@pytest.fixture(scope="module")
def cases(reviews):
    return [Case(move) for review in reviews for move in review.moves]


def test_scores_and_verdicts(cases):
    for case in cases:
        move, legal = case.move, [column for column, score in enumerate(case.scores) if score is not None]
        assert (move.scores, move.score, move.best_score) == (case.scores, case.score, case.best)
        assert move.best_moves == tuple(column for column in legal if case.scores[column] == case.best)
        assert set(move.better_moves) == {column for column in legal if case.scores[column] > case.score}
        written = move.to_dict()
        assert [column - 1 for column in written["better_moves"]] == list(move.better_moves)
        assert [column - 1 for column in written["best_moves"]] == list(move.best_moves)
        safe = [c for c in legal if not case.winning_cells(oracle.drop(case.board, c, case.me), case.enemy)]
        if case.score == case.best:
            forced = [move.column] in (legal, safe) and not case.winning_cells(case.board, case.me)
            assert move.verdict == ("forced" if forced else "best")
        elif case.best > 0:
            assert move.verdict == ("slower win" if case.score > 0 else "threw away the win")
        else:
            assert move.verdict == ("lost the draw" if case.best == 0 else "faster loss")
    assert {case.move.verdict for case in cases} == {"best", "forced", *MISTAKES}


@pytest.mark.parametrize("phrase", PHRASES)
def test_a_best_move_is_given_its_true_outcome(cases, phrase):
    examples = [case for case in cases if phrase in case.move.reason]
    assert examples
    for case in examples:
        others = [s for column, s in enumerate(case.scores) if s is not None and column != case.move.column]
        assert PHRASES[phrase](case.score, max(others)), case.move


@pytest.mark.parametrize("motif", sorted({*get_args(Motif)} - {*get_args(Kind)} | {"double threat"}))
def test_each_kind_of_reason(cases, motif):
    examples = [case for case in cases if case.move.why.motif == motif]
    assert examples
    for case in examples:
        assert FACTS[motif](case), case.move
        assert all(cell in case.move.reason for cell in case.move.why.cells)
        assert f"column {oracle.NAMES[case.rules.width > 9][case.move.column]}" in case.move.reason.lower()


@pytest.mark.parametrize("games", [6, pytest.param(50, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("rules", "start", "word"),
    [
        (Rules(4, 4, 3), 4, "three"),
        (Rules(4, 5, 3, True), 4, "three"),
        (Rules(4, 5, 4, True), 9, "four"),
        (Rules(5, 4, 4, True), 9, "four"),
        (Rules(7, 6, 5), 31, "five"),
        (Rules(6, 5, 5, True), 20, "five"),
        (Rules(8, 6, 6), 38, "six"),
        (Rules(7, 7, 6, True), 39, "six"),
    ],
    ids=str,
)
def test_reasons_hold_under_other_rules(rules, start, word, games):
    rng, motifs = Random(7), set()
    for _ in range(games):
        for move in review_game(careless_game(rng, rules, start), OracleSolver(), start=start).moves:
            assert set(re.findall(r"\b(?:three|four|five|six)\b", move.reason)) <= {word}
            assert move.why.motif or move.verdict not in MISTAKES
            assert not move.why.motif or FACTS[move.why.motif](Case(move)), move
            motifs.add(move.why.motif)
    assert len(motifs) > 3


def test_each_half_of_a_win_turned_into_a_loss_holds(cases):
    motifs = set()
    for case in cases:
        move, missed, allowed = case.move, case.move.why.missed, case.move.why.allowed
        assert bool(missed) == bool(allowed) == (case.best > 0 > case.score)
        if missed:
            assert missed.motif == "spoiled threat" or case.scores[missed.line[0]] > 0
            assert allowed.line[0] == move.column
            for half in (missed, allowed):
                assert FACTS[half.motif](Case(move._replace(why=half))), (move, half)
                assert (half.leads_to or half).cells and (half.leads_to or half).text in move.reason
                motifs.add(half.motif)
            assert (
                move.to_dict()["missed"] == missed.to_dict() != move.to_dict()["allowed"] == allowed.to_dict()
            )
    assert {"missed win", "missed block", "missed odd threat", "allowed forcing sequence"} <= motifs


def test_a_win_by_threats_is_named_only_if_it_accounts_for_the_difference(cases):
    """A win that is no sooner than what its player would have had anyway explains nothing."""
    checked = set()
    for case in cases:
        verb, _, kind = str(case.move.why.motif).partition(" ")
        if verb in ("missed", "allowed") and kind in ("double threat", "forcing sequence", "attack"):
            end = case.move.position.ply + len(case.line)
            score = (case.rules.width * case.height + 2 - end) // 2
            assert score > (case.score if verb == "missed" else -case.best), case.move
            checked.add((verb, case.move.verdict))
    assert {("missed", "slower win"), ("allowed", "faster loss")} <= checked


@pytest.mark.parametrize("game", ["122554355371567114457", "162222717217163432636541"])
def test_a_forcing_sequence_that_is_no_sooner_explains_nothing(solver, game):
    """X has one before its slower win, and after O's faster loss. There is no time to find an attack."""
    after = Position(game)
    before, column = after.undo(), int(game[-1]) - 1
    attacker = before if before.player == 1 else after
    assert can_force(oracle.columns_of(attacker.moves, 7), Rules(), 1)
    reason = Mistake(before, column, solver.move_bounds(before), Searches(solver, 0)).reason()
    assert reason.motif is None


def test_what_a_move_allows_gives_no_better_move_away(cases, solver):
    for case in cases:
        if (move := case.move).better_moves:
            allowed = Mistake(move.position, move.column, move.bounds, Searches(solver)).allowed()
            named = set(re.findall(r"[Cc]olumn (\w)\b", allowed.text))
            assert named == {move.position.play(move.column).moves[-1]} and allowed.line[0] == move.column
            assert FACTS[allowed.motif](Case(move._replace(why=allowed))), (move, allowed)


def test_every_mistake_has_a_motif(cases):
    assert all(case.move.why.motif in FACTS for case in cases if case.move.verdict in MISTAKES)


def test_summaries(reviews):
    for review in reviews:
        cases, data = list(map(Case, review.moves)), json.loads(json.dumps(review.to_dict()))
        changes = [
            case.move.number for case in cases if case.best > 0 >= case.score or case.best >= 0 > case.score
        ]
        assert data["deciding_move"] == (changes[-1] if changes else None)
        assert data["chart"] == [case.score if case.me == 1 else -case.score for case in cases]
        for player, name in enumerate("XO", 1):
            free = [
                case.score == case.best
                for case in cases
                if case.me == player and case.move.verdict != "forced"
            ]
            assert data["accuracy"][name] == (round(100 * sum(free) / len(free), 1) if free else None)
        for case, entry in zip(cases, data["moves"], strict=True):
            assert (entry["score"], entry["best_score"]) == (case.score, case.best)
            assert entry["best_moves"] == [c for c, score in enumerate(case.scores, 1) if score == case.best]


class Vague:
    """A solver that proves the oracle's scores only to within random bounds."""

    def __init__(self):
        self.rng = Random(2)

    def move_bounds(self, position, **limits):
        slack = lambda: self.rng.choice([0, 0, 0, 1, 4])  # noqa: E731
        scores = oracle.scores(position.moves, *position.rules)
        return tuple(None if score is None else Bounds(score - slack(), score + slack()) for score in scores)


def test_a_verdict_from_bounds_is_right_or_marked(reviews):
    verdicts = set()
    for exact in reviews:
        vague = review_game(exact.game, Vague(), start=exact.moves[0].position.ply, time_limit=0)
        for move, truth in zip(vague.moves, exact.moves, strict=True):
            assert move.verdict in (truth.verdict, "not proven") and move.reason
            assert move.score in (truth.score, None) and move.best_score in (truth.best_score, None)
            assert set(move.best_moves) <= set(truth.best_moves)
            assert (
                move.why.motif
                or not move.better_moves
                or move.why.line[0] in (*move.better_moves, move.column)
            )
            verdicts.add(move.verdict)
    assert verdicts == {"best", "forced", "not proven", *MISTAKES}


def test_a_mistake_is_named_even_where_its_cost_is_not_proven(solver):
    review = review_game(Position("45454318", 8, 7), solver, time_limit=0)
    assert [(move.why.motif, move.why.cells) for move in review.moves[5:]] == [
        ("missed block", ("d4",)),
        ("missed win", ("d4",)),
        ("missed block", ("d4",)),
    ]
    assert (review.moves[6].verdict, review.accuracy(1), review.accuracy(2)) == ("not proven", 0, 0)


def test_a_stopped_review_returns_what_is_proven(solver):
    stop = threading.Event()
    stop.set()
    review = review_game(Position("4433221", 9, 7), solver, stop=stop)
    assert not review.proven and review.moves[0].verdict == "not proven"
    assert (review.moves[0].score, review.moves[-1].verdict) == (None, "best")


def test_no_moves_and_bad_arguments(solver):
    assert review_game(Position(), solver).to_dict()["moves"] == []
    with pytest.raises(InputError, match="Expected a Position"):
        review_game("4433", solver)
    with pytest.raises(InputError, match="time limit"):
        review_game(Position(), solver, time_limit=float("nan"))


@pytest.mark.skipif(shipped_book() is None, reason="no opening book is shipped")
def test_a_real_game():
    review = review_game(Position("44446753346633626346175773771111122"))
    changes = [
        move.number for move in review.moves if move.verdict in ("threw away the win", "lost the draw")
    ]
    assert (changes, review.deciding_move) == ([5, 10], 10)


@pytest.mark.parametrize(
    ("game", "motif", "words"),
    [
        ("43443553556664", "missed pairing", "O plays f4. X makes no four if O follows up"),
        (
            "54433656166655432234",
            "missed forcing sequence",
            "O wins in 3 of its own moves (move 24 of the game)",
        ),
        ("41355645", "allowed forcing sequence", "X plays c2 (O must block f2), then b1 (O must block b2)"),
    ],
)
def test_the_simplest_reason_is_given(game, motif, words):
    (move,) = review_game(Position(game), Solver(threads=1), start=len(game) - 1).moves
    assert move.why.motif == motif and words in move.reason
    assert pickle.loads(pickle.dumps(move)).to_dict() == move.to_dict() and len(move.why) == 4
