"""``marlin label``: the exact score of every move, for each row of a data file."""

import gc
from pathlib import Path

import click

from marlin.cli.failures import FAILED, warn
from marlin.cli.jobs import JobProgress, scheduler_option
from marlin.cli.options import SECONDS, reading_options, solver_options
from marlin.notation.options import Options
from marlin.solver.settings import Settings

_BAR_STEPS = 1_000_000


@click.command()
@click.argument("source", metavar="IN")
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="OUT",
    help="The file to write: .jsonl, .csv, .tsv (each also with .gz), .parquet or .npz; - for stdout.",
)
@click.option("--weak", "-w", is_flag=True, help="Prove only the outcomes: every score is 1, 0 or -1.")
@click.option("--each-move", is_flag=True, help="Each row is a game: write a row for each of its moves.")
@reading_options
@solver_options
@click.option("--time-limit", type=SECONDS, help="Give a row an error if it is not solved in this time.")
@scheduler_option
@click.option("--keep-dialect", is_flag=True, help="Save a table with the delimiter and encoding of IN.")
@click.option("--force", is_flag=True, help="Replace OUT, or another job's unfinished work for it.")
def command(
    source: str,
    output: str,
    weak: bool,
    each_move: bool,
    reading: Options,
    settings: Settings,
    time_limit: float | None,
    scheduler: str | None,
    keep_dialect: bool,
    force: bool,
) -> int:
    """Add exact scores to each row of a data file.

    IN is text with positions, CSV, TSV, JSON Lines, a JSON array, .xlsx, ARFF, NumPy .npy or .npz,
    or Parquet, gzipped or not; - is stdin. OUT has the same rows and fields, with score, scores,
    best_moves, outcome and error added. A bad row gets its error, and the status at the end is non-zero.

    If the job is interrupted or killed, run the same command again to resume it.
    """
    from marlin.datasets.labelling.run import label_file

    gc.set_threshold(50_000)  # a batch is thousands of small lists, none of them in a cycle
    with JobProgress("Labelling") as bar:
        tally = label_file(
            Path(source),
            Path(output),
            reading,
            settings,
            scheduler=scheduler,
            time_limit=time_limit,
            force=force,
            keep_dialect=keep_dialect,
            each_move=each_move,
            weak=weak,
            reading=lambda rows, part: bar(0, _BAR_STEPS, f"{rows:,} rows read ({part:.0%})"),
            notify=lambda note: warn(f"Note: {note}"),
            progress=lambda rows, part: bar(int(part * _BAR_STEPS), _BAR_STEPS, f"{rows:,} rows"),
        )

    for number, error in tally.faults:
        warn(f"Error: {tally.unit} {number}: {error}")
    resumed = f" ({tally.resumed:,} from an earlier run)" if tally.resumed else ""
    warn(f"Wrote {_count(tally.rows, 'row')}{resumed}, {_count(tally.errors, 'error')}")
    return FAILED if tally.errors else 0


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
