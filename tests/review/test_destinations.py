"""Destinations and advice: each claim is replayed on the oracle's board."""

import json
import pickle
import re
import subprocess
import sys
from collections import Counter
from random import Random

import oracle
import pytest
from review.games import OracleSolver, sign
from strategies import by_rule, cell_of, is_threat, mover, play, playable, scores_of, winning_cells

from marlin import Bounds, GameOverError, Position, Rules, SearchStopped, Solver
from marlin.book import shipped_book
from marlin.review import destinations, explain_best, review_game
from marlin.review.destinations import CAVEAT, destination, motif_at
from marlin.review.report import changes_outcome
from marlin.review.results import clause, result_of
from marlin.review.searches import Searches

GAMES = [
    (Rules(5, 4), 9, 14, 60),
    (Rules(7, 6), 30, 35, 25),
    (Rules(4, 4, 3), 3, 8, 10),
    (Rules(5, 4, 4, True), 9, 13, 10),
    (Rules(7, 6, 5), 32, 36, 5),
]
needs_book = pytest.mark.skipif(shipped_book() is None, reason="no opening book is shipped")


@pytest.fixture(scope="module")
def positions():
    rng = Random(6)
    return [
        Position(oracle.random_game(rng, rng.randint(first, last), *rules), *rules)
        for rules, first, last, count in GAMES
        for _ in range(count)
    ]


def board_of(position):
    return oracle.columns_of(position.moves, position.width)


def best_of(scores):
    best = max(score for score in scores if score is not None)
    return [column for column, score in enumerate(scores) if score == best]


def by_chance(board, rules, pairs, held, threats, rng):
    """As `by_rule`, where there are too many defences to try all: the worst of some random ones."""
    me, partner = 3 - mover(board), {(column, row - 1): (column, row) for column, row in held}
    taboo = {*partner, *((column, row - 1) for column, row in threats)}
    partner |= {one: other for pair in pairs for one, other in (pair, pair[::-1])}

    def game(board):
        while cells := playable(board, rules):
            if winning_cells(board, rules, 3 - me):
                return -1
            last = rng.choice([c for c in cells if not winning_cells(play(board, c[0]), rules, me)] or cells)
            board = play(board, last[0])
            if winning_cells(board, rules, me):
                return 1
            if cells := playable(board, rules):
                replies = [partner[last]] if partner.get(last) in cells else sorted({*cells} - taboo)
                board = play(board, rng.choice(replies)[0])
        return 0

    return min(game(board) for _ in range(5))


def assert_claim_holds(position, goal, outcome, play_out=by_rule):
    """At the end of its line, the destination's motif gives its player this outcome."""
    rules, start, me = position.rules, board_of(position), goal.player
    end, cells = play(start, *goal.line), list(map(cell_of, goal.cells))
    assert cells and all(row >= len(start[column]) for column, row in cells)
    assert all(cell in goal.text for cell in goal.cells) and f"{'XO'[me - 1]}" in goal.text
    assert mover(end) == 3 - me and not winning_cells(end, rules, 3 - me)
    if goal.motif in ("double threat", "forcing sequence"):
        assert len(cells) > 1 and all(is_threat(end, rules, cell, me) for cell in cells)
        for column, _ in playable(end, rules):
            assert {*winning_cells(play(end, column), rules, me)} & {*cells}
        if goal.motif == "forcing sequence":
            first = cell_of(re.search(r"From (\w+) on", goal.text)[1])
            boards = [play(start, *goal.line[:length]) for length in range(1, len(goal.line) + 1)]
            run = [board for board in boards if len(board[first[0]]) > first[1]][::2]
            assert len(run) > 1 and run[-1] == end and all(winning_cells(b, rules, me) for b in run)
        return
    threats = cells if "threat" in goal.motif else []
    assert all(is_threat(end, rules, cell, me) for cell in threats)
    assert not threats or (goal.motif == "odd threat") == any(row % 2 == 0 for _, row in threats)
    for parity, cell in re.findall(r"an (odd|even) threat on (\w+)", goal.text):
        assert cell_of(cell)[1] % 2 == (parity == "even")
    if gates := re.search(r"has to play ([\w ]+), right below", goal.text):
        assert [(column, row + 1) for column, row in map(cell_of, gates[1].split(" or "))] == threats
    pairs, held = [tuple(map(cell_of, pair)) for pair in goal.pairs], list(map(cell_of, goal.held))
    assert play_out(end, rules, pairs, held, threats) >= outcome, (position, goal)


