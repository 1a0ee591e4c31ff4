"""``marlin bench``."""

import click

from marlin.cli.options import solver_options
from marlin.frontier.experiments.bench import run_suite
from marlin.solver.settings import Settings


@click.command()
@solver_options
def command(settings: Settings) -> None:
    """Time a fixed suite, and print its node-count signature.

    It uses no book, and one thread unless --threads says otherwise. The signature needs one
    thread, and depends on the rules and the table size.
    """
    solver = settings._replace(threads=settings.threads or 1, book=False).solver()
    nodes, seconds = 0, 0.0
    for ply, positions, searched, taken in run_suite(solver, settings.geometry):
        click.echo(f"Ply {ply:3}: {positions} positions {searched:12,} nodes {taken:8.3f} s")
        nodes, seconds = nodes + searched, seconds + taken
    click.echo(f"\nTime: {seconds:.3f} s\nNodes: {nodes:,}\nNodes per second: {nodes / seconds:,.0f}")
    click.echo(f"Signature: {nodes if solver.threads == 1 else 'none, with more than one thread'}")
