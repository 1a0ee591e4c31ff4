import hashlib
import json
import random
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import oracle
import pytest
from running import KILLED

from marlin import InputError
from marlin.datasets.labelling.run import label_file
from marlin.notation.options import Options
from marlin.runner.journal import Journal
from marlin.solver.settings import Settings

SETTINGS = Settings(threads=2, table_mb=8, book=False)
ROWS = 3000

KILLED_HALFWAY = f"""
import os, sys
from pathlib import Path
from marlin.notation.options import Options
from marlin.datasets.labelling.run import label_file
from marlin.solver.settings import Settings

def progress(rows, fraction):
    if rows > {ROWS // 2}:
        os.kill(os.getpid(), 9)

label_file(Path(sys.argv[1]), Path(sys.argv[2]), Options(), {SETTINGS!r}, progress=progress)
"""


@pytest.fixture(scope="module")
def games():
    rng = random.Random(5)
    return [oracle.random_game(rng, rng.randint(33, 36)) for _ in range(60)]


@pytest.fixture
def source(tmp_path, games):
    """A file of late positions, in which every hundredth row is bad."""
    path = tmp_path / "in.jsonl"
    rows = ({"id": n, "moves": games[n % len(games)] if n % 100 else "48"} for n in range(ROWS))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def label(source, name, reading=None, **options):
    return label_file(source, source.with_name(name), reading or Options(), SETTINGS, **options)


def interrupt_halfway(rows, fraction):
    if rows > ROWS // 2:
        raise KeyboardInterrupt


