"""Move lists: digits, letters, squares, numbered moves and links."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from marlin.errors import IllegalMoveError, InputError
from marlin.game.cells import column_names
from marlin.game.geometry import Geometry, parse_size
from marlin.game.moves import Game, played
from marlin.notation.boards import Convention, players_of
from marlin.notation.fields import with_fields
from marlin.notation.options import Options, Turn
from marlin.notation.spreadsheet import refuse_rounded, restore_digits
from marlin.notation.symbols import COLOURS
from marlin.notation.text import quote

_WINNERS = {"1-0": 1, "0-1": 2, "1/2-1/2": None, "½-½": None, "0.5-0.5": None}
_RESULT = re.compile(r"[\s,;]\(?(1-0|0-1|1/2-1/2|½-½|0\.5-0\.5|\*|(?:[0-9]+\. ?)?resigns?)\)?\Z")
_SEPARATORS = re.compile(r"[\s,;]+|(?<=\w)-(?=\w)")
_MOVE_NUMBER = re.compile(r"(?<![^\s,;])([0-9]{1,3})[.)]")
_MOVE = re.compile(r"([a-z])([0-9]{1,2})?[!?+#]*|([0-9]{1,2})(?:\.0*)?")
_SQUARE = re.compile(r"[a-z][0-9]{1,2}")
_WITH_SCORE = re.compile(
    r"(-|[a-lA-L]+|[0-9]+(?:\.[0-9]+)?(?:[eE]\+?[0-9]+)?)[ \t]+([+-]?[0-9]{1,4})(?:\.0+)?"
)
_LINK = re.compile(r"https?://|www\.|[^\s?#]*[?#](?:\S*&)?(?:pos|moves|game)=", re.IGNORECASE)


class Moves(NamedTuple):
    """Moves that are parsed, but not yet known to be a game: all numbers, all letters or all squares."""

    tokens: Sequence[str]
    geometry: Geometry
    zero_based: bool | None
    """None leaves it to the convention."""
    turn: Turn | None
    result: str = ""
    was_number: bool = False
    main_line: str = ""

    @staticmethod
    def of(tokens: Sequence[str], options: Options) -> "Moves":
        """Some moves, under the user's word."""
        return Moves(tokens, options.geometry, options.zero_based, options.turn)

    def lowest(self, convention: Convention) -> int:
        """The number of the leftmost column."""
        return 1 - (convention.zero_based if self.zero_based is None else self.zero_based)

    def game(self, convention: Convention) -> Game:
        """The game that the moves play."""
        geometry, moves, lowest = self.geometry, self.tokens, self.lowest(convention)
        if isinstance(moves, str) and moves.isdigit():
            refuse_rounded(moves, lowest == 0)
        if not (isinstance(moves, str) and lowest and not moves.strip(column_names(geometry.width))):
            moves = _move_string(self.tokens, geometry, lowest)
        won, ply = played(geometry, moves)[2], len(moves)
        winner = 2 - ply % 2 if won else None
        if not (won or ply == geometry.cells):
            self.first_colour(ply % 2, convention)
        elif _WINNERS.get(self.result, winner) != winner:
            ending = f"{'XO'[winner - 1]} wins" if winner else "the game is drawn"
            raise InputError(f"The result says {self.result}, but {ending} on move {ply}")
        return Game(moves, geometry.rules, main_line=self.main_line)

    def first_colour(self, lead: int, convention: Convention) -> int:
        """1, unless the turn names the wrong player where the first has `lead` discs more."""
        turn = self.turn
        if turn and turn.kind == "moves" and turn.value not in ("-1", *COLOURS):
            players = players_of(turn, convention.players_from_zero)
            if players and 1 + lead not in players:
                raise InputError(
                    f"{turn}, but by the moves it is the {('first', 'second')[lead]} player's turn"
                )
        return 1


def is_link(text: str) -> bool:
    """Whether the text is a web address, whole or from its path on."""
    return _LINK.match(text.lstrip("<")) is not None


