"""Bringing the lines of a drawn board into one spelling, and splitting them into cells."""

import re

from marlin.game.geometry import MIN_SIDE
from marlin.notation.options import Options
from marlin.notation.symbols import CHAT_CODES, NUMBER, OWNERS, symbol_of

Row = list[str]

RULE = re.compile(r"[-+=_~#*|:\\/‾¯\u2500-\u257f\s]*|```\w*")
FRAMED = re.compile(r"\s*\|([^|]{4,})\|\s*")
"""A line with a bar at each end and none between."""

_BARS = str.maketrans(dict.fromkeys("│┃║¦", "|") | {"\u20e3": " ", "🔟": "10 "})
_BRACKETS = str.maketrans("[]", "  ")
_CHAT_CODE = re.compile(r":([a-z_]+):")
_ROW_LABEL = re.compile(r"\A *[0-9]{1,2} *(?=\|.*\|)|(?<=\|) *[0-9]{1,2} *\Z|\bROW [0-9]{1,2} *\Z")


def grid_lines(text: str, options: Options) -> list[str]:
    """The lines of a drawing, in one spelling. On a single line, ``/`` or ``\\n`` may end a row."""
    lines = text.split("\n") if "\n" in text else re.split(r"/|\\n", text)
    return _with_blanks_marked([spelled(line, options) for line in lines], options.geometry.width)


def spelled(line: str, options: Options) -> str:
    """One line in upper case, with plain bars, and with the user's own symbols as ``.``, ``X`` and ``O``."""
    line = _CHAT_CODE.sub(lambda code: CHAT_CODES.get(code[1], code[0]), line)
    line = line.translate(_BARS).translate(_BRACKETS).upper()
    if options.symbols:
        usual = dict(zip(options.symbols, ".XO", strict=True))
        if FRAMED.fullmatch(line) and "" in usual and set(line) <= {*usual, " ", "|"}:
            return "".join(usual.get(symbol, symbol) for symbol in line)
        for cells in (cells_of(line), [symbol_of(word) for word in re.findall(r"[^\s|,;]+", line)]):
            if len(cells) >= MIN_SIDE and usual.keys() >= set(cells):
                return "".join(map(usual.__getitem__, cells))
    return line


def cells_of(line: str) -> Row:
    """The symbols in one line. Between bars, commas or tabs, a blank is a cell too."""
    if line.count("|") in (1, 2, 3) or re.search(r"ROW |\A *[3-9] *\|", line):
        line = _ROW_LABEL.sub("", line)
    for separator in "|,;\t":
        if line.count(separator) >= MIN_SIDE - 1:
            line = line.strip(" ")
            if separator == "|":
                line = line.strip().removeprefix("|").removesuffix("|")
            return [symbol_of(cell) for cell in line.split(separator)]
    words = line.replace("|", " ").split()
    if len(words) >= MIN_SIDE and all(NUMBER.fullmatch(word) or word.isdigit() for word in words):
        return [symbol_of(word) for word in words]
    return list("".join(words))


def is_column_labels(row: Row) -> bool:
    """Whether cells count the columns, from 1, from 0 or from A."""
    labels = "".join(row)
    return len(labels) >= MIN_SIDE and any(
        order.startswith(labels) for order in ("123456789101112", "01234567891011", "ABCDEFGHIJKL")
    )


def has_only_discs(inside: str) -> bool:
    """Whether the text between two bars has nothing but discs and spaces."""
    return all(symbol == " " or OWNERS.get(symbol) for symbol in inside)


def _with_blanks_marked(lines: list[str], width: int) -> list[str]:
    """Where spaces stand both for empty cells and between cells, find the cells by their places."""
    framed = {at: found[1] for at, line in enumerate(lines) if (found := FRAMED.fullmatch(line))}
    rows = {at: inside for at, inside in framed.items() if has_only_discs(inside)}
    others = [inside for at, inside in framed.items() if at not in rows and not RULE.fullmatch(inside)]
    lengths = set(map(len, rows.values()))
    if len(lengths) != 1 or not all(is_column_labels(cells_of(inside)) for inside in others):
        return lines
    if any(set(inside) & set("._") for inside in framed.values()):  # empty cells have a symbol
        return lines
    width = next((len(row) for row in map(cells_of, lines) if is_column_labels(row)), width)
    length, taken = lengths.pop(), {at for row in rows.values() for at, cell in enumerate(row) if cell != " "}
    for pitch in (2, 1, 3, 4):
        margins = length - (width - 1) * pitch - 1
        for start in {margins // 2, (margins + 1) // 2} if 0 <= margins <= pitch + 1 else ():
            places = range(start, start + width * pitch, pitch)
            if taken <= set(places) and (pitch > 1 or margins % 2 == 0):
                marked = {at: "".join(row[place] for place in places) for at, row in rows.items()}
                return [marked[at].replace(" ", ".") if at in rows else line for at, line in enumerate(lines)]
    return lines
