"""Each claim that a pruning rule makes is checked directly, so that no search can hide a wrong one."""

import random
from collections import Counter
from pathlib import Path

import oracle
import pytest

from marlin import Position, Rules
from marlin.game.geometry import geometry_of
from marlin.kernel.host.engine import Engine, pack
from marlin.kernel.shared.records import NO_SCORE
from marlin.position import bitboards

WIDE, WRAPPED = Rules(9, 7), Rules(5, 6, 4, True)
VARIANTS = [Rules(6, 6, 5), Rules(7, 5, 5, True), Rules(6, 6, 6, True), Rules(4, 7, 4, True), Rules(4, 6, 3)]


@pytest.fixture(
    scope="module",
    params=[
        *(WIDE, Rules(7, 6), WRAPPED),
        *(pytest.param(rules, marks=pytest.mark.slow) for rules in (Rules(6, 5), Rules(4, 7), *VARIANTS)),
    ],
    ids=str,
)
def probed(request, tmp_path_factory):
    """The probe's kernel, and late positions as moves and as bitboards."""
    rules = request.param
    rng, cells = random.Random(rules.width), rules.width * rules.height
    most = 14 if rules.connect < 6 else 12  # the oracle is slow where few games end early
    games = [oracle.random_game(rng, cells - rng.randint(4, most), *rules) for _ in range(400)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MARLIN_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))  # it does not watch the probe
        patch.syspath_prepend(Path(__file__).parent)
        engine = Engine(geometry_of(*rules), 1, program="rule_probe")
    yield engine, games, [bitboards(Position(moves, *rules))[1:] for moves in games]
    oracle.board_scores.cache_clear()


def test_no_pairing_claims_more_than_the_oracle_allows(probed):
    engine, games, boards = probed
    rules, cells = engine.geometry.rules, engine.geometry.cells
    found = iter(None if s == NO_SCORE else s for s in engine.run_batch("analyze_batch", pack(boards)))
    claims = list(zip(*[found] * engine.geometry.width, strict=True))

    kinds = Counter()
    for moves, claimed in zip(games, claims, strict=True):
        for column, claim in enumerate(claimed):
            if claim is not None:
                score = oracle.scores(moves, *rules)[column]
                assert claim <= score, (moves, column)
                kinds["follow-up" if (cells - len(moves)) % 2 else "odd", min(claim, 2)] += claim == score
    # Follow-up proves draws, wins and quicker wins. With an odd number of cells left, the odd-column
    # rule proves the draws and the odd-threat rule the wins. Each must have been met, and been exact.
    # Late games of connect-3 are all won quickly.
    assert len(+kinds) == (6 if rules.connect > 3 else 2), kinds


def test_the_tactics_find_exactly_the_quick_wins_and_losses(probed):
    engine, games, boards = probed
    size, kinds = engine.geometry, set()
    for moves, answer in zip(games, engine.run_batch("solve_batch", pack(boards)), strict=True):
        left = size.cells - len(moves)
        if answer != NO_SCORE and 5 < left < 12:
            score = oracle.score(moves, *size.rules)
            discs = min((left + 1) // 2 - score + 1, 4) if score > 0 else 4
            loses_in_two = score == -((left - 2) // 2)
            assert divmod(answer, 2) == (discs, not loses_in_two), moves
            kinds.add((discs, loses_in_two))
    rare = {(4, True)} if size.connect == 6 else set()  # two threats at once, with lines so long
    assert kinds | rare == {(2, False), (3, False), (4, False), (4, True)}


@pytest.mark.parametrize("probed", [WIDE], indirect=True, ids=str)
def test_threads_never_read_half_of_each_others_wide_entries(probed):
    engine, _, boards = probed
    assert list(engine.run_batch("check_batch", pack(boards[:4]), 4, None)) == [0] * 4


@pytest.mark.parametrize("probed", [WRAPPED], indirect=True, ids=str)
def test_positions_share_an_entry_only_with_turns_of_the_cylinder_which_score_alike(probed):
    engine, games, _ = probed
    names = "12345"
    orders = [(way + way)[turn : turn + 5] for way in (names, names[::-1]) for turn in range(5)]
    for moves in [moves for moves in games if len(moves) > 20][:40]:
        images = [moves.translate(str.maketrans(names, order)) for order in orders]
        boards = [bitboards(Position(image, *WRAPPED))[1:] for image in images]
        assert set(engine.run_batch("turn_batch", pack(boards), 1, None)) == {min(map(sum, boards))}
        assert len({oracle.score(image, *WRAPPED) for image in images}) == 1
