import ast
import lzma
import random
import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_proofs import SHAPES, best_column, claim_of, outcome_of, rules_of, small_proofs

from marlin import Rules
from marlin.certificate import check as checker
from marlin.certificate.check import Board, Claim, InvalidProof, check, pairing_for, parse
from marlin.certificate.write import pack, write

OUTCOMES = ["win", "draw", "loss"]
STORED = Path(__file__).with_name("6x4-version-1.proof")


def test_true_claims_pass():
    assert {claim.outcome for claim, _ in small_proofs()} == set(OUTCOMES)
    for claim, data in small_proofs():
        assert check(data)[0] == claim


def test_a_stored_proof_of_version_1_passes():
    assert check(STORED.read_bytes())[0] == Claim(6, 4, "", "loss")  # John Tromp's result


def test_perfect_moves_prove_no_false_claim():
    for true, _ in small_proofs():
        for outcome in set(OUTCOMES) - {true.outcome}:
            false = true._replace(outcome=outcome)
            with pytest.raises(InvalidProof, match=r"The strategy (loses|draws) a game"):
                write(false, best_column(false))


def loose_game(rng, rules):
    """A random game that stops before its last move. Unlike the oracle's, it may leave wins untaken."""
    grid, moves = ((),) * rules.width, ""
    while len(moves) < rules.width * rules.height - 1 and (
        columns := [
            column
            for column in range(rules.width)
            if len(grid[column]) < rules.height
            and not oracle.wins(grid, column, 1 + len(moves) % 2, *rules[2:])
        ]
    ):
        column = rng.choice(columns)
        grid = oracle.drop(grid, column, 1 + len(moves) % 2)
        moves += oracle.NAMES[rules.width > 9][column]
    return moves


# Random games of three in a row on a cylinder end before a pairing holds. A slow test below has them.
@pytest.mark.parametrize("games", [60, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("rules", "plies"), [s for s in SHAPES if s[0][2:] != (3, True)], ids=str)
def test_a_pairing_promises_no_more_than_the_oracle_finds(rules, plies, games):
    cells = rules.width * rules.height
    rng, found = random.Random(cells), Counter()
    for _ in range(games):
        if rules.is_variant:
            game = loose_game(rng, rules)
        else:
            game = oracle.random_game(rng, cells - 4, *rules, quiet=plies - 8)
        for ply in range(plies + 1, len(game)):
            board, mover, other = claim_of(rules, game[:ply]).start()
            for must_win in (False, True):
                if pairing_for(board, other, mover, must_win):
                    found[must_win] += 1
                    assert -oracle.score(game[:ply], *rules) >= must_win, game[:ply]
    assert found[False] > found[True] > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [Rules(4, 4, 3), Rules(4, 4, 3, True), Rules(4, 5, 3, True), Rules(4, 4, 4, True)], ids=str
)
def test_every_pairing_of_a_small_board_is_true(rules):
    board, found = Board(*rules), 0
    level = {((),) * rules.width: (0, 0)}
    for ply in range(rules.width * rules.height):
        player, following = 1 + ply % 2, {}
        for grid, (mover, other) in level.items():
            for must_win in (False, True):
                if pairing_for(board, other, mover, must_win):
                    found += 1
                    assert -oracle.board_score(grid, *rules[1:]) >= must_win, grid
            for column, cells in enumerate(board.columns):
                cell = board.playable(mover | other) & cells
                if cell and not oracle.wins(grid, column, player, *rules[2:]):
                    following[oracle.drop(grid, column, player)] = other, mover | cell
        level = following
    assert found > 100


@pytest.mark.parametrize("cylinder", [False, True])
@pytest.mark.parametrize("connect", [3, 4, 5, 6])
def test_the_lines_are_those_of_the_rules(connect, cylinder):
    rng = random.Random(connect)
    for width, height in [(max(4, connect), 4), (max(4, connect), 7), (7, 6), (12, 9)]:
        board, lines = Board(width, height, connect, cylinder), set()
        for x, y, (dx, dy) in product(range(width), range(height), [(0, 1), (1, 0), (1, 1), (1, -1)]):
            line = [(x + n * dx, y + n * dy) for n in range(connect)]
            if all((cylinder or x < width) and 0 <= y < height for x, y in line):
                lines.add(sum(1 << (x % width * (height + 1) + y) for x, y in line))
        assert board.lines == lines and all(map(board.has_line, lines))
        for _ in range(100):
            cells = rng.getrandbits(128) & (rng.getrandbits(128) | rng.getrandbits(128)) & board.cells
            assert board.has_line(cells) == any(line & cells == line for line in lines)


