"""``marlin puzzles``."""

import json
from itertools import islice
from typing import get_args

import click

from marlin.cli.failures import warn
from marlin.cli.games import moves_of, players_option, read_games, time_limit_option
from marlin.cli.jobs import JobProgress
from marlin.cli.options import reading_options, solver_options
from marlin.notation.options import Options
from marlin.practice.finding import from_mistakes, generated
from marlin.practice.puzzle import Difficulty
from marlin.review.report import Kind
from marlin.review.searches import Searches
from marlin.solver.settings import Settings

_MOTIFS = {motif.replace(" ", "-"): motif for motif in get_args(Kind)}


@click.command()
@click.option(
    "--count",
    type=click.IntRange(1, 100_000),
    default=10,
    show_default=True,
    metavar="N",
    help="How many puzzles.",
)
@click.option("--seed", type=int, help="Make the puzzles repeatable.")
@click.option(
    "--motif",
    type=click.Choice(list(_MOTIFS)),
    callback=lambda context, option, name: _MOTIFS.get(name),
    help="Only puzzles of this motif.",
)
@click.option(
    "--difficulty", type=click.Choice(get_args(Difficulty)), help="Only puzzles of this difficulty."
)
@click.option(
    "--from", "source", metavar="FILE", help="Draw them from the mistakes in these games, or in one."
)
@click.option("--json", "as_json", is_flag=True, help="Print the puzzles as one JSON object.")
@players_option
@time_limit_option
@reading_options
@solver_options
def command(
    count: int,
    seed: int | None,
    motif: Kind | None,
    difficulty: Difficulty | None,
    source: str | None,
    as_json: bool,
    players: tuple[int, ...],
    time_limit: float,
    reading: Options,
    settings: Settings,
) -> None:
    """Solve puzzles, new or from your own games, with hints.

    Each has one solution. One that you fail comes back in `marlin drill`.
    """
    solver = settings.solver()
    searches = Searches(solver)
    if source is not None:
        moves = moves_of(read_games(source, reading), players, solver, time_limit)
        puzzles = from_mistakes(moves, searches, motif, difficulty)
    elif len(players) == 1:
        raise click.UsageError("--as needs --from.")
    else:
        puzzles = generated(settings.geometry, searches, seed, motif, difficulty)
    numbered, number = enumerate(islice(puzzles, count), 1), 0
    if as_json:
        found = []
        with JobProgress("Finding puzzles") as progress:
            for number, puzzle in numbered:
                found.append(puzzle.to_dict())
                if source is None:
                    progress(number, count)
        print(json.dumps({"puzzles": found}))
    else:
        from marlin.cli.practice import Practice
        from marlin.practice.progress import Progress

        practice = Practice(searches, Progress())
        for number, puzzle in numbered:
            if not practice.solve(f"Puzzle {number} ({puzzle.difficulty})", puzzle, drill=False):
                break
        practice.print_totals()
    if not number:
        warn("Note: No mistake in these games makes such a puzzle. `marlin drill --from` takes them all.")
