"""Measure Marlin. Rivals run in turn, a figure is a median, and a wrong answer stops the run.

A SET is FILE (lines of "moves score"), FILE:FIRST_N, empty, games:PLY-PLY:FILE (the start of each game in a
file), or random:PLY-PLY:COUNT:SEED. With strong in place of random, a tree search plays the moves.
Sets joined by + are timed as one.
"""

import click

from benchmarks import boards, commands, crews, levels, peers, search

main = click.Group(
    help=__doc__,
    commands=[
        peers.compare,
        peers.book,
        search.techniques,
        search.threads,
        commands.command,
        commands.deadlines,
        boards.boards,
        levels.levels,
        crews.crews,
    ],
)

if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
