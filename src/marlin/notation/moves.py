"""Move lists: digits, letters, squares, numbered moves and links."""

import re

from marlin.errors import IllegalMoveError, InputError
from marlin.game.cells import column_names
from marlin.game.geometry import Geometry, parse_size
from marlin.notation.reading import Options, Reading
from marlin.notation.rules import with_rule, with_size
from marlin.notation.spreadsheet import refuse_rounded, restore_digits
from marlin.notation.text import quote
from marlin.position import Position

_WINNERS = {"1-0": 1, "0-1": 2, "1/2-1/2": None, "½-½": None, "0.5-0.5": None}
_RESULT = re.compile(r"[\s,;]\(?(1-0|0-1|1/2-1/2|½-½|0\.5-0\.5|\*|(?:[0-9]+\. ?)?resigns?)\)?\Z")
_SEPARATORS = re.compile(r"[\s,;]+|(?<=\w)-(?=\w)")
_MOVE_NUMBER = re.compile(r"(?<![^\s,;])([0-9]{1,3})[.)]")
_MOVE = re.compile(r"([a-z])([0-9]{1,2})?[!?+#]*|([0-9]{1,2})(?:\.0*)?")
_SQUARE = re.compile(r"[a-z][0-9]{1,2}")
_WITH_SCORE = re.compile(r"([0-9]+|[a-l]{2,})[ \t]+([+-]?[0-9]{1,2})")
_LINK = re.compile(r"https?://|www\.|[^\s?#]*[?#](?:\S*&)?(?:pos|moves)=", re.IGNORECASE)


def is_link(text: str) -> bool:
    """Whether the text is a web address, whole or from its path on."""
    return _LINK.match(text.lstrip("<")) is not None


def read_link(text: str, options: Options) -> Reading:
    """The position in a link's ``pos`` or ``moves`` parameter. The link is never opened."""
    from urllib.parse import parse_qs

    query = parse_qs("&".join(re.split("[?#]", text.strip("<>"))[1:]), keep_blank_values=True)
    found = {*query.get("pos", ()), *query.get("moves", ())}
    if len(found) != 1 or len(text.split()) > 1:
        raise InputError("A link must hold one position, as pos=4453 or moves=4453")
    for size in map(parse_size, query.get("size", ())):
        options = with_size(options, size, "link")
    for name in ("connect", "cylinder"):
        for value in query.get(name, ()):
            options = with_rule(options, name, value, f"the link's {name}")
    reading = read_moves(found.pop().strip(), options._replace(zero_based=False))
    return reading.assuming("Assumed that the link counts columns from 1") if options.zero_based else reading


def is_game_record(text: str) -> bool:
    """Whether the text has move numbers or a result, as no grid has."""
    if "\n" in text:  # a row such as 10.01.0 is no numbered move
        return _is_numbered(text) and bool(text.strip("012.\n"))
    return _is_numbered(text) or _RESULT.search(text.lower()) is not None


def _is_numbered(text: str) -> bool:
    """Whether the text starts as ``1. d1 d2`` or ``1.4 2.4`` do, and not as a row of a grid."""
    number = _MOVE_NUMBER.match(text)
    moves = _tokens(text[number.end() :].lower()) if number else []
    return bool(moves) and moves[0].strip("0") != "" and _MOVE.fullmatch(moves[0]) is not None


def read_moves(text: str, options: Options) -> Reading:
    """The position after a list of moves, which may end with the game's result."""
    text = text.lower()
    result = _RESULT.search(text)
    if result is None:
        return _read_list(text, options)
    reading = _read_list(text[: result.start()].rstrip(" \t\n,;"), options)
    position = reading.position
    if position.is_over and _WINNERS.get(result[1], position.winner) != position.winner:
        ending = f"{'XO'[position.winner - 1]} wins" if position.winner else "the game is drawn"
        raise InputError(f"The result says {result[1]}, but {ending} on move {position.ply}")
    return reading


def _read_list(text: str, options: Options) -> Reading:
    geometry = options.geometry
    if text in ("", "-"):
        return Reading(Position("", *geometry.rules))
    # On a wide board "10,0" is two moves.
    digits = restore_digits(text) if geometry.width <= 9 or "," not in text else None
    if digits is not None:
        reading = Reading(play(_split_run(digits, options), options))
        if options.zero_based:
            return reading.assuming(f"Assumed that the number {quote(text)} has lost no leading 0")
        return reading
    if _is_numbered(text) and not re.fullmatch(r"[0-9]+\.[0-9]{3,}|[0-9]{2,}\.[0-9]+", text):
        return Reading(play(_in_numbered_order(text), options))
    if "\n" in text:
        raise InputError("The input has several lines that do not form a grid: give one position")
    if (scored := _WITH_SCORE.fullmatch(text)) and _is_score(scored[1], scored[2], geometry):
        reading = Reading(play(_split_run(scored[1], options), options))
        return reading.assuming(f"Assumed that the final {scored[2]} is a score, not a move")
    tokens = _tokens(text)
    return Reading(play(_split_run(tokens[0], options) if len(tokens) == 1 else tokens, options))


