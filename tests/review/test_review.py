"""Verdicts and reasons, each checked on the oracle's board."""

import json
import pickle
import re
import threading
from functools import partial, reduce
from random import Random
from typing import get_args

import oracle
import pytest
from review.games import OracleSolver, careless_game, sign
from strategies import (
    by_rule,
    can_force,
    cell_of,
    is_forced_line,
    is_threat,
    mover,
    play,
    scores_of,
    winning_cells,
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


class Case:
    """A reviewed move, with the oracle's view of it."""

    def __init__(self, move):
        position = move.position
        self.move, self.height, self.me, self.enemy = move, position.height, move.player, 3 - move.player
        self.rules = position.rules
        self.board = oracle.columns_of(position.moves, position.width)
        self.after = oracle.drop(self.board, move.column, self.me)
        self.scores = scores_of(self.board, self.rules)
        self.score, self.best = self.scores[move.column], max(s for s in self.scores if s is not None)
        self.cells = list(map(cell_of, move.why.cells))
        self.line = move.why.line

    def winning_cells(self, board, player):
        return winning_cells(board, self.rules, player)

    def is_threat(self, board, cell, player):
        return is_threat(board, self.rules, cell, player)

    def is_double_threat(self, board, player):
        """The named cells are threats, and whatever the reply, one of them wins."""
        replies = [column for column, stack in enumerate(board) if len(stack) < self.height]
        return (
            len(self.cells) > 1
            and all(self.is_threat(board, cell, player) for cell in self.cells)
            and not self.winning_cells(board, 3 - player)
            and all(
                set(self.winning_cells(oracle.drop(board, reply, 3 - player), player)) & set(self.cells)
                for reply in replies
            )
        )

    def last_cell_of_line(self):
        """Follow the line, checking that it is perfect after its first move and runs to the end."""
        board, player = self.board, self.me
        for step, column in enumerate(self.line):
            scores = scores_of(board, self.rules)
            if step or column != self.move.column:
                assert scores[column] == max(score for score in scores if score is not None)
            cell, won = (column, len(board[column])), oracle.wins(board, column, player, *self.rules[2:])
            board, player = oracle.drop(board, column, player), 3 - player
        assert won or all(len(stack) == self.height for stack in board)
        return cell, 3 - player if won else None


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


def start_of(case):
    """The board where a plan starts, and its line from there."""
    if case.move.why.motif.startswith("allowed"):
        assert case.line[0] == case.move.column
        return case.after, case.line[1:]
    assert case.scores[case.line[0]] > case.score
    return case.board, case.line


def forcing_holds(case):
    board, line = start_of(case)
    end = play(board, *line[:-1])
    won = (line[-1], len(end[line[-1]]))
    return (
        len(line) > 3
        and is_forced_line(board, case.rules, line)
        and won in case.cells
        and oracle.wins(end, line[-1], mover(board), *case.rules[2:])
    )


def attack_holds(case):
    """After the first move that needs no block, the opponent is lost within the length of the line."""
    board, line = start_of(case)
    me, last = mover(board), sum(map(len, board)) + len(line)
    quiet = next(
        after
        for after in (play(board, *line[:length]) for length in range(1, len(line), 2))
        if not case.winning_cells(after, me)
    )
    return (
        can_force(quiet, case.rules, me) == ("threatens a forcing sequence" in own_text(case.move))
        and -oracle.board_score(quiet, *case.rules[1:]) >= (len(board) * case.height + 2 - last) // 2
    )


def own_text(move):
    """The reason without the other half of a win turned into a loss."""
    others = [half.text for half in (move.why.missed, move.why.allowed) if half and half[1:] != move.why[1:]]
    return reduce(lambda text, other: text.replace(other, ""), others, move.reason)


def rule_holds(case, row=None):
    """The pairs do what the text says at the end of the line, and its first move does as well."""
    (board, line), move = start_of(case), case.move
    end, pairs = play(board, *line), [tuple(map(cell_of, pair)) for pair in move.pairs]
    if row is not None:
        assert any(cell[1] % 2 == row and case.is_threat(end, cell, mover(board)) for cell in case.cells)
    assert all(cell in move.reason for cell in (*move.held, *map("-".join, move.pairs)))
    if row is not None:
        threats = map(
            cell_of, re.findall(r"threat on (\w+)", own_text(move).partition(" is a losing move")[0])
        )
        gates = re.search(r", so ([\w ]+) is a losing move", own_text(move))[1].split(" or ")
        assert {(column, row + 1) for column, row in map(cell_of, gates)} <= set(threats)
    promised = int("zugzwang" in own_text(move))
    return (
        by_rule(end, case.rules, pairs, list(map(cell_of, move.held)), spare=any) >= promised
        and scores_of(board, case.rules)[line[0]] >= promised
    )


def above(case):
    return case.move.column, landing(case)[1] + 1


def wasted_holds(case):
    taking = scores_of(case.after, case.rules)[case.move.column]
    return (
        case.cells == [above(case)]
        and case.move.why.cells[0] in case.move.held
        and rule_holds(case)
        and sign(taking) == -sign(case.score)
    )


def undercut_holds(case):
    lower, upper = case.cells
    replies = scores_of(case.after, case.rules)
    punishing = [
        c for c, score in enumerate(replies) if score is not None and sign(score) == -sign(case.score)
    ]
    return (
        upper == (lower[0], lower[1] + 1)
        and case.is_threat(case.after, upper, case.me)
        and not case.is_threat(case.after, lower, case.enemy)
        and all(case.is_threat(play(case.after, reply), lower, case.enemy) for reply in punishing)
    )


def only_move_holds(case):
    outcomes = [(score > 0) - (score < 0) for score in case.scores if score is not None]
    return case.score == case.best and outcomes.count(max(outcomes)) == 1


def landing(case):
    return case.move.column, len(case.board[case.move.column])


FACTS = {
    "win": lambda case: (
        case.cells == [landing(case)] and landing(case) in case.winning_cells(case.board, case.me)
    ),
    "block": lambda case: case.cells == [landing(case)] == case.winning_cells(case.board, case.enemy),
    "double threat": lambda case: case.is_double_threat(case.after, case.me),
    "only move": only_move_holds,
    "missed win": lambda case: (
        case.cells == case.winning_cells(case.board, case.me) and landing(case) not in case.cells
    ),
    "missed block": lambda case: (
        case.cells[0] in case.winning_cells(case.board, case.enemy)
        and case.cells[0] in case.winning_cells(case.after, case.enemy)
    ),
    "under a threat": lambda case: (
        case.cells == [(landing(case)[0], landing(case)[1] + 1)] == case.winning_cells(case.after, case.enemy)
    ),
    "allowed double threat": lambda case: (
        case.line[0] == case.move.column
        and case.is_double_threat(oracle.drop(case.after, case.line[1], case.enemy), case.enemy)
    ),
    "missed double threat": lambda case: (
        case.scores[case.line[0]] == case.best > case.score
        and case.is_double_threat(oracle.drop(case.board, case.line[0], case.me), case.me)
    ),
    **{
        f"{verb} {kind}": holds
        for verb in ("missed", "allowed")
        for kind, holds in {
            "forcing sequence": forcing_holds,
            "attack": attack_holds,
            "odd threat": partial(rule_holds, row=0),
            "even threat": partial(rule_holds, row=1),
            "follow-up": lambda case: case.move.held and rule_holds(case),
            "pairing": rule_holds,
        }.items()
    },
    "spoiled threat": lambda case: (
        case.cells == [above(case)]
        and case.is_threat(case.board, above(case), case.me)
        and sign(case.score) < sign(case.best)
    ),
    "undercut threat": undercut_holds,
    "wasted waiting move": wasted_holds,
    "line": lambda case: not case.cells and case.last_cell_of_line(),
}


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