def assert_best_play(position, line, scores=None):
    for column in line:
        assert column in best_of(
            scores(position) if scores else scores_of(board_of(position), position.rules)
        )
        position = position.play(column)


def test_a_destination_holds_at_the_end_of_best_play(positions):
    kinds = Counter()
    for position in positions:
        score = oracle.score(position.moves, *position.rules)
        goal = destination(position, score, Searches(OracleSolver()))
        lost_at_once = score == -((position.width * position.height - position.ply) // 2)
        assert goal or not score or lost_at_once, position
        if goal:
            assert goal.player == (position.player if score >= 0 else 3 - position.player)
            assert_best_play(position, goal.line)
            assert_claim_holds(position, goal, abs(sign(score)))
            kinds[goal.motif] += 1
    assert {*kinds} == {
        "double threat",
        "forcing sequence",
        "odd threat",
        "even threat",
        "follow-up",
        "pairing",
    }


def test_no_other_best_line_gets_there_sooner(positions):
    for position in positions:
        score = oracle.score(position.moves, *position.rules)
        if goal := destination(position, score, Searches(OracleSolver())):
            layer, moves = {position}, 0
            while not (
                found := [m for p in layer if (moves or score > 0) and (m := motif_at(p, goal.player, score))]
            ):
                layer = {p.play(c) for p in layer for c in best_of(scores_of(board_of(p), p.rules))}
                layer, moves = {p for p in layer if not p.is_over}, moves + 1
            assert len(goal.line) - moves in {len(motif.line) for motif in found}, position


def test_a_costly_search_follows_one_line_to_a_destination(positions, monkeypatch):
    monkeypatch.setattr(destinations, "MAX_NODES", -1)
    for position in positions[:40]:
        if (score := oracle.score(position.moves, *position.rules)) > 0:
            goal = destination(position, score, Searches(OracleSolver()))
            assert_best_play(position, goal.line)
            assert_claim_holds(position, goal, 1)


@needs_book
def test_a_search_that_is_cut_short_claims_no_destination():
    class Unsure(Solver):
        def score_within(self, position, window, **limits):
            return window

    (move,) = review_game(Position("4334"), Unsure(threads=1), start=3).moves
    assert (move.why.motif, move.leads_to) == ("line", None)


def generated_game(rng, solver):
    """A game from the empty board, by players who find a best move more often than not."""
    position = Position()
    while not position.is_over and position.ply < 16:
        best = solver.analyze(position).best_moves
        position = position.play(rng.choice(best if rng.random() < 0.6 else position.legal_moves))
    return position


def assert_explains_every_turning_point(game, solver, rng):
    goals = 0
    for move in filter(changes_outcome, review_game(game, solver).moves):
        assert (move.why.motif == "line") == bool(move.leads_to), move
        assert "line of best play, not the proof" in move.reason or not move.leads_to
        for why in filter(None, (move.why.missed, move.why.allowed or move.why)):
            if goal := why.leads_to:
                allowed = goal.player != move.player
                assert (goal.line[0] == move.column) == allowed and why.line[: len(goal.line)] == goal.line
                assert goal.text in move.reason and f"After column {goal.line[0] + 1} " in goal.text
                start = move.position.play(move.column) if allowed else move.position
                assert_best_play(start, goal.line[allowed:], lambda p: solver.analyze(p).scores)
                assert_claim_holds(move.position, goal, 1, lambda *claim: by_chance(*claim, rng))
                goals += 1
        assert pickle.loads(pickle.dumps(move)).to_dict() == json.loads(json.dumps(move.to_dict()))
    return goals


@needs_book
@pytest.mark.parametrize("games", [3, pytest.param(60, marks=pytest.mark.slow)])
def test_every_turning_point_of_an_opening_is_explained(games):
    rng, solver = Random(3), Solver(threads=1)
    counts = [
        assert_explains_every_turning_point(generated_game(rng, solver), solver, rng) for _ in range(games)
    ]
    assert sum(counts) > games


@needs_book
def test_a_destination_in_words_and_in_json():
    (move,) = review_game(Position("4334"), Solver(threads=1), start=3).moves
    data = move.to_dict()
    goal = data["leads_to"]
    assert (data["motif"], data["cells"], goal["player"], goal["line"][0]) == ("line", [], "X", 4)
    assert goal["line"] == [column + 1 for column in move.leads_to.line]
    assert (
        f"Column 4 lets X win. After column 4 and {len(goal['line']) - 1} more moves of best" in move.reason
    )
    assert move.reason.endswith(f"{goal['text']} {CAVEAT}")


def test_advice_is_a_best_move_whose_reason_holds(positions):
    motifs = set()
    for position in positions:
        advice, board, rules = explain_best(position, OracleSolver()), board_of(position), position.rules
        scores, why = scores_of(board, rules), advice.why
        assert (
            advice.column in best_of(scores)
            and why.line[0] == advice.column == advice.to_dict()["column"] - 1
        )
        assert advice.reason.startswith((f"Column {advice.column + 1} ", "No move helps"))
        outcome, end = sign(scores[advice.column]), play(board, *why.line)
        if advice.leads_to:
            assert_best_play(position, why.line)
            assert_claim_holds(position, advice.leads_to, abs(outcome))
        elif why.motif in ("odd threat", "even threat", "follow-up", "pairing"):
            pairs, held = [tuple(map(cell_of, pair)) for pair in why.pairs], list(map(cell_of, why.held))
            assert by_rule(end, rules, pairs, held, spare=any) >= outcome >= 0
        elif why.motif in ("forcing sequence", "attack"):
            assert oracle.wins(play(board, *why.line[:-1]), why.line[-1], position.player, *rules[2:])
        else:
            assert why.motif in ("double threat", "block", "line"), advice
        assert why.motif != "line" or advice.leads_to or outcome <= 0
        for player, name in enumerate("XO", 1):
            empty = [(c, r) for c in range(rules.width) for r in range(rules.height)]
            assert list(map(cell_of, advice.threats[name])) == [
                c for c in empty if is_threat(board, rules, c, player)
            ]
        assert [result and result.lower for result in advice.results] == list(scores)
        motifs.add(why.motif)
    assert {"line", "forcing sequence", "odd threat", "pairing"} <= motifs


@pytest.mark.parametrize(
    ("moves", "column", "motif", "words"),
    [
        ("121212", 0, "win", "Column 1 makes four in a row on a4."),
        ("12121", 0, "block", "Column 1 blocks X's threat on a4."),
        ("44335", 1, None, "No move helps: X threatens b1 and f1."),
    ],
)
def test_advice_that_needs_no_search(moves, column, motif, words):
    advice = explain_best(Position(moves), Solver(threads=1), time_limit=0)
    assert (advice.column, advice.why.motif, advice.reason) == (column, motif, words)


def test_there_is_no_advice_without_a_proven_move():
    with pytest.raises(SearchStopped):
        explain_best(Position("", 9, 7), time_limit=0)
    with pytest.raises(GameOverError):
        explain_best(Position("1212121"))


@pytest.mark.parametrize(
    ("bounds", "outcome", "moves", "text", "words"),
    [
        ((18, 18), "win", 2, "X wins in 2 moves", "X wins in 2 of its own moves (move 7 of the game)"),
        ((-19, -19), "loss", 1, "O wins in 1 move", "O wins in 1 of its own moves (move 6 of the game)"),
        ((0, 0), "draw", None, "Draw", "it is a draw"),
        ((1, 4), "win", None, "X wins, distance not proven", "X wins"),
        ((-4, -1), "loss", None, "O wins, distance not proven", "O wins"),
        ((0, 1), None, None, "X draws or wins, not proven which", "X draws or wins"),
        ((-1, 0), None, None, "O draws or wins, not proven which", "O draws or wins"),
        ((-1, 1), None, None, "Not proven", "the outcome is not proven"),
    ],
)
def test_results_in_words(bounds, outcome, moves, text, words):
    position, bounds = Position("4433"), Bounds(*bounds)
    assert result_of(position, bounds) == (*bounds, bounds.lower == bounds.upper, outcome, moves, text)
    assert clause(position, bounds) == words


@needs_book
def test_a_review_needs_no_numpy_and_no_thread():
    """The browser runs it where there is neither."""
    Solver().load(estimates=False)
    script = (
        "import sys, threading, marlin, marlin.review as review\n"
        "threading.Thread.start = None\n"
        "assert review.review_game(marlin.Position('4334'), marlin.Solver(threads=1)).moves[3].leads_to\n"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
