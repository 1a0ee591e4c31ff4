import random
import subprocess
import sys

import oracle
import pytest
from running import KILLED

from marlin import BookError, Position
from marlin.book import Book
from marlin.books.audit import Audit, count_entries, entries
from marlin.books.build import Build, SolveShard
from marlin.game.geometry import geometry_of
from marlin.position import bitboards
from marlin.runner.workers import Workers

SIZE, DEPTH = geometry_of(5, 4), 10

KILLED_HALFWAY = f"""
import os, pathlib, sys
from marlin.books.build import Build
from marlin.runner.workers import Workers
from marlin.game.geometry import geometry_of

def progress(done, total):
    if 2 * done > total:
        os.kill(os.getpid(), 9)

Build(geometry_of(5, 4), {DEPTH}, pathlib.Path(sys.argv[1])).run(Workers(2), 8, progress)
"""


def build(path, depth=DEPTH, workers=None, **options):
    """Run a build, and return its reports of progress."""
    reports = []
    Build(SIZE, depth, path, **options).run(workers or Workers(2), 8, lambda *report: reports.append(report))
    return reports


def interrupt_halfway(done, total):
    if 2 * done > total:
        raise KeyboardInterrupt


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "whole.book"
    build(path, workers=Workers(1))
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.book"


def test_scores_are_the_oracles(whole):
    book, rng = Book(whole), random.Random(3)
    assert book.score(0, 0) == 0  # Tromp: 5x4 is a draw
    for ply in (9, 9, 9, *[10] * 15):
        moves = oracle.random_game(rng, ply, 5, 4)
        assert book.score(*bitboards(Position(moves, 5, 4))[1:]) == oracle.score(moves, 5, 4)
    assert not any(count.unknown for count in count_entries(book))
    assert list(whole.parent.iterdir()) == [whole]


def test_only_the_deepest_ply_is_searched_once_and_no_win_in_one(path, monkeypatch):
    searched, solve = [], SolveShard.__call__
    monkeypatch.setattr(SolveShard, "__call__", lambda job, s: searched.extend(s.boards) or solve(job, s))
    build(path, 7)
    assert {occupied.bit_count() for _, occupied in searched} == {7}
    assert len({min(board, tuple(map(SIZE.mirror, board))) for board in searched}) == len(searched)
    assert not any(SIZE.threats(*board) & SIZE.playable(board[1]) for board in searched)


def test_killed_and_resumed_is_the_same_book(whole, path):
    assert subprocess.run([sys.executable, "-c", KILLED_HALFWAY, path]).returncode == KILLED
    assert not path.exists()
    done, total = build(path)[0]
    assert total / 2 < done < total
    assert path.read_bytes() == whole.read_bytes()
    assert list(path.parent.iterdir()) == [path]


def test_a_cluster_that_loses_a_worker_builds_the_same_book(whole, path, cluster):
    def progress(done, total):
        if 4 * done > total and not cluster.killed:
            cluster.kill_a_worker()

    Build(SIZE, DEPTH, path).run(Workers(scheduler=cluster.address), 8, progress)
    assert cluster.killed
    assert path.read_bytes() == whole.read_bytes()


def test_a_snapshot_of_a_running_build_is_a_valid_book_to_resume_from(whole, path):
    partial = path.with_name("partial.book")

    def progress(done, total):
        if 2 * done > total and not partial.exists():
            Build(SIZE, DEPTH, path).snapshot(partial)

    Build(SIZE, DEPTH, path).run(Workers(2), 8, progress)
    assert path.read_bytes() == whole.read_bytes()

    book = Book(partial)
    Audit(book).check_entries()
    known, right = ({entry for run in entries(b) for entry in run} for b in (book, Book(whole)))
    assert known < right
    assert book.score(0, 0) is None
    del book  # Windows replaces no book that is open
    done, total = build(partial)[0]
    assert total / 2 < done < total
    assert partial.read_bytes() == whole.read_bytes()


def test_an_interrupted_build_keeps_its_shards_and_the_book_it_extends(whole, path):
    build(path, 4)
    shallow = path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        Build(SIZE, DEPTH, path).run(Workers(2), 8, interrupt_halfway)
    assert path.read_bytes() == shallow
    done, total = build(path, force=True)[0]
    assert 2 * done > total
    assert path.read_bytes() == whole.read_bytes()


def test_a_deeper_book_seeds_a_shallower_one_without_a_search(whole, path):
    [(done, total)] = build(path, 5, seed=Book(whole))
    assert done == total
    build(afresh := path.with_name("afresh.book"), 5)
    assert path.read_bytes() == afresh.read_bytes()


def test_nothing_is_overwritten_unasked(whole, path):
    for content, cause in ((b"my notes", "not a Marlin opening book"), (whole.read_bytes(), "deeper than 2")):
        path.write_bytes(content)
        with pytest.raises(BookError, match=f"{cause}.*--force"):
            build(path, 2)
        assert path.read_bytes() == content
    with pytest.raises(BookError, match="for 5x4 boards, not 7x6"):
        Build(geometry_of(), 2, path)
    build(path, 0, force=True)
    assert Book(path).depth == 0
