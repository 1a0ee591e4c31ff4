"""``marlin review``."""

import json
import sys

import click

from marlin.cli.games import players_option, read_games, reviews_of, time_limit_option
from marlin.cli.options import reading_options, solver_options
from marlin.notation.options import Options
from marlin.review.summary import Summary
from marlin.solver.settings import Settings


@click.command()
@click.argument("words", nargs=-1, metavar="GAME|FILE")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@players_option
@time_limit_option
@reading_options
@solver_options
def command(
    words: tuple[str, ...],
    as_json: bool,
    players: tuple[int, ...],
    time_limit: float,
    reading: Options,
    settings: Settings,
) -> None:
    """Review a game: a verdict on each move, the better moves, and why.

    GAME is a move list such as 4433221, a link or a Kaggle replay. It may also be a file that
    holds one, or come on stdin. A FILE of many games is summed up, as is one game with --as.
    """
    if not words and sys.stdin.isatty():
        raise click.UsageError("Missing GAME: moves such as 4433221, a link or a file.")
    games = read_games(" ".join(words) if words else "-", reading)
    reviews = reviews_of(games, settings.solver(), time_limit)
    result = reviews[0] if len(reviews) == 1 and len(players) == 2 else Summary(reviews, players)
    if as_json:
        print(json.dumps(result.to_dict()))
        return
    from marlin.cli.display import board_text, console, status_text
    from marlin.cli.review_text import review_text, summary_text

    if isinstance(result, Summary):
        console().print(summary_text(result))
    else:
        console().print(board_text(result.game), status_text(result.game), review_text(result), sep="\n\n")
