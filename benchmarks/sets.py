"""The sets of positions that benchmarks take."""

from pathlib import Path
from random import Random
from typing import NamedTuple

import click

from marlin import Position, Rules
from marlin.game.geometry import parse_rules
from marlin.position import random_position
from marlin.solver.monte_carlo import TreeSearch

rules_option = click.option(
    "--rules",
    default="7x6",
    type=lambda text: parse_rules(text).rules,
    metavar="RULES",
    help='Such as 9x7 or "7x6 connect-5 cylinder".',
)


class PositionSet(NamedTuple):
    name: str
    positions: list[Position]
    scores: list[int] | None = None
    """The published scores, where there are any."""


def position_set(spec: str, rules: Rules) -> PositionSet:
    """The set that a SET on the command line names."""
    if "+" in spec:
        parts = [position_set(part, rules) for part in spec.split("+")]
        return PositionSet(" and ".join(p.name for p in parts), [x for p in parts for x in p.positions])
    name, *options = spec.split(":")
    if name == "empty":
        return PositionSet("empty board", [Position("", *rules)])
    if name in ("random", "strong"):
        (low, high), count, dice = map(int, options[0].split("-")), int(options[1]), Random(options[2])
        make = random_position if name == "random" else _strong_position
        positions = [make(dice, dice.randint(low, high), rules) for _ in range(count)]
        return PositionSet(f"{count:,} {name}, plies {options[0]}", positions)
    if name == "games":
        low, high = map(int, options[0].split("-"))
        cuts = (
            (game, low + number % (high - low + 1)) for number, (game, *_) in enumerate(_lines(options[1]))
        )
        positions = list(dict.fromkeys(Position(game[:ply], *rules) for game, ply in cuts if ply < len(game)))
        return PositionSet(f"{len(positions):,} from games, plies {options[0]}", positions)
    lines = _lines(name)[: int(options[0]) if options else None]
    return PositionSet(
        Path(name).name + (f", first {len(lines)}" if options else ""),
        [Position(moves, *rules) for moves, _ in lines],
        [int(score) for _, score in lines],
    )


def _strong_position(dice: Random, ply: int, rules: Rules) -> Position:
    """From a game of ``mcts:2000`` against itself, after two random moves. No network has a say in it."""
    search = TreeSearch(2000)
    while True:
        position = random_position(dice, 2, rules)
        while position.ply < ply and not position.is_over:
            position = position.play(search.choose(position, dice.getrandbits(63)))
        if not position.is_over:
            return position


def _lines(path: str) -> list[list[str]]:
    return [line.split() for line in Path(path).read_text().splitlines() if line and not line.startswith("#")]
