import json
import os
import re
from pathlib import Path

import pytest
from running import marlin, on_terminal

STORED = Path(__file__).parents[1] / "certificate" / "6x4-version-1.proof"
CYLINDER = STORED.with_name("5x4-cylinder-version-2.proof")
EVERY_COLUMN = "1\n2\n3\n4\n5\n6\n" * 12


def test_a_draw_is_proved_checked_and_played_from_either_side(tmp_path):
    path = tmp_path / "draw.proof"
    path.touch()  # as `mktemp` leaves it
    out, err, status = marlin("prove", "", "--size", "5x4", "-o", path)
    assert (status, err) == (0, "") and out.startswith(
        "Proven: the empty 5x4 board, with X to move, is a draw"
    )
    assert os.listdir(tmp_path) == [path.name]
    out, _, status = marlin("check", "-", "--json", stdin=path.read_bytes())
    assert status == 0 and json.loads(out) == {"moves": "", "size": "5x4", "outcome": "draw"}
    for side in "XO":
        out, _, status = marlin("play", "--proof", path, "--as", side, stdin=EVERY_COLUMN)
        assert status == 0 and f"You are {side}" in out and re.search("Marlin wins|draw\nMoves", out, re.I)


def test_a_proof_is_played_without_the_kernel_through_undo_and_a_restart(tmp_path):
    environment = os.environ | {"MARLIN_CACHE_DIR": str(tmp_path)}
    out, _, _ = marlin("play", "--proof", STORED, stdin="1\n2\nundo\n3\nq\n", env=environment)
    moves = re.search(r"^Moves: (1\d3\d)$", out, re.MULTILINE)[1]
    out, _, status = marlin(
        "play", moves, "--size", "6x4", "--proof", STORED, stdin=EVERY_COLUMN, env=environment
    )
    assert status == 0 and "Marlin wins" in out and f"Moves: {moves}" in out
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "--proof", STORED, "--as", "O"], "moves for O only, so you must play as X"),
        (["play", "--proof", STORED, "--level", "4"], "contradict"),
        (["play", "--proof", STORED, "44"], "give --size 6x4"),
        (["play", "--proof", STORED, "--size", "6x4", "--cylinder"], "is for 6x4, not 6x4 cylinder"),
        (["play", "--proof", CYLINDER, "--connect", "3"], "not 5x4 connect-3 cylinder"),
        (["play", "--proof", CYLINDER, "--size", "5x4", "33"], "give --size 5x4 --cylinder"),
        (["play", "--proof", STORED, "--size", "6x4", "1122336"], "leaves the proof's strategy"),
        (["play", "--proof", "notes"], "notes: This is not a proof"),
        (["check", "notes", "--json"], "notes: This is not a proof"),
        (["check", "absent"], "absent: No such file"),
        (["prove", "1212121", "-o", "new"], "The game is over"),
        (["prove", "4433", "-o", "notes"], "notes exists already"),
        (["prove", "4433", "-o", "absent/new"], "no folder absent"),
        (["prove", "4433", "-o", "."], "is a folder"),
        (["prove", "", "-o", "notes", "--force", "--time-limit", "0.2"], "No proof within 0.2 s"),
    ],
)
def test_a_failure_is_one_line_and_changes_no_file(arguments, cause, tmp_path):
    (tmp_path / "notes").write_text("mine")
    out, err, status = marlin(*arguments, cwd=tmp_path)
    assert status and not out and cause in err and err.count("\n") == 1
    assert os.listdir(tmp_path) == ["notes"] and (tmp_path / "notes").read_text() == "mine"


def test_proving_shows_progress_and_ctrl_c_leaves_no_file(tmp_path):
    with on_terminal("prove", "", "--threads", "1", "-o", str(tmp_path / "empty.proof")) as job:
        job.until("choosing moves")
        job.send("\x03")
        job.until("Interrupted: no proof was written")
        assert job.process.wait(30) == 130
    assert not os.listdir(tmp_path)


def test_a_variant_is_proved_checked_and_played_by_its_own_rules(tmp_path):
    path = tmp_path / "three.proof"
    out, _, _ = marlin("prove", "", "--size", "5x4", "--connect", "3", "-o", path)
    assert out.startswith("Proven: the empty 5x4 connect-3 board, with X to move, is a win for X")
    claim = json.loads(marlin("check", path, "--json")[0])
    assert claim == {"moves": "", "size": "5x4", "connect": 3, "cylinder": False, "outcome": "win"}
    assert "not 5x4: give --size 5x4 --connect 3" in marlin("play", "--proof", path, "--connect", "4")[1]
    out, _, status = marlin("play", "--proof", path, "--connect", "3", stdin=EVERY_COLUMN)
    assert status == 0 and "Marlin wins" in out and len(re.search(r"Moves: (\d+)", out)[1]) % 2


def test_only_a_proof_of_the_same_position_is_replaced_unasked(tmp_path):
    (path := tmp_path / "a.proof").write_bytes(STORED.read_bytes())
    for other in (["", "--size", "5x4"], ["33", "--size", "6x4"], ["", "--size", "6x4", "--cylinder"]):
        assert "exists already" in marlin("prove", *other, "-o", path).err
    assert path.read_bytes() == STORED.read_bytes()
    for force in (["--force"], []):
        assert marlin("prove", "3315", "--size", "5x4", "-o", path, *force).status == 0
