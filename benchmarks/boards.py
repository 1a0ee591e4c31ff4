"""Empty boards: their results, and proofs of their outcomes."""

from time import process_time

import click

from benchmarks.timing import duration, print_row, table_option
from marlin import Position, Solver
from marlin.certificate.check import check
from marlin.frontier.proving.run import Proving
from marlin.game.geometry import parse_rules
from marlin.game.score import last_move, outcome

# John Tromp's and Christophe Steininger's results: the move on which the game is won, or 0 for a draw.
PUBLISHED = {
    **{"4x4": 0, "5x4": 0, "6x4": 24, "7x4": 0, "8x4": 32, "9x4": 36, "10x4": 40, "11x4": 44},
    **{"4x5": 0, "5x5": 0, "6x5": 0, "7x5": 0, "8x5": 39, "9x5": 41, "10x5": 47},
    **{"4x6": 0, "5x6": 0, "6x6": 36, "7x6": 41, "8x6": 48, "9x6": 52},
    **{"4x7": 0, "5x7": 0, "6x7": 41, "7x7": 0, "8x7": 53},
    **{"4x8": 0, "5x8": 0, "6x8": 48, "7x8": 55, "6x9": 53},
}


def proof_cells(empty: Position, score: int, solver: Solver) -> list[str]:
    """The size of a proof of the score's outcome, and the time to make it and to check it."""
    started = process_time()
    _, data = Proving(empty, solver).run()
    proved = process_time()
    claim, _ = check(data)
    if (claim.game, claim.moves, claim.outcome) != (str(empty.rules), "", outcome(score)):
        raise click.ClickException(f"{empty.rules}: the score is {score}, but the proof says: {claim}")
    return [f"{len(data):,}", duration(proved - started), duration(process_time() - proved)]


@click.command()
@click.argument("games", nargs=-1, required=True, metavar="RULES...")
@click.option("--prove", is_flag=True, help="Also prove each outcome, with the book, and check the proof.")
@table_option
def boards(games: tuple[str, ...], prove: bool, table_mb: int) -> None:
    """Solve empty boards, such as 8x5 or "7x6 cylinder", in CPU time on one thread.

    A result that differs from a published one stops the run.
    """
    print_row(["Rules", "Result", "Nodes", "Time", *["Proof, bytes", "To prove", "To check"] * prove], True)
    for geometry in map(parse_rules, games):
        empty, solver = Position("", *geometry.rules), Solver(threads=1, table_mb=table_mb, book=False)
        solver.load(*geometry.rules, estimates=False)
        started = process_time()
        score = solver.solve(empty)
        seconds, move = process_time() - started, last_move(score, geometry.cells, 0) if score else 0
        if move != PUBLISHED.get(str(geometry), move):
            raise click.ClickException(f"{geometry}: move {move} is not the published result")
        result = f"{'OX'[move % 2]} wins on move {move}" if move else "draw"
        proof = proof_cells(empty, score, Solver(threads=1, table_mb=table_mb)) if prove else []
        print_row([geometry, result, f"{solver.nodes:,}", duration(seconds), *proof])
