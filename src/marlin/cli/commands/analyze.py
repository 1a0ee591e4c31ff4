"""``marlin analyze``."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

import click

from marlin.cli.jobs import checkpoint_option, require_checkpoint, scheduler_option
from marlin.cli.options import SECONDS, position_argument, solver_options
from marlin.cli.progress import SearchProgress
from marlin.errors import SearchStopped
from marlin.game.cells import column_names
from marlin.game.score import Bounds
from marlin.position import Position, require_unfinished
from marlin.protocol.replies import span
from marlin.review.advice import Advice, advise
from marlin.review.report import best_columns, rounded
from marlin.review.results import result_of
from marlin.review.searches import Searches
from marlin.solver import Solver
from marlin.solver.narrowing import best_of
from marlin.solver.settings import Settings
from marlin.system.clock import Clock

_SECONDS_FOR_A_REASON = 3
"""With a checkpoint. The searches for a reason are not kept, and on a large board might never end."""


class Findings(NamedTuple):
    """What was proven of a position in the time given, and estimated where that was too short."""

    position: Position
    columns: tuple[Bounds | None, ...]
    guesses: tuple[float | None, ...]
    line: tuple[int, ...] | None
    nodes: int
    advice: Advice | None

    @property
    def proven(self) -> bool:
        """Whether every column has its exact score."""
        return all(bounds.exact for bounds in self.columns if bounds)


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--time-limit", type=SECONDS, help="Stop after so long, and show bounds and estimates.")
@checkpoint_option
@scheduler_option
@position_argument()
@solver_options
def command(
    position: Position,
    as_json: bool,
    time_limit: float | None,
    checkpoint: str | None,
    scheduler: str | None,
    settings: Settings,
) -> None:
    """Prove the result of every move, and show the best line and why it is best.

    POS is a move list such as 4433, a grid, an array or a link. It may also be a file that holds
    one, or come on stdin. The empty board is "".
    """
    if position.is_over and not as_json:
        _show_board(position)
    require_unfinished(position)
    require_checkpoint(checkpoint, scheduler)
    if checkpoint is None:
        findings = _analyze(position, settings.solver(), time_limit)
    else:
        findings = _analyze_at_length(position, settings, checkpoint, scheduler, time_limit)
    if as_json:
        print(json.dumps(_to_dict(findings)))
    else:
        _show_board(position)
        _show_findings(findings)


def _analyze(position: Position, solver: Solver, time_limit: float | None) -> Findings:
    if time_limit and not all(b.exact for b in solver.move_bounds(position, time_limit=0) if b):
        solver.load(*position.rules, estimates=False)  # a first compile must not use up the time
    clock = Clock(time_limit)
    with SearchProgress("Analysing") as progress:
        if time_limit is None:
            columns = solver.move_bounds(position, progress=progress)
            guesses: tuple[float | None, ...] = (None,) * position.width
        else:
            estimate = solver.estimate(position, time_limit, progress=progress)
            columns, guesses = estimate.bounds, estimate.guesses
    try:
        with SearchProgress("Finding the best line") as progress:
            line = solver.best_line(position, time_limit=clock.time_limit, progress=progress)
    except SearchStopped:
        line = None
    nodes = solver.nodes
    with SearchProgress("Finding the reason") as progress:
        advice = advise(position, columns, Searches(solver, clock.time_limit, progress))
    return Findings(position, columns, guesses, line, nodes, advice)


def _analyze_at_length(
    position: Position, settings: Settings, folder: str, scheduler: str | None, time_limit: float | None
) -> Findings:
    from marlin.cli.long_solves import SolveProgress, opened

    line, clock = None, Clock(time_limit)
    with (
        SolveProgress(position) as bar,
        opened(position, settings, folder, scheduler, time_limit, bar) as kept,
    ):
        columns = kept.move_bounds(position)
        with suppress(SearchStopped):
            line = kept.best_line(position)
    clock.end_within(_SECONDS_FOR_A_REASON)
    advice = advise(position, columns, Searches(settings._replace(table_mb=None).solver(), clock.time_limit))
    return Findings(position, columns, (None,) * position.width, line, kept.checkpoint.nodes, advice)


def _to_dict(findings: Findings) -> dict[str, Any]:
    position, estimates = findings.position, rounded(findings.guesses)
    result = result_of(position, best_of(findings.columns))
    return {
        "moves": position.moves,
        **position.rules.as_dict(),
        "player": position.player,
        "proven": findings.proven,
        "score": result.lower if result.proven else None,
        "outcome": result.outcome,
        "scores": [known and known.lower for known in findings.columns] if findings.proven else None,
        "bounds": [known and list(known) for known in findings.columns],
        **({"estimates": estimates} if any(estimates) else {}),
        "best_moves": [column + 1 for column in best_columns(findings.columns)],
        "best_line": findings.line and [column + 1 for column in findings.line],
        "why": findings.advice and findings.advice.to_dict(),
        "nodes": findings.nodes,
    }


def _show_board(position: Position) -> None:
    from marlin.cli.display import board_text, console, status_text

    rules = f" ({position.rules})" if position.rules.is_variant else ""
    console().print(board_text(position), status_text(position) + rules, sep="\n\n")


def _show_findings(findings: Findings) -> None:
    from rich.text import Text

    from marlin.cli.display import DISC_STYLES, console, move_text
    from marlin.cli.review_text import advice_text

    position, names = findings.position, column_names(findings.position.width)
    lines = [Text(), Text(f"Column  {'Score':>7}  Result", "bold")]
    for column, bounds in enumerate(findings.columns):
        if bounds is None:
            lines.append(Text(f"{names[column]:>6}  {'':>7}  full", "dim"))
            continue
        result = move_text(bounds, findings.guesses[column], position)
        line = Text.assemble(f"{names[column]:>6}  {span(*bounds):>7}  ", result)
        if column in best_columns(findings.columns):
            line.append("  (best)", "bold")
        lines.append(line)
    lines.append(Text())
    if findings.line is None:
        lines.append(Text("Best line: not proven in the time given"))
    else:
        moves = [
            (f" {names[column]}", DISC_STYLES[1 + ply % 2])
            for ply, column in enumerate(findings.line, position.ply)
        ]
        lines.append(Text.assemble("Best line:", *moves))
    if findings.advice:
        lines += [Text(), advice_text(findings.advice)]
    console().print(*lines, sep="\n")
