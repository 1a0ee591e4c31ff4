"""Reading and reviewing the games that a command is given: one in any notation, or a file of many."""

from collections.abc import Iterator, Sequence

import click

from marlin.cli.failures import warn
from marlin.cli.jobs import JobProgress
from marlin.cli.options import SECONDS
from marlin.cli.progress import SearchProgress
from marlin.cli.reading import names_file, read_file, read_text
from marlin.errors import InputError
from marlin.game.moves import Game
from marlin.notation.options import Options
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


def read_games(text: str, reading: Options) -> list[Position]:
    """The game that a text is, or the games in the file that it names; ``-`` is standard input."""
    if text != "-" and not names_file(text):
        return [_one_game(read_text(text, reading))]
    entries, source = list(read_file(text, reading)), "Standard input" if text == "-" else text
    if len(entries) == 1 and isinstance(game := entries[0].game, Game):
        return [_one_game(game)]
    games, problems = [], []
    for entry in entries:
        try:
            if isinstance(entry.game, InputError):
                raise entry.game
            if entry.recovered:
                raise InputError("A board has no move order to review")
            if (whole := entry.game.whole).moves:
                games.append(Position(whole.moves, *whole.rules))
        except InputError as error:
            problems.append(f"{source}, {entry.place}: {error}")
    if not games:
        raise InputError(f"No game to review: {(*problems, f'{source} has no moves')[0]}")
    if len(games) > 1 and all(game.ply <= 2 for game in games):
        raise InputError(
            f"{source} has a move or two in each row: if they are one game, put them on one line"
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


def _one_game(game: Game) -> Position:
    """The game, with a warning if it came as a board: a review judges the order of the moves."""
    if not (moves := game.whole.moves):
        raise InputError("The game has no moves to review")
    if game.recovered:
        warn(f"Note: A board has no move order: reviewing {moves}, which may not be the game")
    return Position(moves, *game.rules)
