import json
import random
from contextlib import closing

import long_solves
import oracle
import pytest

from marlin import InputError, KernelError, Position
from marlin.frontier.solving.checkpoint import FILE_NAME, Checkpoint
from marlin.frontier.solving.scheduler import Budgets
from marlin.frontier.solving.status import status_of
from marlin.runner.journal import MAGIC, Journal, read_journal

MOVES = "33152412"
POSITION = Position(MOVES, 5, 4)
HEADER = {"job": "solve", "version": 2, "rules": "5x4", "moves": MOVES}


def solve(folder, position=POSITION, notify=print, budget=1):
    budgets = Budgets(budget, budget)
    return long_solves.solve(position, folder, every_column=True, budgets=budgets, notify=notify).scores


def write(folder, header, *records):
    with closing(Journal(folder / FILE_NAME, header)) as journal:
        for record in records:
            journal.append(record)


def records_in(path):
    return list(read_journal(path, json.dumps(HEADER)))


@pytest.fixture
def path(tmp_path, monkeypatch):
    """The journal of a finished solve, with a record for each task."""
    monkeypatch.setattr(Checkpoint, "compact", lambda self: None)
    solve(tmp_path)
    return tmp_path / FILE_NAME


def test_a_flipped_bit_costs_one_record_and_lets_no_other_solve_in(path):
    data, rng = path.read_bytes(), random.Random(14)
    head = len(MAGIC) + 8 + len(json.dumps(HEADER))
    records = len(records_in(path))
    assert records > 5
    for place in [*range(len(MAGIC), head + 12, 5), *rng.sample(range(head, len(data)), 30)]:
        damaged, notes = bytearray(data), []
        damaged[place] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=f"is for {MOVES}|damaged at its start"):
            solve(path.parent, Position("3315", 5, 4))
        assert path.read_bytes() == damaged
        assert solve(path.parent, notify=notes.append, budget=10**6) == oracle.scores(MOVES, 5, 4)
        assert "was damaged, and is kept" in notes[0]
        assert len(records_in(path)) >= records - 1


def test_a_journal_that_is_cut_at_any_byte_resumes(path):
    data = path.read_bytes()
    for length in [*range(0, 120, 5), *random.Random(14).sample(range(len(data)), 40)]:
        path.write_bytes(data[:length])
        assert solve(path.parent, budget=10**6) == oracle.scores(MOVES, 5, 4)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (Position("", 5, 4), f"is for {MOVES} and what follows, not the empty board"),
        (Position(MOVES[:-1], 5, 4), f"is for {MOVES} and what follows, not {MOVES[:-1]}"),
        (Position("33512412", 5, 4), "and what follows, not 33512412"),  # the same cells, in other colours
        (Position("335124125", 5, 4), "and what follows, not 335124125"),
        (Position(MOVES), "is for 5x4, not 7x6"),
        (Position(MOVES, 5, 4, cylinder=True), "is for 5x4, not 5x4 cylinder"),
        (Position(MOVES, 5, 4, connect=5), "is for 5x4, not 5x4 connect-5"),
    ],
)
def test_another_position_or_game_is_refused(path, other, cause):
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        solve(path.parent, other)
    assert path.read_bytes() == before


@pytest.mark.parametrize("same", [Position("15332412", 5, 4), POSITION.mirror()])
def test_another_move_order_or_the_mirror_image_needs_no_task(path, same):
    before = path.read_bytes()
    assert solve(path.parent, same) == oracle.scores(same.moves, 5, 4)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        (json.dumps(HEADER | {"version": 3}), "has format 3, and this Marlin reads up to 2"),
        ("book 7x6", "another kind of job"),
        ("[]", "another kind of job"),
        (json.dumps(HEADER), "a record that is not a solve's"),
    ],
)
def test_a_foreign_journal_is_refused(tmp_path, header, cause):
    write(tmp_path, header, b"work")
    with pytest.raises(InputError, match=cause):
        solve(tmp_path)


def test_records_that_contradict_each_other_are_not_believed(tmp_path):
    def claim(score):
        return json.dumps({"reports": [[[0, 0], [score, score], 1, []]], "nodes": 1, "seconds": 0}).encode()

    write(tmp_path, json.dumps(HEADER | {"moves": ""}), claim(0), claim(1))
    with pytest.raises(KernelError, match="contradict"):
        solve(tmp_path, Position("", 5, 4))


def test_a_stopped_solve_still_gives_its_pace_and_its_estimate(tmp_path):
    standing = {"nodes_per_second": 5000, "table_fill": 0.25, "seconds_left": [10, 20, 40]}
    record = {"reports": [], "nodes": 1, "seconds": 0, "standing": standing}
    write(tmp_path, json.dumps(HEADER | {"moves": ""}), json.dumps(record).encode())
    assert (standing | {"running": False, "proven": False}).items() <= status_of(tmp_path)[1].items()
