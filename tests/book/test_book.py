import os
import pickle
import struct
import subprocess
import sys
from zlib import crc32

import pytest
from running import not_on_windows

from marlin import BookError, Position
from marlin.book import Book
from marlin.game.geometry import geometry_of
from marlin.position import bitboards

# A 4x4 book of depth 2, put together by hand from docs/book.md. Its scores are only labels.
# The shapes in order: 0000; 0001 0010 0100 1000; 0002 0011 0101 1001 0020 0110 1010 0200 1100 2000.
DIRECTORY = [0, 0, 0, 1, 2, 0, 0, 0, 3, 0, 5, 7, 9, 11, 13]
SLOTS = [128, 129, 127, 130, 0, 131, 0, 132, 133, 134, 0, 135, 1, 136, 0]
SCORES = {"": 0, "2": 1, "1": -1, "14": 2, "23": 3, "13": 4, "31": 5, "22": 6, "12": 7, "21": None, "11": 8}


def file_bytes(version=1, depth=2, rules=()):
    body = struct.pack("<15I", *DIRECTORY) + bytes(SLOTS)
    head = b"MARLINBK" + struct.pack("<HBBII", version, 4, 4, depth, len(SLOTS))
    head += bytes(rules) + struct.pack("<I", crc32(body))
    return head + struct.pack("<I", crc32(head)) + body


def score(book, moves):
    return book.score(*bitboards(Position(moves, 4, 4))[1:])


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "4x4.book"
    path.write_bytes(file_bytes())
    return path


@pytest.mark.parametrize(("version", "rules"), [(1, ()), (2, (3, True))])
def test_the_documented_format_is_read(path, version, rules):
    path.write_bytes(file_bytes(version, rules=rules))
    book = pickle.loads(pickle.dumps(Book(path)))
    assert (book.geometry, book.depth) == (geometry_of(4, 4, *rules), 2)
    for moves, expected in SCORES.items():
        assert score(book, moves) == score(book, Position(moves, 4, 4).mirror().moves) == expected
    assert score(book, "123") is None


def test_any_damaged_byte_is_an_error(path):
    data = file_bytes()
    for place in range(len(data)):
        for flip in (1, 0x80):
            path.write_bytes(data[:place] + bytes([data[place] ^ flip]) + data[place + 1 :])
            with pytest.raises(BookError, match=path.name):
                score(Book(path), "")


def test_any_wrong_length_is_an_error_on_opening(path):
    data = file_bytes()
    for content in [data[:length] for length in range(len(data))] + [data + b"\n"]:
        path.write_bytes(content)
        with pytest.raises(BookError, match=r"truncated|too long|not a Marlin opening book"):
            Book(path)


@not_on_windows("way to truncate a mapped file")
def test_truncation_after_opening_is_an_error(path):
    book = Book(path)
    os.truncate(path, 0)
    with pytest.raises(BookError, match="truncated while in use"):
        score(book, "")


def test_other_versions_sizes_and_files_are_named(path):
    with pytest.raises(BookError, match="for 4x4 boards, not 7x6"):
        Book(path).require_size(geometry_of())
    with pytest.raises(BookError, match="No such file"):
        Book(path.with_name("absent.book"))
    with pytest.raises(BookError, match="Cannot read"):
        Book(path.parent)
    path.write_bytes(file_bytes(depth=16))
    with pytest.raises(BookError, match="impossible depth"):
        Book(path)
    path.write_bytes(file_bytes(version=3))
    with pytest.raises(BookError, match="format version 3; this Marlin reads 1 and 2"):
        Book(path)


def test_lookup_needs_only_the_standard_library(path):
    code = (
        "import sys; from marlin.book import Book; print(Book(sys.argv[1]).score(0, 0),"
        "{'numpy', 'numba', 'llvmlite'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "0 set()\n"
