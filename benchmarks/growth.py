"""Fit the nodes of the empty boards in docs/sizes.md to their size, and extrapolate to larger boards."""

import re
from pathlib import Path

import click
import numpy as np
from common import print_row

from marlin.game.geometry import parse_size

PAGE = Path(__file__).resolve().parents[1] / "docs" / "sizes.md"
ROW = re.compile(r"^\| (\d+x\d+) \| (?:draw|[XO] wins on move \d+) \| ([\d,]+) \|", re.MULTILINE)
MODELS = {
    "cells": lambda board: [1, board.cells],
    "cells and width": lambda board: [1, board.cells, board.width],
    "cells times the log of the width": lambda board: [1, board.cells * np.log(board.width)],
}
HELD_OUT = 5


def predict(model, nodes: dict[str, int], sizes: list[str]) -> np.ndarray:
    """The nodes of these sizes, by least squares on the logarithm."""
    known, asked = (np.array([model(parse_size(size)) for size in each]) for each in (nodes, sizes))
    return np.exp(asked @ np.linalg.lstsq(known, np.log(list(nodes.values())))[0])


@click.command(help=__doc__)
@click.argument("sizes", nargs=-1, required=True)
@click.option("--page", type=Path, default=PAGE)
def main(sizes: tuple[str, ...], page: Path) -> None:
    rows = ROW.findall(page.read_text(encoding="utf-8"))
    nodes = {size: int(count.replace(",", "")) for size, count in reversed(rows)}
    largest = sorted(nodes, key=nodes.__getitem__)[-HELD_OUT:]
    smaller = {size: count for size, count in nodes.items() if size not in largest}
    print_row(
        ["Log of the nodes, linear in", *sizes, f"The {HELD_OUT} largest against a fit without them"], True
    )
    for name, model in MODELS.items():
        misses = [nodes[size] for size in largest] / predict(model, smaller, largest)
        guesses = (f"{guess:.0e}" for guess in predict(model, nodes, list(sizes)))
        print_row([name, *guesses, f"{misses.min():.1f} to {misses.max():.1f} times"])


if __name__ == "__main__":
    main()
