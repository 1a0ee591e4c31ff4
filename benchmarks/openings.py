"""Analyse random positions of each ply: Marlin and BitBully, each with its 12-ply book."""

import random
import statistics
import time

import click
from bitbully import BitBully, Board
from common import duration, print_row

from marlin import Rules, Solver
from marlin.position import random_position


@click.command(help=__doc__)
@click.option("--count", default=200, help="Positions for each ply.")
@click.option("--plies", default=(1, 16), nargs=2, type=int, help="The first and the last.")
@click.option("--threads", default=1, help="For Marlin. BitBully has one.")
def main(count: int, plies: tuple[int, int], threads: int) -> None:
    rng, solver, peer = random.Random(0), Solver(threads=threads), BitBully(opening_book="12-ply-dist")
    solver.load()
    totals = [0.0, 0.0]
    print_row(
        ["Ply", "Median", "99th percentile", "Worst", "BitBully's median", "99th percentile", "Worst"], True
    )
    for ply in range(plies[0], plies[1] + 1):
        times: tuple[list[float], list[float]] = [], []
        for position in (random_position(rng, ply, Rules()) for _ in range(count)):
            board = Board([int(move) - 1 for move in position.moves])
            started = time.perf_counter()
            ours = solver.analyze(position).scores
            between = time.perf_counter()
            theirs = peer.score_all_moves(board)
            times[1].append(time.perf_counter() - between)
            times[0].append(between - started)
            if ours != tuple(map(theirs.get, range(7))):
                # A published book may have errors, so the referee is the peer's own search, without it.
                if ours != tuple(map(BitBully(opening_book=None).score_all_moves(board).get, range(7))):
                    raise SystemExit(f"BitBully, with and without its book, disagrees on {position.moves}")
                click.echo(f"BitBully's book differs from its search on {position.moves}", err=True)
        figures = [
            (statistics.median(t), statistics.quantiles(t, n=100, method="inclusive")[98], max(t))
            for t in times
        ]
        print_row([ply, *(duration(figure) for three in figures for figure in three)])
        totals = [total + sum(own) for total, own in zip(totals, times, strict=True)]
    print(f"\nMarlin {duration(totals[0])}, BitBully {duration(totals[1])}, {totals[1] / totals[0]:.1f}x")


if __name__ == "__main__":
    main()
