"""``marlin generate``."""

from pathlib import Path

import click

from marlin.cli.failures import warn
from marlin.cli.jobs import JobProgress, scheduler_option
from marlin.cli.options import solver_options
from marlin.datasets.generating.plan import SPLITS, Plan, first_easy_ply, last_rich_ply
from marlin.solver.settings import Settings

_USUAL_SHARE = 0.1


@click.command()
@click.option("--count", "-n", type=int, required=True, metavar="N", help="Positions to generate.")
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="OUT",
    help="The file to write: .npz, .parquet, .jsonl, .csv, .tsv (text also with .gz); - for stdout.",
)
@click.option("--seed", default=0, show_default=True, metavar="N", help="The same seed gives the same file.")
@click.option(
    "--play",
    type=click.Choice(["random", "strong"]),
    default="random",
    show_default=True,
    help="How the positions are reached.",
)
@click.option("--min-ply", type=click.IntRange(min=0), metavar="N", help="No position has fewer discs.")
@click.option("--max-ply", type=int, metavar="N", help="No position has more discs.")
@click.option(
    "--test-share",
    default=_USUAL_SHARE,
    show_default=True,
    metavar="SHARE",
    help="Of rows whose split is test.",
)
@click.option(
    "--validation-share",
    type=float,
    metavar="SHARE",
    help="Of rows whose split is validation.  [default: the test share, up to 0.1]",
)
@click.option(
    "--cells",
    metavar="LAYOUT",
    help="Add a column for each cell, in the uci, kaggle, signed or columns layout.",
)
@solver_options
@scheduler_option
@click.option("--force", is_flag=True, help="Replace OUT, or another job's unfinished work for it.")
def command(
    count: int,
    output: str,
    seed: int,
    play: str,
    min_ply: int | None,
    max_ply: int | None,
    test_share: float,
    validation_share: float | None,
    cells: str | None,
    settings: Settings,
    scheduler: str | None,
    force: bool,
) -> None:
    """Make a labelled data set, balanced over plies and outcomes.

    The positions are distinct, and none is another's mirror image. Each row has its moves, its split
    (train, validation or test), the number of its game, and the labels of `marlin label`. Each
    validation or test row comes from a game of its own.

    If the job is interrupted or killed, run the same command again to resume it.
    """
    from marlin.datasets.generating.run import generate_file

    geometry = settings.geometry
    first = max(1, first_easy_ply(geometry) if min_ply is None else min_ply)
    last = max(first, last_rich_ply(geometry)) if max_ply is None else max_ply
    if validation_share is None:
        validation_share = max(0, min(_USUAL_SHARE, test_share, 1 - test_share))
    plan = Plan(geometry, count, seed, first, last, play == "strong", test_share, validation_share)
    with JobProgress("Generating") as bar:
        generate_file(
            Path(output),
            plan,
            settings,
            cells=cells,
            scheduler=scheduler,
            force=force,
            notify=lambda note: warn(f"Note: {note}"),
            progress=lambda rows: bar(rows, count),
        )
    sizes = ", ".join(f"{size:,} {split}" for split, size in zip(SPLITS, plan.split_sizes, strict=True))
    warn(f"Wrote {count:,} row{'s' * (count != 1)}: {sizes}")
