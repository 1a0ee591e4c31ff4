"""The lines of a text file in any common encoding, a run at a time, in bounded memory."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator

from marlin.datafiles.content import Content
from marlin.notation.text import MAX_BYTES
from marlin.system.text import encoding_of

MAX_LINE = MAX_BYTES
TOO_LONG = f"The line is too long: the limit is {MAX_LINE:,} characters"
EXCERPT = 100
"""The characters that are kept of a line past a limit."""

_RUN = 1 << 17
_SAMPLE_LINES = 200
_FENCE = re.compile(r"\A\s*?```\w*(?=\n)|^```\s*\Z", re.MULTILINE)
_UNDECODED = "\udcff"  # which no sound text decodes to

codecs.register_error("marlin.mark", lambda error: (_UNDECODED, error.end))

Line = tuple[int, str]
"""A line's number from 1, and its text without the ending."""


class Excerpt(str):
    """The start of a line that is too long."""


class TextFile:
    """A text file, to be read any number of times."""

    def __init__(self, content: Content) -> None:
        self._content = content
        stream = content.open()
        self.encoding = encoding_of(iter(lambda: stream.read(_RUN) + stream.readline(_RUN), b""))
        self.marked = self.damaged = False
        """Whether the text read so far starts with a byte order mark, and has bytes that do not decode."""

    def pieces(self, length: int, whole_lines: bool = False) -> Iterator[str]:
        """The text without a Markdown fence round it. With `whole_lines`, only a line too long is cut."""
        text = io.TextIOWrapper(self._content.open(), self.encoding, "marlin.mark")
        while piece := text.read(length):
            piece += text.readline(MAX_LINE + 1) if whole_lines and not piece.endswith("\n") else ""
            if not piece.isascii():
                self.marked |= piece.startswith("\ufeff")
                self.damaged |= _UNDECODED in piece
                # Files that were joined end to end each bring their own byte order mark.
                piece = piece.replace(_UNDECODED, "\ufffd").lstrip("\ufeff").replace("\n\ufeff", "\n")
            yield _FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), piece) if "```" in piece else piece

    def runs(self) -> Iterator[tuple[int, list[str]]]:
        """Runs of lines, each with the number of its first. Of a run of blank lines, only one is given."""
        number, inside_line = 1, False
        for run in self.pieces(_RUN, whole_lines=True):
            if inside_line:  # the rest of one that is too long
                _, ending, run = run.partition("\n")
                inside_line = not ending
            lines = [""] if run.isspace() and run.endswith("\n") else run.removesuffix("\n").split("\n")
            if len(lines[-1]) > MAX_LINE:
                lines[-1], inside_line = Excerpt(lines[-1][:EXCERPT] + "..."), not run.endswith("\n")
            if run:
                yield number, lines
                number += run.count("\n") + (not run.endswith("\n"))

    def lines(self) -> Iterator[Line]:
        """The lines of the `runs`."""
        for number, lines in self.runs():
            yield from enumerate(lines, number)

    def sample(self) -> list[Line]:
        """The first lines, with at most one blank one in a row."""
        sample: list[Line] = []
        length = 0
        for number, text in self.lines():
            if not is_blank(text) or (sample and not is_blank(sample[-1][1])):
                sample.append((number, text))
                if len(sample) == _SAMPLE_LINES or (length := length + len(text)) > MAX_LINE:
                    break
        return sample


def is_blank(text: str) -> bool:
    """Whether a line or cell holds nothing, or only the end-of-file mark of old editors."""
    return not text.replace("\x1a", "").strip()
