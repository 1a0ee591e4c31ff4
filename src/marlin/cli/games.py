"""Reading and reviewing the games that a command is given: one in any notation, or a file of many."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import click

from marlin.cli.failures import warn
from marlin.cli.jobs import JobProgress
from marlin.cli.options import SECONDS, Notation, Settings
from marlin.cli.progress import SearchProgress
from marlin.cli.reading import names_file, text_of
from marlin.errors import InputError
from marlin.notation import Reading, read_position
from marlin.position import Position
from marlin.review import Review, ReviewedMove, review_game
from marlin.solver import Solver

time_limit_option = click.option(
    "--time-limit",
    type=SECONDS,
    default=60,
    show_default=True,
    help="For the review of each game. What is not proven by then is marked.",
)

players_option = click.option(
    "--as",
    "players",
    type=click.Choice(["X", "O"], case_sensitive=False),
    callback=lambda context, option, side: ("XO".index(side) + 1,) if side else (1, 2),
    help="Count only this player's moves.  [default: both]",
)


def read_games(text: str, notation: Any, settings: Settings | None = None) -> list[Position]:
    """The game that a text is, or the games in the file that it names; ``-`` is standard input."""
    settings = settings or Settings(size=notation.size)
    try:
        return [_one_game(text_of(text) if text == "-" or names_file(text) else text, notation, settings)]
    except InputError as error:
        as_one = error
        if not (names_file(text) and os.path.isfile(text)):
            raise
        entries = list(notation.read_file(text, settings.size))
        if len(entries) < 2 and not any(isinstance(entry.reading, Reading) for entry in entries):
            raise
    games, problems = [], []
    for place, _, reading in entries:
        if isinstance(reading, InputError):
            problems.append(f"{text}, {place}: {reading}")
        elif reading.recovered:
            problems.append(f"{text}, {place}: A board has no move order to review")
        elif reading.position.ply:
            games.append(reading.position)
    if not games:
        raise InputError(
            f"No game to review. Read by rows: {(*problems, 'no moves')[0]}. Read as one game: {as_one}"
        )
    for problem in problems:
        warn(f"Skipped: {problem}")
    return games


def reviews_of(games: Sequence[Position], solver: Solver, time_limit: float) -> list[Review]:
    """Review every game, with a progress bar on the terminal if there are several."""
    if len(games) == 1:
        return [review_with_progress(games[0], solver, time_limit)]
    reviews = []
    with JobProgress("Reviewing") as progress:
        for game in games:
            _load(game, solver, time_limit)
            reviews.append(review_game(game, solver, time_limit=time_limit))
            progress(len(reviews), len(games))
    return reviews


def moves_of(
    games: Sequence[Position], players: tuple[int, ...], solver: Solver, time_limit: float
) -> Iterator[ReviewedMove]:
    """The moves of these players, each game reviewed when its turn comes."""
    for game in games:
        yield from (
            move for move in review_with_progress(game, solver, time_limit).moves if move.player in players
        )


def review_with_progress(game: Position, solver: Solver, time_limit: float, start: int = 0) -> Review:
    """Review a game, showing any long search on the terminal."""
    _load(game, solver, time_limit, start)
    with SearchProgress("Reviewing") as progress:
        return review_game(game, solver, start=start, time_limit=time_limit, progress=progress)


def _load(game: Position, solver: Solver, time_limit: float, start: int = 0) -> None:
    """A first compile must not use up the time."""
    if time_limit and not review_game(game, solver, start=start, time_limit=0).proven:
        solver.load(*game.rules)


def _one_game(text: str, notation: Notation, settings: Settings) -> Position:
    """The game, with a warning if it came as a board: a review judges the order of the moves."""
    width, height = (settings.size.width, settings.size.height) if settings.size else (None, None)
    reading = read_position(text, width=width, height=height, **dict(list(notation._asdict().items())[:-2]))
    if not reading.position.ply:
        raise InputError("The game has no moves to review")
    for assumption in reading.assumptions:
        warn(f"Note: {assumption}")
    if reading.recovered:
        warn(
            f"Note: A board has no move order: reviewing {reading.position.moves}, which may not be the game"
        )
    return reading.position