def test_a_proof_under_other_rules_passes_only_if_it_is_true_there():
    verdicts = Counter()
    for claim, data in small_proofs():
        for connect, cylinder in product(range(3, 7), (False, True)):
            other = claim._replace(connect=connect, cylinder=cylinder)
            try:
                accepted, _ = check(pack(other, parse(data)[1]))
            except InvalidProof:
                verdicts["refused"] += 1
                continue
            verdicts["same" if other == claim else "other"] += 1
            assert accepted == other and claim.outcome == outcome_of(claim.moves, *rules_of(other))
    assert verdicts["refused"] > verdicts["other"] > 20


def test_only_the_standard_game_is_written_as_version_1():
    assert pack(*parse(STORED.read_bytes())).startswith(
        b"marlin-proof 1\nsize 6x4\nmoves -\noutcome loss\n\n"
    )
    data = pack(claim_of(Rules(9, 6, 5, True), "44"), b"")
    assert data.startswith(b"marlin-proof 2\nrules 9x6 connect-5 cylinder\nmoves 44\noutcome draw\n\n")


def test_a_stored_proof_of_version_2_passes_but_not_on_a_flat_board():
    data = STORED.with_name("5x4-cylinder-version-2.proof").read_bytes()
    assert str(check(data)[0]) == "the empty 5x4 cylinder board, with X to move, is a draw"
    with pytest.raises(InvalidProof):
        check(data.replace(b" cylinder", b""))


def test_positions_share_a_key_only_with_their_mirror_images():
    level, keys = {((),) * 4: ""}, {}
    for ply in range(6):
        level = {
            oracle.drop(grid, column, 1 + ply % 2): moves + "1234"[column]
            for grid, moves in level.items()
            for column in range(4)
            if len(grid[column]) < 4
        }
        for grid, moves in level.items():
            board, mover, other = Claim(4, 4, moves, "draw").start()
            keys.setdefault(board.key(mover, other), set()).add(grid)
    assert all(grids == {min(grids), min(grids)[::-1]} for grids in keys.values())


def edited(text, alphabet, rng):
    """Text with a character changed, added or dropped, or two swapped."""
    letters, place = list(text), rng.randrange(len(text) + 1)
    kind = rng.randrange(4)
    if kind == 3 and place + 2 < len(letters):
        letters[place], letters[place + 2] = letters[place + 2], letters[place]
    else:
        letters[place : place + (kind != 1)] = [rng.choice(alphabet)] * (kind != 2)
    return "".join(letters)


def test_whatever_passes_after_a_change_is_true():
    rng, verdicts = random.Random(1), Counter()
    for original, data in small_proofs():
        for _ in range(20 if rules_of(original).is_variant else 60):
            claim, letters = original, parse(data)[1].decode()
            for change in rng.sample(["outcome", "position", "moves", "moves", "size"], rng.randint(1, 2)):
                if change == "outcome":
                    claim = claim._replace(outcome=rng.choice(OUTCOMES))
                elif change == "position":
                    names = oracle.NAMES[claim.width > 9][: claim.width]
                    claim = claim._replace(moves=edited(claim.moves, names, rng))
                elif change == "size":
                    claim = claim._replace(height=claim.height - 1)
                else:
                    letters = edited(letters, checker.LETTERS[: claim.width], rng)
            try:
                accepted, _ = check(pack(claim, letters.encode()))
            except InvalidProof:
                verdicts["refused"] += 1
                continue
            verdicts["same claim" if claim == original else "new claim"] += 1
            assert accepted == claim and claim.outcome == outcome_of(claim.moves, *rules_of(claim))
    assert len(verdicts) == 3 and min(verdicts.values()) > 20


@given(st.integers(0), st.integers(0, 3), st.binary(max_size=4))
@settings(max_examples=200)
def test_damaged_bytes_are_refused_or_harmless(place, dropped, added):
    claim, data = small_proofs()[0]
    place %= len(data)
    try:
        accepted, _ = check(data[:place] + added + data[place + dropped :])
    except InvalidProof:
        return
    assert accepted == claim or accepted.outcome == outcome_of(accepted.moves, *rules_of(accepted))


def test_every_truncation_is_refused():
    data = STORED.read_bytes()
    for length in range(len(data)):
        with pytest.raises(InvalidProof, match=r"cut short|not a proof"):
            check(data[:length])


