"""``marlin orderings``."""

import click

from marlin.cli.options import position_argument, solver_options
from marlin.frontier.experiments.orderings import run_trials
from marlin.game.cells import column_names
from marlin.position import Position
from marlin.solver.equipment import default_table_mb
from marlin.solver.settings import Settings


@click.command()
@click.option(
    "--node-cap",
    type=click.IntRange(1, 10**15),
    default=20_000_000,
    show_default=True,
    metavar="N",
    help="Give up on a search after so many nodes.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Picks the random order.")
@position_argument()
@solver_options
def command(position: Position, node_cap: int, seed: int, settings: Settings) -> None:
    """Compare move orderings by nodes and time.

    Plain alpha-beta solves POS under five fixed column orders, without and with the transposition
    table, and then the full engine does. So that counts compare, each search has one thread, an
    empty table and no book. Try 274552224131661445.
    """
    names = column_names(position.width)
    table_mb = settings.table_mb or default_table_mb(position.width * position.height)
    row = f"{{:24}}{{:{max(2 * position.width + 1, 9)}}}{{:6}}{{:>6}}{{:>14}}{{:>12}}"
    for number, trial in enumerate(run_trials(position, node_cap, seed, table_mb)):
        if not number:
            click.echo(row.format("Ordering", "Columns", "Table", "Score", "Nodes", "Time"))
        click.echo(
            row.format(
                trial.name,
                " ".join(names[column] for column in trial.order) or "by node",
                "yes" if trial.table else "no",
                "?" if trial.score is None else trial.score,
                f"> {node_cap:,}" if trial.score is None else f"{trial.nodes:,}",
                f"{trial.seconds * 1000:,.1f} ms",
            )
        )
