"""The ladder of the opponent's levels."""

from math import log10

import click

from benchmarks.sets import rules_option
from benchmarks.timing import print_row
from marlin import Rules
from marlin.matches import play_match
from marlin.player import LEVELS


@click.command()
@click.argument("numbers", nargs=-1, type=click.IntRange(2, len(LEVELS)), metavar="[LEVEL]...")
@click.option("--games", default=200, show_default=True)
@click.option("--opening-plies", default=0, show_default=True)
@click.option("--move-time", type=float)
@rules_option
def levels(
    numbers: tuple[int, ...], games: int, opening_plies: int, move_time: float | None, rules: Rules
) -> None:
    """Play each level against the one below. Elo is chained from the lowest."""
    print_row(["Level", "Won", "Drawn", "Lost", "Points (95%)", "Elo"], header=True)
    elo = 0.0
    for level in numbers or range(2, len(LEVELS) + 1):
        match = play_match(
            *(f"level:{level}", f"level:{level - 1}", games),
            **rules._asdict(),
            seed=1,
            opening_plies=opening_plies,
            move_time=move_time,
            time_limit=0,
        )
        # Half a game each way keeps a clean sweep finite.
        elo += 400 * log10((match.share * games + 0.5) / ((1 - match.share) * games + 0.5))
        points = "{:.0%} ({:.0%} to {:.0%})".format(match.share, *match.share_interval)
        print_row([f"{level} {LEVELS[level - 1]}", match.wins, match.draws, match.losses, points, round(elo)])
