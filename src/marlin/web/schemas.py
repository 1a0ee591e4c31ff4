"""The JSON of the API. Columns and rows count from 1, rows from the bottom."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from marlin.review.report import Motif, Verdict
from marlin.web.limits import Kind

Side = Literal["X", "O"]
Moves = Annotated[str, Field(description="The move string of the position.")]
Guesses = Annotated[
    list[float | None],
    Field(
        description="Not proven, and not scores: the points that the mover may expect of each column, where "
        "a win is 1 and a draw 0.5. Null where the outcome is proven, or there is no estimate."
    ),
]


class Problem(BaseModel):
    """Why a request got no answer."""

    error: Kind = Field(description="The kind of problem.")
    detail: str = Field(description="The cause, in one line.")
    choices: list[dict[str, Any]] = Field(
        [],
        description="Only where a text has several readings: each one's `label`, its `moves`, "
        "and the `options` to add to the request.",
    )


class OfRules(BaseModel):
    """An answer that names its rules. Its route leaves out the fields that are not set."""

    size: str = Field(description="The board's width and height, such as `7x6`.")
    connect: int = Field(4, description="The length of a winning line. Left out for the standard game.")
    cylinder: bool = Field(False, description="The board wraps round. Left out for the standard game.")


class Cell(BaseModel):
    """A place on the board."""

    column: int = Field(description="From 1, at the left.")
    row: int = Field(description="From 1, at the bottom.")


class Board(OfRules):
    """The facts of a position that need no search."""

    moves: Moves
    width: int = Field(description="The number of columns.")
    height: int = Field(description="The number of rows.")
    ply: int = Field(description="The number of discs.")
    player: Side = Field(description="The side to move.")
    is_over: bool = Field(description="There is a winning line, or the board is full.")
    winner: Side | None = Field(description="Null unless there is a winning line.")
    legal_moves: list[int] = Field(description="The columns that can be played.")
    grid: list[list[int]] = Field(description="Top row first: 0 for empty, 1 for X, 2 for O.")
    last_cell: Cell | None = Field(description="Where the last disc fell. Null on the empty board.")
    winning_cells: list[Cell] = Field(description="The discs of every winning line.")
    threats: dict[Side, list[Cell]] = Field(description="The empty cells that would complete a winning line.")


class Notation(BaseModel):
    """A position in any notation, and what settles its doubts."""

    model_config = ConfigDict(extra="forbid")

    text: str = Field(
        description="Moves, squares, a link, a grid or an array.", examples=["1. d1 d2 2. e1 c1"]
    )
    size: str | None = Field(None, description="The board must have this size.", examples=[None])
    connect: int | None = Field(None, description="A winning line must have this length.", examples=[None])
    cylinder: bool | None = Field(None, description="The board must wrap, or must not.", examples=[None])
    default_size: str | None = Field(
        None, description="The size, unless a link or a grid shows another.", examples=[None]
    )
    default_connect: int | None = Field(
        None, description="The length of a winning line, unless the text states it.", examples=[None]
    )
    default_cylinder: bool | None = Field(
        None, description="Whether the board wraps, unless the text states it.", examples=[None]
    )
    field: str | None = Field(
        None, description="The field of a record that holds the position.", examples=[None]
    )
    layout: str | None = Field(None, description="How an array holds the board.", examples=[None])
    zero_based: bool = Field(False, description="The columns of a move list count from 0.")
    first: str | None = Field(None, description="The symbol of the first player in a grid.", examples=[None])
    symbols: str | None = Field(None, description="An empty cell, X and O, such as `.,0,1`.", examples=[None])
    planes: str | None = Field(None, description="What each plane holds, such as `x,o`.", examples=[None])
    bottom_first: bool = Field(False, description="The bottom of the board comes first.")
    top_first: bool = Field(False, description="The top of the board comes first.")
    column_major: bool = Field(False, description="The cells run column by column.")


class Reading(BaseModel):
    position: Board = Field(description="The position that was read.")
    recovered: bool = Field(
        description="The text was a board, so the move order is only one that reaches it."
    )
    assumptions: list[str] = Field(description="What had to be assumed. Show it to the user.")


class Result(BaseModel):
    """What is proven of a score, for the side to move."""

    lower: int = Field(description="The score is at least this.")
    upper: int = Field(description="The score is at most this.")
    proven: bool = Field(description="The bounds meet: they are the score.")
    outcome: Literal["win", "draw", "loss"] | None = Field(description="Null unless it is proven.")
    moves_to_win: int | None = Field(description="The winner's own moves from here, if that is proven.")
    text: str = Field(description="The result in words, such as `X wins in 4 moves`.")


class Analysis(OfRules):
    """The result of every move."""

    moves: Moves
    proven: bool = Field(description="Every score is proven.")
    scores: list[int | None] | None = Field(description="Null unless `proven`. A full column's is null.")
    best_moves: list[int] = Field(description="The columns that are proven to be best.")
    result: Result = Field(description="Of the position, under perfect play.")
    columns: list[Result | None] = Field(description="From the left. Null for a full column.")
    estimates: Guesses


class Scores(BaseModel):
    """The answer that gamesolver.org gives."""

    pos: str = Field(description="The moves, as they were asked.")
    score: list[int] = Field(description="One for each column. 100 marks a full one.")


class Line(OfRules):
    moves: Moves
    columns: list[int] = Field(description="Perfect play from the position to the end of the game.")


class Move(OfRules):
    moves: Moves
    column: int = Field(description="The column to play.")
    proven: bool = Field(description="No other move scores higher.")


class Marks(BaseModel):
    """What to draw."""

    motif: Motif | None = Field(description="The kind of reason, if it has one.")
    cells: list[str] = Field(description="The cells that the reason speaks of, such as `d1`.")
    line: list[int] = Field(description="The columns that show the reason, from before this move.")
    pairs: list[list[str]] = Field(
        description="In the reason's pairing, a disc on one cell of a pair is answered with the other."
    )
    held: list[str] = Field(description="The cells that the reason's pairing gets by following up.")


class Destination(Marks):
    """Where one line of best play first shows a motif. It is an example, not the proof."""

    player: Side = Field(description="Whose motif it is.")
    text: str = Field(description="The same in words.")


class Reason(Marks):
    reason: str = Field(description="Why, in words.")
    leads_to: Destination | None = Field(description="Where best play leads, if the motif is only `line`.")


class Advice(Reason, OfRules):
    """A best move, and why it is best."""

    moves: Moves
    column: int = Field(description="A column that is proven to be best.")


class ReviewedMove(Reason):
    """Scores are for the player who moved, and null where they are not proven."""

    number: int = Field(description="The move's place in the game, from 1.")
    player: Side = Field(description="Who moved.")
    column: int = Field(description="The column played.")
    score: int | None = Field(description="Of this move.")
    best_score: int | None = Field(description="Of a best move.")
    best_moves: list[int] = Field(description="The columns that are proven to be best, from the left.")
    better_moves: list[int] = Field(description="The columns that are proven to beat this move, best first.")
    scores: list[int | None] = Field(description="Of every column. A full one's is null.")
    estimates: Guesses
    verdict: Verdict = Field(description="The judgement on the move.")
    missed: Reason | None = Field(description="Of a win turned into a loss: the win that the player had.")
    allowed: Reason | None = Field(description="Of a win turned into a loss: the opponent's win.")
    proven: bool = Field(description="The score of every column is proven.")


class Review(OfRules):
    """What `marlin review --json` prints."""

    game: str = Field(description="The moves of the game.")
    result: str | None = Field(description="`1-0`, `0-1` or `1/2-1/2`. Null for an unfinished game.")
    moves: list[ReviewedMove] = Field(description="The review of each move, in order.")
    deciding_move: int | None = Field(description="The last move that changed the outcome.")
    accuracy: dict[Side, float | None] = Field(
        description="Each side's percentage of best moves. Null with no move to judge."
    )
    chart: list[int | None] = Field(description="The score for X after each move.")
    proven: bool = Field(description="Every score is proven.")


class Info(OfRules):
    """The server. Its rules are those of a request that names none."""

    version: str = Field(description="Marlin's version.")
    levels: list[str] = Field(description="The opponent's levels, from level 1.")
    layouts: list[str] = Field(description="The array layouts that `/api/parse` takes.")
    limits: dict[str, int | float] = Field(
        description="`seconds` for a search, `searches` at once, places in the `queue`, "
        "`body_bytes` and `url_bytes`. A board's sides are at least `min_side`, "
        "its width at most `max_width`, and width * (height + 1) at most `bits`. "
        "A winning line has `min_connect` to `max_connect` discs."
    )
    offered: list[str] | None = Field(description="The rules on offer. Null: any within the limits.")
    running: int = Field(description="Searches under way.")
    waiting: int = Field(description="Requests in the queue.")
    compiling: str | None = Field(
        description="The rules whose kernels are being compiled, such as `9x6 connect-5`."
    )
