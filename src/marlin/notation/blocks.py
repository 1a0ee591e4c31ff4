"""Lines of text as positions: one to a line, except that a grid or a bracketed array has several."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache

from marlin.errors import InputError
from marlin.game.geometry import MAX_WIDTH, MIN_SIDE
from marlin.notation.detect import games_in
from marlin.notation.drawings import FRAMED, RULE, cells_of, has_only_discs, is_column_labels, spelled
from marlin.notation.grids import is_prose
from marlin.notation.moves import is_game_record
from marlin.notation.options import Options
from marlin.notation.symbols import OWNERS
from marlin.notation.text import MAX_BYTES, plain_characters

Line = tuple[int, str | InputError]
"""A line's number, and its text or the reason why it has none."""

_LONGEST_ROW = 500
_MOST_AROUND = 6  # titles, rules and labels above or below one grid
_MOST_GRID_LINES = 80
_MOVES = re.compile(r"(?!0123|1234)[0-2]*+[3-9][0-9]*+(?:[ \t]++-?[0-9]++)?")
_MOVE_NUMBER = re.compile(r"\s*([0-9]{1,3})[.)]")
_STORED_AS_FLOAT = re.compile(r"\s*[0-9]+\.0+(?:\s+\S+)?\s*")


class _Kind(Enum):
    OTHER = auto()
    BLANK = auto()
    ROW = auto()
    DIGITS = auto()
    """A row of 0, 1 and 2, or of two letters, which may as well be moves."""
    RULE = auto()
    LABELS = auto()
    PROSE = auto()


_ROWS = (_Kind.ROW, _Kind.DIGITS)
_AROUND = (_Kind.RULE, _Kind.LABELS)


def blocks(lines: Iterable[Line], options: Options, *, live: bool = False) -> Iterator[Line]:
    """The text of each position, with its first line's number. The blank line after a grid is dropped.

    If the lines are `live`, one that may stand alone is handed on without a look at the next.
    """
    return _Lines(iter(lines), options, live).blocks()


class _Lines:
    def __init__(self, lines: Iterator[Line], options: Options, live: bool) -> None:
        self._lines = lines
        self._options = options
        self._live = live
        self._ahead: deque[Line] = deque()
        self._after_moves = False

    def blocks(self) -> Iterator[Line]:
        while line := self._ahead.popleft() if self._ahead else next(self._lines, None):
            if not isinstance(line[1], str) or not line[1].strip() or _MOVES.fullmatch(line[1]):
                self._after_moves = isinstance(line[1], str) and bool(line[1].strip())
                yield line
                continue
            self._ahead.appendleft(line)
            bracketed = self._array_length() or self._numbered_length()
            drawn = 0 if bracketed else self._grid_length()
            taken = [self._ahead.popleft()[1] for _ in range(bracketed or drawn or 1)]
            self._after_moves = not (bracketed or drawn) and line[1].strip()[:1].isdigit()
            yield line if len(taken) == 1 else (line[0], "\n".join(map(str, taken)))
            if drawn and self._kind(0) is _Kind.BLANK:
                self._ahead.popleft()

    def _text(self, at: int) -> str | None:
        """The line so far ahead, unless it is refused or past the end."""
        while len(self._ahead) <= at and (line := next(self._lines, None)):
            self._ahead.append(line)
        text = self._ahead[at][1] if at < len(self._ahead) else None
        return plain_characters(text) if isinstance(text, str) else None

    def _kind(self, at: int) -> _Kind:
        return self._seen(at)[0]

    def _seen(self, at: int) -> tuple[_Kind, tuple[bool, ...]]:
        text = self._text(at)
        return (
            (_Kind.OTHER, ()) if text is None or len(text) > _LONGEST_ROW else _classify(text, self._options)
        )

    def _array_length(self) -> int:
        """The lines from here to the bracket that closes this line's, or 0 if it leaves none open."""
        first = self._text(0) or ""
        depth, length, at = _open_brackets(first), len(first), 1
        if depth <= 0:
            return 0
        # A line that was cut short must not swallow the whole ones after it.
        starts = ' \t]}"' + ("[{" if first.strip() == "[" else "[" * first.lstrip().startswith("[["))
        while depth > 0 and length <= MAX_BYTES and (text := self._text(at)) is not None:
            if text and text[0] not in starts:
                break
            depth, length, at = depth + _open_brackets(text), length + len(text) + 16, at + 1
        return at

    def _numbered_length(self) -> int:
        """The lines of a game with numbered moves. A number that comes again starts the next game."""
        numbers: list[str] = []
        while not self._live and (number := _MOVE_NUMBER.match(text := self._text(len(numbers)) or "")):
            if number[1] in numbers or not text.strip("012.") or not is_game_record(text.strip()):
                break
            numbers.append(number[1])
        return len(numbers)

    def _grid_length(self) -> int:
        """The lines of the grid that starts here, with what stands around it; 0 if none does."""
        top = self._past_title(0) if not self._live or self._awaits_a_grid() else 0
        if not self._opens(top):
            return 0
        above = {self._kind(at) for at in range(top)}
        end, rows = self._rows_from(top, _Kind.LABELS in above)
        if self._kind(top) is _Kind.DIGITS and not self._are_digits_a_grid(top, end, rows):
            return 0
        if all(_STORED_AS_FLOAT.fullmatch(self._text(at) or "") for at in range(top, end)):
            return 0
        return end if self._live else self._past_captions(end, titled=_Kind.PROSE in above)

    def _awaits_a_grid(self) -> bool:
        text, kind = (self._text(0) or "").strip(), self._kind(0)
        if kind is _Kind.LABELS:
            return not games_in(text, self._options)[0]
        return kind is _Kind.RULE or (kind is _Kind.PROSE and text.endswith(":"))

    def _opens(self, at: int) -> bool:
        kind, discs = self._seen(at)
        if kind is not _Kind.DIGITS:
            return kind is _Kind.ROW
        framed = at > 0 and self._kind(at - 1) is _Kind.RULE
        whole = len(discs) == self._options.geometry.width
        if self._live:
            return framed or (whole and not (self._options.zero_based or all(discs)))
        return framed or (not self._options.zero_based and (whole or not any(discs)))

    def _is_caption(self, at: int) -> bool:
        return self._kind(at) is _Kind.PROSE and not games_in(self._text(at), self._options)[1]

    def _rows_from(self, top: int, labelled: bool) -> tuple[int, list[tuple[bool, ...]]]:
        """Where the rows, rules and labels from here end, and where each row has discs."""
        rows: list[tuple[bool, ...]] = []
        footer = False
        for at in range(top, top + _MOST_GRID_LINES):
            kind, discs = self._seen(at)
            if kind in _ROWS:
                if footer or (kind is _Kind.DIGITS and rows and len(discs) != len(rows[0])):
                    break
                if len(rows) == self._options.geometry.height and self._starts_anew(rows, at):
                    break
                rows.append(discs)
            elif kind is _Kind.LABELS:
                if footer or (labelled and not self._live and self._kind(at + 1) in (_Kind.RULE, *_ROWS)):
                    break
                footer = True
            elif kind is not _Kind.RULE:
                break
        return at, rows

    def _starts_anew(self, rows: list[tuple[bool, ...]], at: int) -> bool:
        """Whether the row after a whole board's rows begins another board, and not a taller one's rest."""
        row = self._seen(at)[1]
        if self._options.geometry.width != len(row) <= MAX_WIDTH:  # a longer one is spaced out between bars
            return False
        discs = [sum(cells) for cells in (*rows, row)]
        if self._options.sized or discs not in (sorted(discs), sorted(discs, reverse=True)):
            return True
        return not self._live and all(self._kind(at + step) in _ROWS for step in range(len(rows)))

    def _are_digits_a_grid(self, top: int, end: int, rows: list[tuple[bool, ...]]) -> bool:
        """Lines of digits among lines of moves are moves, unless one of them is an empty row."""
        if len(rows) == 1 or all(map(all, rows)):
            return end - top > len(rows) or (top > 0 and self._kind(top - 1) is _Kind.RULE)
        among_moves = (top == 0 and self._after_moves) or _MOVES.fullmatch((self._text(end) or "").strip())
        return not among_moves or not all(map(any, rows))

    def _past_title(self, start: int) -> int:
        """Where the words, rules and labels from here end. One blank line may follow the words."""
        for at in range(start, start + _MOST_AROUND):
            apart = at > start and self._kind(at) is _Kind.BLANK and self._kind(at - 1) is _Kind.PROSE
            if not (self._kind(at) in _AROUND or self._is_caption(at) or (apart and not self._live)):
                break
        return at

    def _past_captions(self, end: int, titled: bool) -> int:
        """The end of a grid with the words under it, unless they are the next grid's title."""
        start = at = end + (self._kind(end) is _Kind.BLANK)
        while at < end + _MOST_AROUND and self._is_caption(at):
            at += 1
        touches_the_next = start > end and self._kind(at) in (*_AROUND, *_ROWS)
        is_title = touches_the_next or (titled and self._opens(self._past_title(start)))
        return end if at == start or (is_title and (start > end or self._kind(at) is not _Kind.BLANK)) else at