def test_every_row_gets_the_oracles_label_in_order(source):
    tally = label(source, "out.jsonl")
    rows = [json.loads(line) for line in source.with_name("out.jsonl").read_text().splitlines()]
    assert [row["id"] for row in rows] == list(range(ROWS))
    assert (tally.rows, tally.errors, tally.faults[1][0]) == (ROWS, ROWS // 100, 101)
    for row in rows:
        if row["moves"] == "48":
            assert "'8'" in row["error"]
            assert row["score"] is row["scores"] is row["best_moves"] is row["outcome"] is None
            continue
        scores, score = list(oracle.scores(row["moves"])), oracle.score(row["moves"])
        assert (row["scores"], row["score"], row["error"]) == (scores, score, None)
        assert row["best_moves"] == [column + 1 for column in range(7) if scores[column] == score]
        assert row["outcome"] == ("win" if score > 0 else "loss" if score < 0 else "draw")


@pytest.mark.parametrize("suffix", [".csv.gz", ".parquet"])
def test_killed_and_resumed_writes_the_same_file(source, suffix):
    plain, resumed = source.with_name("plain" + suffix), source.with_name("resumed" + suffix)
    expected = label(source, plain.name)
    assert subprocess.run([sys.executable, "-c", KILLED_HALFWAY, source, resumed]).returncode == KILLED
    assert not resumed.exists()
    tally = label(source, resumed.name)
    assert ROWS // 2 < tally.resumed < ROWS
    assert (tally.rows, tally.errors, tally.faults) == (expected.rows, expected.errors, expected.faults)
    assert resumed.read_bytes() == plain.read_bytes()
    assert set(source.parent.iterdir()) == {source, plain, resumed}


def test_damage_costs_only_the_rows_of_its_own_record(source):
    done = [0]

    def progress(rows, fraction):
        done.append(rows)
        interrupt_halfway(rows, fraction)

    with pytest.raises(KeyboardInterrupt):
        label(source, "out.jsonl", progress=progress)
    journal = source.with_name("out.jsonl.journal")
    journal.write_bytes(journal.read_bytes().replace(b'"first": %d}' % done[-4], b'"burst": %d}' % done[-4]))
    assert label(source, "out.jsonl").resumed == done[-1] - (done[-3] - done[-4])
    label(source, "plain.jsonl")
    assert source.with_name("out.jsonl").read_bytes() == source.with_name("plain.jsonl").read_bytes()


def test_a_cluster_that_loses_a_worker_writes_the_same_file(source, cluster):
    def progress(rows, fraction):
        if rows > ROWS // 10 and not cluster.killed:
            cluster.kill_a_worker()

    label(source, "plain.jsonl")
    label(source, "cluster.jsonl", scheduler=cluster.address, progress=progress)
    assert cluster.killed
    assert source.with_name("cluster.jsonl").read_bytes() == source.with_name("plain.jsonl").read_bytes()


def test_labels_of_another_input_are_never_resumed(source):
    with pytest.raises(KeyboardInterrupt):
        label(source, "out.jsonl", progress=interrupt_halfway)
    source.write_text(source.read_text().replace('"48"', '"49"'))
    with pytest.raises(InputError, match="another job"):
        label(source, "out.jsonl")
    assert label(source, "out.jsonl", force=True).resumed == 0


def test_labels_of_another_reading_are_never_resumed(source):
    source.write_text('{"moves": "232323"}\n' * ROWS)
    with pytest.raises(KeyboardInterrupt):
        label(source, "out.jsonl", progress=interrupt_halfway)
    with pytest.raises(InputError, match="another job"):
        label(source, "out.jsonl", Options(zero_based=True))
    assert label(source, "out.jsonl", Options(zero_based=True), force=True).resumed == 0


def test_any_options_that_read_the_same_positions_resume(source):
    with pytest.raises(KeyboardInterrupt):
        label(source, "out.jsonl", progress=interrupt_halfway)
    with pytest.raises(InputError, match=r"another job \(it had no --time-limit\)"):
        label(source, "out.jsonl", time_limit=5)
    spelled_out = Options(7, 6, zero_based=False, first="RED", field="moves")
    assert label(source, "out.jsonl", spelled_out).resumed > ROWS // 2


def test_force_says_what_it_discards(source):
    with pytest.raises(KeyboardInterrupt):
        label(source, "out.jsonl", progress=interrupt_halfway)
    notes = []
    label(source, "out.jsonl", time_limit=60, force=True, notify=notes.append)
    assert any(note.startswith("Discarded the unfinished work in") for note in notes)


def test_a_journal_of_format_1_that_misread_its_file_is_not_resumed(tmp_path):
    """Its writer took the first of these games to count from 1."""
    source = tmp_path / "in.txt"
    source.write_text("121212\n010101\n101010\n")
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    job = (
        f"labels by Marlin 1.0.0 for the input with SHA-256 {digest}, Dialect(size=None, layout=None, "
        "zero_based=False, first=None, field=None), size None, time limit None"
    )
    with closing(Journal(tmp_path / "out.jsonl.journal", job)) as journal:
        journal.append(b"[[[18,-3,-18,-18,-18,-18,-18]],[],[]]")
    with pytest.raises(InputError, match="read the rows as other positions"):
        label(source, "out.jsonl")


def test_an_input_that_changes_meanwhile_gives_no_output(source):
    def progress(rows, fraction):
        if rows == ROWS:
            source.write_text("".join(reversed(source.read_text().splitlines(keepends=True))))

    with pytest.raises(InputError, match="changed while"):
        label(source, "out.jsonl", progress=progress)
    assert list(source.parent.iterdir()) == [source]


def test_nothing_is_overwritten_unasked(source):
    output = source.with_name("out.jsonl")
    with pytest.raises(InputError, match="appeared meanwhile"):
        label(source, output.name, progress=lambda rows, fraction: output.write_text("made meanwhile"))
    with pytest.raises(InputError, match="exists already"):
        label(source, output.name)
    assert output.read_text() == "made meanwhile"
    with pytest.raises(InputError, match="is the input"):
        label(source, source.name, force=True)
    assert label(source, output.name, force=True).resumed == ROWS


def test_a_row_out_of_time_is_marked_with_its_bounds(tmp_path, games):
    source = tmp_path / "in.txt"
    source.write_text(f"-\n{games[0]}\n")
    assert label(source, "out.jsonl", time_limit=0.2).errors == 1
    hard, easy = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert hard["score"] is None
    assert "Not every move was proven in 0.2 s: the score is between" in hard["error"]
    assert easy["scores"] == list(oracle.scores(games[0]))


def test_ctrl_c_ends_a_hard_search_and_stores_no_label_for_it(tmp_path, games):
    source = tmp_path / "in.txt"
    source.write_text(f"{games[0]}\n-\n-\n")

    def interrupt(rows, fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        label(source, "out.jsonl", progress=interrupt)
    assert Path(f"{tmp_path}/out.jsonl.journal").read_bytes().count(b"checksum") == 1