def parse_link(text: str, options: Options) -> Moves:
    """The position in a link, and the first of the lines in its ``game``. The link is never opened."""
    from urllib.parse import parse_qsl

    query = parse_qsl("&".join(re.split("[?#]", text.strip("<>"))[1:]), keep_blank_values=True)
    main_line = dict(query).get("game", "").partition("-")[0]
    found = {value for name, value in query if name in ("pos", "moves")} or {main_line} - {""}
    if len(found) != 1 or len(text.split()) > 1:
        raise InputError("A link must hold one position, as pos=4453 or moves=4453")
    parse_size(dict(query).get("size", "7x6"))
    options = with_fields(query, options)._replace(zero_based=False)
    return parse_moves(found.pop().strip(), options)._replace(main_line=main_line)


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


def with_score(text: str, geometry: Geometry) -> tuple[str, int] | None:
    """The two fields of a line that may be moves and a reference score."""
    fields = _WITH_SCORE.fullmatch(text)
    if fields and (fields[2][0] in "+-" or int(fields[2]) <= (geometry.cells + 1) // 2):
        return fields[1], int(fields[2])
    return None


def is_spaced(text: str, geometry: Geometry) -> bool:
    """Whether a line may be columns with spaces between them. Two of them may also be `with_score`."""
    words = text.split()
    return len(words) > 1 and all(len(w) < 3 and w.isdecimal() and int(w) <= geometry.width for w in words)


def parse_moves(text: str, options: Options) -> Moves:
    """A list of moves, which may end with a score or with the game's result."""
    text, geometry = text.lower(), options.geometry
    if result := _RESULT.search(text):
        text = text[: result.start()].rstrip(" \t\n,;")
    if (scored := with_score(text, geometry)) and not is_spaced(text, geometry):
        text = scored[0]
    # On a wide board "10,0" is two moves.
    digits = restore_digits(text) if geometry.width <= 9 or "," not in text else None
    tokens: Sequence[str]
    if (
        digits is None
        and _is_numbered(text)
        and not re.fullmatch(r"[0-9]+\.[0-9]{3,}|[0-9]{2,}\.[0-9]+", text)
    ):
        tokens = _in_numbered_order(text)
    elif "\n" in text:
        raise InputError("The input has several lines that do not form a grid: give one position")
    else:
        tokens = [] if text == "-" else _tokens(digits or text)
        tokens = _split_run(tokens[0], geometry) if len(tokens) == 1 else tokens
    return Moves.of(tokens, options)._replace(result=result[1] if result else "", was_number=bool(digits))


def _tokens(text: str) -> list[str]:
    return [token for token in _SEPARATORS.split(text) if token]


def _split_run(run: str, geometry: Geometry) -> Sequence[str]:
    """The moves in text that has no separators."""
    if run.isascii() and run.isdigit():
        if geometry.width > 9:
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
    return run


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


def _move_string(tokens: Sequence[str], geometry: Geometry, lowest: int) -> str:
    moves, names = "", column_names(geometry.width)
    for number, token in enumerate(tokens[: geometry.cells + 1], 1):
        column, row = _column_and_row(token, number, geometry, lowest)
        if token[0].isdigit() != tokens[0][0].isdigit():
            raise IllegalMoveError(f"Invalid move {quote(token)}: the list mixes letters and numbers", number)
        moves += names[column]
        if row not in (None, landing := moves.count(names[column])):
            cause = f"A disc cannot land on {token[0]}{row}: it falls to {token[0]}{landing}"
            raise IllegalMoveError(cause, number)
    return moves


def _column_and_row(token: str, number: int, geometry: Geometry, lowest: int) -> tuple[int, int | None]:
    move = _MOVE.fullmatch(token)
    if move is None and token.isascii() and token.isdigit():
        raise IllegalMoveError(f"{quote(token)} is not one column: separate every move, or none", number)
    if move is None or (move[1] and ord(move[1]) - ord("a") >= geometry.width):
        kind = "character" if len(token) == 1 else "move"
        raise IllegalMoveError(f"Invalid {kind} {quote(token)} in move string", number)
    if move[1]:
        return ord(move[1]) - ord("a"), int(move[2]) if move[2] else None
    column = int(move[3]) - lowest
    if column < 0:
        raise IllegalMoveError("There is no column 0", number)
    if column >= geometry.width:
        kind = "character" if len(token) == 1 else "move"
        span = f"the columns are {lowest} to {geometry.width - 1 + lowest}"
        raise IllegalMoveError(f"Invalid {kind} {quote(token)} in move string: {span}", number)
    return column, None
