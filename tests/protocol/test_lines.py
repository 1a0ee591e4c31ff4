import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marlin import InputError
from marlin.protocol import lines
from marlin.protocol.lines import MAX_LINE, read_lines
from marlin.system import waiting


def lines_of(*chunks):
    """What the reader makes of a stream that arrives in these pieces."""
    pieces = (chunk[at : at + 8192] for chunk in chunks for at in range(0, len(chunk), 8192))
    with pytest.MonkeyPatch.context() as patch:
        for module in (lines, waiting):
            patch.setattr(module, "read_some", lambda *_: next(pieces, b""))
        return [f"! {line}" if isinstance(line, InputError) else line for line in read_lines(0)]


@given(
    st.lists(st.text("1234567 é🔴", min_size=1), min_size=1),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.integers(1, 9),
)
def test_lines_survive_any_ending_encoding_and_split(texts, ending, encoding, step):
    data = "".join(text + ending for text in texts).encode(encoding)
    assert lines_of(*(data[at : at + step] for at in range(0, len(data), step))) == texts


def test_bad_bytes_spoil_only_their_own_line():
    assert lines_of(b"4\n4\xff3\n3\n") == ["4", "! The line is not UTF-8 text (character 2)", "3"]


def test_a_line_at_the_limit_passes_and_a_longer_one_is_refused_once():
    longest = b"4" * MAX_LINE
    assert lines_of(longest, b"\n", longest, longest, longest, b"\n3") == [
        longest.decode(),
        "! The line is too long: the limit is 65,536 characters",
        "3",
    ]


def test_a_long_line_is_refused_before_it_ends(tmp_path):
    (tmp_path / "long").write_bytes(b"4" * 100 * MAX_LINE)
    with open(tmp_path / "long", "rb") as file:
        assert isinstance(next(read_lines(file.fileno())), InputError)
        assert os.lseek(file.fileno(), 0, os.SEEK_CUR) <= 2 * MAX_LINE
