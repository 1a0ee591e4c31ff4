from contextlib import closing

import pytest

from marlin import InputError
from marlin.runner.journal import Journal, read_journal
from marlin.system.writing import replacing

RECORDS = [b"first", b"second record", b"3"]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "job.journal"
    with closing(Journal(path, "job")) as journal:
        for record in RECORDS:
            journal.append(record)
    return path


def test_a_crash_at_any_byte_keeps_the_whole_records(path):
    data = path.read_bytes()
    for length in range(len(data) + 1):
        path.write_bytes(data[:length])
        whole = [record for record in RECORDS if data.rindex(record) + len(record) <= length]
        with closing(Journal(path, "job")) as journal:
            journal.append(b"next")
            assert list(journal.records()) == [*whole, b"next"]


def test_a_rewrite_replaces_all_records_or_none(path):
    def interrupted():
        yield b"half"
        raise KeyboardInterrupt

    with closing(Journal(path, "job")) as journal:
        with pytest.raises(KeyboardInterrupt):
            journal.rewrite(interrupted())
        journal.append(b"next")
        assert list(journal.records()) == [*RECORDS, b"next"]
        journal.rewrite([b"all"])
        journal.append(b"last")
    assert list(read_journal(path, "job")) == [b"all", b"last"]


def test_reading_ends_at_damage(path):
    path.write_bytes(path.read_bytes().replace(b"second", b"secund"))
    assert list(read_journal(path, "job")) == [b"first"]


def test_zeros_after_a_power_cut_are_no_records(path):
    path.write_bytes(path.read_bytes() + bytes(64))
    assert list(read_journal(path, "job")) == RECORDS


def test_other_work_is_kept_unless_forced(path):
    with pytest.raises(InputError, match=r"another job \(job\)"):
        Journal(path, "other")
    with closing(Journal(path, "job", force=True)) as journal:
        assert list(journal.records()) == RECORDS
    with closing(Journal(path, "other", force=True)) as journal:
        assert list(journal.records()) == []
    assert not path.exists()


def test_a_file_that_is_no_journal_is_kept(path):
    path.write_text("Dear diary")
    with pytest.raises(InputError, match="in the way"):
        Journal(path, "job")
    assert path.read_text() == "Dear diary"


def test_one_writer_at_a_time_but_any_reader(path):
    with closing(Journal(path, "job")):
        with pytest.raises(InputError, match="Another process"):
            Journal(path, "job", force=True)
        assert list(read_journal(path, "job")) == RECORDS


def test_a_failed_write_leaves_the_old_file(path):
    before = path.read_bytes()
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
