"""``marlin drill``."""

import click

from marlin.cli.games import players_option, read_games, reviews_of, time_limit_option
from marlin.cli.options import reading_options, solver_options
from marlin.cli.progress import SearchProgress
from marlin.notation.options import Options
from marlin.practice.finding import mistakes_in
from marlin.practice.puzzle import puzzle_at
from marlin.practice.repertoire import MOST_MOVES, repertoire
from marlin.review.searches import Searches
from marlin.solver.settings import Settings


@click.command()
@click.option("--from", "source", metavar="FILE", help="First add the mistakes in these games, or in one.")
@click.option(
    "--repertoire",
    "moves",
    type=click.IntRange(0, MOST_MOVES),
    metavar="MOVES",
    help=f"First set a repertoire for so many moves of X's, at most {MOST_MOVES}. 0 removes it.",
)
@click.option(
    "--count",
    type=click.IntRange(min=0),
    default=20,
    show_default=True,
    metavar="N",
    help="The most drills to do.",
)
@players_option
@time_limit_option
@reading_options
@solver_options
def command(
    source: str | None,
    moves: int | None,
    count: int,
    players: tuple[int, ...],
    time_limit: float,
    reading: Options,
    settings: Settings,
) -> None:
    """Drill what is due, of your mistakes and your repertoire.

    Each position comes back sooner if you fail it, and later if you solve it.
    """
    from marlin.cli.practice import Practice
    from marlin.practice.progress import Drill, Progress

    if source is None and len(players) == 1:
        raise click.UsageError("--as needs --from.")
    solver, progress, geometry = settings.solver(), Progress(), settings.geometry
    totals = progress.totals()
    if not (totals.drills or totals.damaged) and source is None and moves is None:
        print("Nothing to drill yet. Add your mistakes with --from GAME, or an opening with --repertoire 4.")
        return
    if source is not None:
        reviews = reviews_of(read_games(source, reading), solver, time_limit)
        drills = [Drill(position, "mistake") for position in mistakes_in(reviews, players)]
        print(f"Mistakes that changed the outcome: {len(drills)}. New drills: {progress.add(drills)}.")
    if moves is not None:
        with SearchProgress("Choosing a repertoire") as shown:
            decisions = repertoire(geometry, moves, Searches(solver, progress=shown)) if moves else {}
        new, gone = progress.set_repertoire(decisions, geometry.rules)
        removed = f" Removed: {gone}." if gone else ""
        print(f"Decisions in the repertoire: {len(decisions)}. New drills: {new}.{removed}")
        if moves:
            print("Everywhere else: win at once, or block, or play nearest the centre.")
    searches = Searches(solver)
    practice = Practice(searches, progress)
    for number in range(1, count + 1):
        drill = progress.next_due()
        if drill is None:
            break
        puzzle = puzzle_at(drill.position, searches, drill.answer)
        if not practice.solve(f"Drill {number} ({drill.source})", puzzle, drill=True):
            break
    practice.print_totals()
