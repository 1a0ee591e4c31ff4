"""Run `marlin orderings` over a set of positions, and compare each order's nodes with centre-first's."""

from collections import defaultdict
from statistics import geometric_mean

import click
from common import print_row, suite

from marlin.frontier.experiments.orderings import FULL_ENGINE, run_trials


@click.command(help=__doc__)
@click.argument("spec", default="random:22-26:200:1")
def main(spec: str) -> None:
    nodes = defaultdict(list)
    for seed, position in enumerate(suite(spec).positions):  # a new random order for each position
        trials = list(run_trials(position, 10**12, seed, table_mb=4))
        if len({trial.score for trial in trials}) != 1:
            raise SystemExit(f"The orderings disagree about {position.moves}")
        for trial in trials:
            nodes[trial.name, trial.table].append(max(trial.nodes, 1))  # the engine may need no search
    print_row(["Ordering", "Table", "Nodes in all", "Against centre first", "Typical position"], header=True)
    for (name, table), counts in sorted(
        nodes.items(), key=lambda item: (item[0][1], item[0][0] == FULL_ENGINE)
    ):
        base = nodes["centre first", table]
        typical = geometric_mean(counts) / geometric_mean(base)
        print_row(
            [
                name,
                "yes" if table else "no",
                f"{sum(counts):,}",
                f"{sum(counts) / sum(base):.3g}x",
                f"{typical:.3g}x",
            ]
        )


if __name__ == "__main__":
    main()
