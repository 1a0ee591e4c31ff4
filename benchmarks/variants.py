"""Solve empty boards under other rules, and have the checker verify the outcomes that it can.

    python benchmarks/variants.py "7x6 cylinder" "6x5 connect-5"

Times are processor time, with one thread.
"""

from time import process_time

import click
from common import duration, print_row

from marlin import MarlinError, Position, SearchStopped, Solver
from marlin.certificate.check import check
from marlin.frontier.proving.run import Proving
from marlin.game.geometry import parse_rules
from marlin.game.score import last_move, outcome


class Allowance:
    """A stop signal that is set once so many seconds of processor time are used."""

    def __init__(self, seconds: float) -> None:
        self.started, self.seconds = process_time(), seconds

    def used(self) -> float:
        return process_time() - self.started

    def is_set(self) -> bool:
        return self.used() > self.seconds


def proof_size(empty: Position, score: int, solver: Solver, allowance: Allowance) -> str:
    """The bytes of a proof that the checker accepts, if one is made in time."""
    try:
        _, data = Proving(empty, solver, progress=lambda *_: allowance.is_set() and solver.stop()).run()
    except MarlinError as error:
        if not allowance.is_set():
            raise SystemExit(f"{empty.rules}: {error}") from None
        return ""
    claim, _ = check(data)
    if (claim.game, claim.moves, claim.outcome) != (str(empty.rules), "", outcome(score)):
        raise SystemExit(f"{empty.rules}: the score is {score}, but the proof says: {claim}")
    return f"{len(data):,}"


@click.command(help=__doc__)
@click.argument("games", nargs=-1, required=True)
@click.option("--solve-seconds", default=600.0, show_default=True)
@click.option("--proof-seconds", default=60.0, show_default=True)
@click.option("--table-mb", default=2048, show_default=True)
def main(games: tuple[str, ...], solve_seconds: float, proof_seconds: float, table_mb: int) -> None:
    print_row(["Rules", "Result", "Nodes", "Time", "Checked proof, bytes"], header=True)
    for geometry in map(parse_rules, games):
        empty, solver = Position("", *geometry.rules), Solver(threads=1, table_mb=table_mb)
        solver.load(*geometry.rules, estimates=False)
        allowance = Allowance(solve_seconds)
        try:
            score = solver.solve(empty, stop=allowance)
        except SearchStopped as stopped:
            bounds = f"not solved: {stopped.lower}..{stopped.upper}"
            print_row([geometry, bounds, f"{solver.nodes:,}", duration(allowance.used()), ""])
            continue
        move = last_move(score, geometry.cells, 0)
        result = f"{'OX'[move % 2]} wins on move {move}" if score else "draw"
        row = [geometry, result, f"{solver.nodes:,}", duration(allowance.used())]
        print_row([*row, proof_size(empty, score, solver, Allowance(proof_seconds)) if proof_seconds else ""])


if __name__ == "__main__":
    main()
