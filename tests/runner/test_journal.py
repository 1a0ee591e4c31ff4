import errno
import os
import random
import re
from contextlib import closing

import pytest
from running import not_on_windows

from marlin import InputError
from marlin.runner.journal import MAGIC, Journal, read_journal
from marlin.system import locks
from marlin.system.writing import saving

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
    assert list(path.parent.iterdir()) == [path]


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


def flipped(data, place, bit=1):
    return data[:place] + bytes([data[place] ^ bit]) + data[place + 1 :]


@pytest.mark.parametrize("independent", [True, False])
@pytest.mark.parametrize("bit", [1, 128])
def test_a_flipped_bit_costs_only_its_own_record_and_the_file_is_kept(path, independent, bit):
    data = path.read_bytes()
    for place in set(range(len(data))) - {len(MAGIC) - 2}:
        path.write_bytes(damaged := flipped(data, place, bit))
        hit = [each for each in RECORDS if -8 <= place - data.rindex(each) < len(each)]
        notes, sound = [], [each for each in RECORDS if each not in hit]
        with closing(Journal(path, "job", notify=notes.append, independent=independent)) as journal:
            kept = sound if independent or not hit else RECORDS[: RECORDS.index(*hit)]
            assert list(journal.records()) == kept
            assert kept + journal.stranded == sound
        (copy,) = path.parent.glob("*.damaged-*")
        assert copy.read_bytes() == damaged
        assert str(copy) in notes[0]
        copy.unlink()


def test_no_damage_lets_another_job_take_the_file(path):
    data = path.read_bytes()
    for place in range(len(data)):
        path.write_bytes(damaged := flipped(data, place))
        with pytest.raises(InputError, match=r"another job|in the way"):
            Journal(path, "kob")  # which is what one of the flips spells
        assert path.read_bytes() == damaged


def test_a_later_format_is_not_taken_for_damage(path):
    path.write_bytes(path.read_bytes().replace(b"JOURNAL 1", b"JOURNAL 2"))
    with pytest.raises(InputError, match="no journal of this Marlin"):
        Journal(path, "job")


def test_long_records_are_found_after_lost_blocks(path):
    records = [random.Random(seed).randbytes(20_000) for seed in range(6)]
    with closing(Journal(path, "job")) as journal:
        journal.rewrite(records)
    data = bytearray(path.read_bytes())
    data[19_000:23_096] = data[90_000:94_096] = bytes(4096)
    path.write_bytes(data)
    assert list(read_journal(path, "job")) == [records[2], records[3], records[5]]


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
    Journal(path, "job", force=True).close()
    assert [kept.read_text() for kept in path.parent.iterdir()] == ["Dear diary"]


@not_on_windows("links for every user")
def test_a_link_in_a_journal_s_place_is_not_followed(path):
    before, link = path.read_bytes(), path.with_name("link.journal")
    link.symlink_to(path)
    with pytest.raises(InputError, match="is a link"):
        Journal(link, "other", force=True)
    assert path.read_bytes() == before


@not_on_windows("flock")
@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_filesystem_without_flock_locks_as_well(path, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", refuse)
    with closing(Journal(path, "job")) as journal:
        assert list(journal.records()) == RECORDS
        with pytest.raises(InputError, match="Another process"):
            Journal(path, "job")
    assert list(path.parent.iterdir()) == [path]


def test_the_lock_of_a_job_that_died_on_another_machine_passes_on(path, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 0.6)
    lock = path.with_name(f"{path.name}.lock")
    with closing(Journal(path, "job")):
        left, hosts = re.subn("host=.*", "host=elsewhere", lock.read_text())
    assert hosts == 1
    lock.write_text(left)
    with closing(Journal(path, "job")) as journal:
        assert list(journal.records()) == RECORDS


@not_on_windows("way to take a lock from a live process")
def test_a_job_that_has_lost_its_lock_changes_nothing(path):
    with closing(Journal(path, "job")) as suspended:
        path.with_name(f"{path.name}.lock").unlink()
        with closing(Journal(path, "other", force=True)) as successor:
            successor.append(b"theirs")
            for change in (
                lambda: suspended.append(b"late"),
                lambda: suspended.rewrite([]),
                suspended.restart,
            ):
                with pytest.raises(InputError, match="lost its lock"):
                    change()
            suspended.discard()
    assert list(read_journal(path, "other")) == [b"theirs"]


def test_what_a_killed_writer_left_goes_with_the_next_run(path):
    writers = [saving(each, force=True) for each in (path, path.with_suffix(""), path.with_name("other"))]
    files = [writer.__enter__() for writer in writers]
    for file in files:
        file.close()
    Journal(path, "job").close()
    assert [os.path.exists(file.name) for file in files] == [False, False, True]


def test_one_writer_at_a_time_but_any_reader(path):
    with closing(Journal(path, "job")):
        with pytest.raises(InputError, match="Another process"):
            Journal(path, "job", force=True)
        assert list(read_journal(path, "job")) == RECORDS


def test_a_reader_ends_where_the_file_did_when_it_began(path):
    with closing(Journal(path, "job")) as journal:
        reader = read_journal(path, "job")
        first = next(reader)
        journal.append(b"later")
        assert [first, *reader] == RECORDS


def test_a_failed_write_leaves_the_old_file(path):
    before = path.read_bytes()
    with pytest.raises(KeyboardInterrupt), saving(path, force=True) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
