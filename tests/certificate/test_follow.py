import random
from pathlib import Path

import oracle
import pytest
from small_proofs import rules_of, small_proofs

from marlin.certificate.check import check
from marlin.certificate.follow import OffTheProof, next_column

STORED = Path(__file__).with_name("6x4-version-1.proof")


def worst_result(claim, walk, prover_starts, moves, replies):
    """The least that the proof gets (1, 0 or -1), where the opponent tries what `replies` picks."""
    grid, player = oracle.columns_of(moves, claim.width), 1 + len(moves) % 2
    legal = [column for column in range(claim.width) if len(grid[column]) < claim.height]
    if not legal:
        return 0
    column = next_column(claim, walk, prover_starts, moves)
    proofs_turn = (len(moves) - len(claim.moves)) % 2 != prover_starts
    assert column in legal if proofs_turn else column is None
    if any(oracle.wins(grid, move, player, *claim[4:]) for move in ([column] if proofs_turn else legal)):
        return 1 if proofs_turn else -1
    names = oracle.NAMES[claim.width > 9]
    return min(
        worst_result(claim, walk, prover_starts, moves + names[move], replies)
        for move in ([column] if proofs_turn else replies(legal))
    )


def test_no_opponent_does_better_than_the_claim():
    for claim, data in small_proofs():
        for prover_starts, walk in check(data)[1].items():
            assert worst_result(claim, walk, prover_starts, claim.moves, list) >= (claim.outcome != "draw")


def test_whole_games_are_won_through_mirror_images_and_pairings():
    claim, walks = check(STORED.read_bytes())
    rng = random.Random(1)
    for _ in range(200):
        assert worst_result(claim, walks[False], False, "", lambda legal: [rng.choice(legal)]) == 1


def test_the_move_that_throws_the_game_away_is_refused_by_its_number():
    refused = 0
    for claim, data in small_proofs():
        walk, rules = check(data)[1].get(True), rules_of(claim)
        scores = oracle.scores(claim.moves, *rules)
        for column, score in enumerate(scores if walk else ()):
            if score is not None and score < walk.must_win:
                with pytest.raises(OffTheProof, match=f"Move {len(claim.moves) + 1} leaves"):
                    next_column(claim, walk, True, claim.moves + oracle.NAMES[claim.width > 9][column])
                refused += 1
    assert refused > 20


def test_a_game_that_leaves_the_proof_is_refused():
    claim, walks = check(STORED.read_bytes())
    losing = "1122336"  # O does not block
    with pytest.raises(OffTheProof, match=r"Move \d leaves"):
        next_column(claim, walks[False], False, losing)
    with pytest.raises(OffTheProof, match="begin with 44"):
        next_column(claim._replace(moves="44"), walks[False], False, "4")