@lru_cache(maxsize=4096)
def _classify(text: str, options: Options) -> tuple[_Kind, tuple[bool, ...]]:
    """What a line may be in a drawing and, of a row, which cells hold discs."""
    if not text.strip():
        return _Kind.BLANK, ()
    line = spelled(text, options)
    cells = cells_of(line)
    if is_column_labels(cells):
        return _Kind.LABELS, ()
    if (framed := FRAMED.fullmatch(line)) and has_only_discs(framed[1]):
        return _Kind.ROW, tuple(symbol != " " for symbol in framed[1])
    if len(cells) > MIN_SIDE and cells[0].isdigit() and not any(map(str.isdigit, cells[1:])):
        cells = cells[1:]  # the row's number
    if MIN_SIDE <= len(cells) <= MAX_WIDTH + 1 and "/" not in line and _is_row(cells):
        discs = tuple(OWNERS.get(cell) != 0 for cell in cells)
        if set(cells) == {"-"} and len(cells) != options.geometry.width:
            return _Kind.RULE, ()
        return _Kind.DIGITS if "".join(cells_of(text.strip(" []"))).isdigit() else _Kind.ROW, discs
    if len(cells) == options.geometry.width and len(set(cells)) <= 2 and line.replace(" ", "").isalpha():
        return _Kind.DIGITS, (True,) * len(cells)
    if RULE.fullmatch(line) and len(line.strip()) >= 3:
        return _Kind.RULE, ()
    return _Kind.PROSE if is_prose(line) and line.lstrip()[:1] != "{" else _Kind.OTHER, ()


def _is_row(cells: list[str]) -> bool:
    """Whether these are cells, though a slip or a symbol of the user's own may be among them."""
    unknown = {cell for cell in cells if cell not in OWNERS}
    drawn = any(cell and OWNERS.get(cell) == 0 and cell not in "0-" for cell in cells)
    if not unknown or not drawn:
        return not unknown or (
            len(unknown) == 1 and sum(cell in ("X", "O") for cell in cells) == len(cells) - 1
        )
    return len(unknown) <= 2 and not any(map(str.isdigit, unknown))


def _open_brackets(text: str) -> int:
    return text.count("[") + text.count("{") - text.count("]") - text.count("}")