def file(header="size 7x6\nmoves 121212\noutcome win", letters=b"", version=1):
    return f"marlin-proof {version}\n{header}\n\n".encode() + lzma.compress(letters, preset=0)


REFUSALS = {
    "version 3, and this checker knows only 1 and 2": file(version=3),
    "must give rules, moves": file(version=2),
    "must give size, moves": file("size 7x6 cylinder\nmoves 121212\noutcome win"),
    "unknown: it must give rules": file("rules 7x6 popout\nmoves 121212\noutcome win", version=2),
    "7x6 connect-7 is not supported": file("rules 7x6 connect-7\nmoves -\noutcome draw", version=2),
    "7x6 connect-0 is not supported": file("rules 7x6 connect-0\nmoves -\noutcome win", version=2),
    "must fit a ring": file("rules 4x4 connect-5 cylinder\nmoves -\noutcome draw", version=2),
    "Move 5 of the claim ends the game": file(
        "rules 7x6 connect-3 cylinder\nmoves 11227\noutcome loss", version=2
    ),
    "size, moves and outcome only": file("size 7x6\nconnect 5\nmoves 121212\noutcome win"),
    "header is cut short or unknown": file("size 7x6\nmoves 121212\noutcome win\ncylinder yes"),
    "saved as text": file().replace(b"\n", b"\r\n"),
    "not a proof": b"[" * 100_000,
    "13x4 is not supported": file("size 13x4\nmoves -\noutcome win"),
    "12x10 is not supported": file("size 12x10\nmoves -\noutcome win"),
    "4x99 is not supported": file("size 4x99\nmoves -\noutcome win"),
    "Move 2 of the claim is illegal": file("size 7x6\nmoves 18\noutcome win"),
    "Move 1 of the claim is illegal": file("size 10x4\nmoves 1\noutcome win"),
    "Move 5 of the claim is illegal": file("size 4x4\nmoves 11111\noutcome win"),
    "Move 7 of the claim ends the game": file("size 7x6\nmoves 1212121\noutcome loss"),
    "Move 16 of the claim ends the game": file("size 4x4\nmoves 1212212134344343\noutcome draw"),
    "left over": file(letters=b"a"),
    "moves end before": file("size 7x6\nmoves -\noutcome win", b"d"),
    "column that does not exist": file("size 7x6\nmoves -\noutcome win", b"h"),
    "does not exist": file("size 7x6\nmoves -\noutcome win", b"(" * 100_000),
    "full column": file("size 12x9\nmoves -\noutcome win", b"a" * 100_000),
    "goes on after its end": file() + b"\n",
    "damaged": file()[:-1] + b"?",
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(cause):
    assert check(file())[0].outcome == "win"
    with pytest.raises(InvalidProof, match=cause):
        check(REFUSALS[cause])


@pytest.mark.parametrize("size", ["8x15", "4x31"])
def test_a_board_of_the_full_128_bits_is_accepted(size):
    assert check(file(f"size {size}\nmoves 121212\noutcome win"))[0].outcome == "win"


def test_the_bytes_and_the_moves_of_a_file_are_limited(monkeypatch):
    with pytest.raises(InvalidProof, match="file is too large"):
        check(file() + bytes(checker.MAX_BYTES))
    monkeypatch.setattr(checker, "MAX_POSITIONS", 1000)
    with pytest.raises(InvalidProof, match="too many moves"):
        check(file(letters=bytes(1001)))


def test_the_positions_of_a_strategy_are_limited(monkeypatch):
    data = STORED.read_bytes()
    monkeypatch.setattr(checker, "MAX_POSITIONS", len(parse(data)[1]))
    with pytest.raises(InvalidProof, match="The strategy is too large"):
        check(data)


def test_the_checker_is_short_and_runs_alone(tmp_path):
    source = Path(checker.__file__).read_text()
    assert len(source.splitlines()) <= 300
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom)]
    modules = {getattr(node, "module", None) or node.names[0].name for node in imports}
    assert {module.split(".")[0] for module in modules} <= sys.stdlib_module_names

    def run(*arguments):
        command = [sys.executable, "-I", "-S", "alone.py", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    (tmp_path / "alone.py").write_text(source)
    (tmp_path / "cut").write_bytes(STORED.read_bytes()[:-1])
    assert run(STORED) == (0, "Proven: the empty 6x4 board, with X to move, is a win for O\n")
    assert run("cut") == (1, "Error: The file is cut short\n")
    assert run("absent")[0] == run()[0] == 1