def _tokens(text: str) -> list[str]:
    return [token for token in _SEPARATORS.split(text) if token]


def _is_score(moves: str, number: str, geometry: Geometry) -> bool:
    """Whether two fields are moves and a reference score, as opposed to two moves."""
    one_move = moves.isdigit() and len(moves) <= len(str(geometry.width))
    return abs(int(number)) <= (geometry.cells + 1) // 2 and (number[0] in "+-" or not one_move)


def _split_run(run: str, options: Options) -> list[str]:
    """The moves in text that has no separators."""
    if run.isascii() and run.isdigit():
        refuse_rounded(run, bool(options.zero_based))
        if options.geometry.width > 9:
            if len(run) > 1 and run not in ("10", "11", "12"):
                raise InputError(
                    f"{quote(run)} is ambiguous on a board wider than nine columns: "
                    "use letters, or put commas between the numbers"
                )
            return [run]
    elif re.fullmatch(r"[0-9]+\.[0-9.]+", run):
        raise InputError(f"{quote(run)} is not a whole number, so it is not a list of moves")
    elif "".join(squares := _SQUARE.findall(run)) == run:
        return squares
    return list(run)


def _in_numbered_order(text: str) -> list[str]:
    """The moves of a numbered list, oldest first. A number stands for one move or for a pair."""
    pieces = _MOVE_NUMBER.split(text)[1:]
    turns = sorted(
        (int(number), _tokens(moves)) for number, moves in zip(pieces[::2], pieces[1::2], strict=True)
    )
    size = min(2, max(len(moves) for _, moves in turns))
    for expected, (number, moves) in enumerate(turns, 1):
        if number != expected:
            fault = f"{expected} is missing" if number > expected else f"{number} is out of place"
            raise InputError(f"Move number {fault}: the numbers must run from 1, each once")
        if len(moves) > size or (len(moves) < size and number < len(turns)):
            raise InputError(f"Move number {number} has {len(moves)} moves where {size} belong")
    return [move for _, moves in turns for move in moves]


def play(tokens: list[str], options: Options) -> Position:
    """The position after these moves: all numbers, all letters or all squares."""
    geometry = options.geometry
    position = Position("", *geometry.rules)
    heights = [0] * geometry.width
    for number, token in enumerate(tokens, 1):
        column, row = _column_and_row(token, number, geometry, bool(options.zero_based))
        if token[0].isdigit() != tokens[0][0].isdigit():
            raise IllegalMoveError(f"Invalid move {quote(token)}: the list mixes letters and numbers", number)
        position = position.play(column)
        heights[column] += 1
        if row not in (None, heights[column]):
            landing = f"{token[0]}{heights[column]}"
            raise IllegalMoveError(f"A disc cannot land on {token[0]}{row}: it falls to {landing}", number)
    return position


def _column_and_row(token: str, number: int, geometry: Geometry, zero_based: bool) -> tuple[int, int | None]:
    move = _MOVE.fullmatch(token)
    if move is None and token.isascii() and token.isdigit():
        raise IllegalMoveError(f"{quote(token)} is not one column: separate every move, or none", number)
    if move is None or (move[1] and ord(move[1]) - ord("a") >= geometry.width):
        kind = "character" if len(token) == 1 else "move"
        raise IllegalMoveError(f"Invalid {kind} {quote(token)} in move string", number)
    if move[1]:
        return ord(move[1]) - ord("a"), int(move[2]) if move[2] else None
    lowest = 0 if zero_based else 1
    column = int(move[3]) - lowest
    if column < 0:
        raise IllegalMoveError("There is no column 0: if the columns count from 0, give --zero-based", number)
    if column >= geometry.width:
        kind = "character" if len(token) == 1 else "move"
        span = f"the columns are {lowest} to {geometry.width - 1 + lowest}"
        raise IllegalMoveError(f"Invalid {kind} {quote(token)} in move string: {span}", number)
    return column, None


def is_plain(text: str, geometry: Geometry) -> bool:
    """Whether the text is a move string just as `Position` takes it."""
    return len(text) < geometry.cells and not text.strip(column_names(geometry.width))
