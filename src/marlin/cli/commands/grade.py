"""``marlin grade``."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from marlin.cli.agents import (
    AGENT_HELP,
    answer_pattern_option,
    move_time_option,
    note_timeout,
    running_agents,
    warn_of_kaggle,
)
from marlin.cli.jobs import JobProgress
from marlin.cli.options import SECONDS, reading_options, solver_options
from marlin.cli.reading import read_runs
from marlin.solver.settings import Settings

if TYPE_CHECKING:
    from marlin.grading import Answer, Given
    from marlin.notation.options import Options

_MODEL_HELP = "  model:FILE.py:NAME      a function of a batch of boards, with a policy, a value or both\n"


@click.command(epilog=AGENT_HELP + _MODEL_HELP)
@click.argument("agent")
@click.argument("other", required=False)
@click.option("--positions", metavar="FILE", help="Grade on these: any file that `marlin label` reads.")
@click.option(
    "--split", metavar="NAME", help="The file's rows to use, or all.  [default: test, if it has any]"
)
@click.option("--relabel", is_flag=True, help="Solve the file's rows again, though it has their labels.")
@click.option("--count", "-n", default=300, show_default=True, metavar="N", help="Positions to generate.")
@click.option("--seed", default=0, show_default=True, metavar="N", help="Seed of the generated suite.")
@click.option("--min-ply", type=int, metavar="N", help="Generate no position with fewer discs.")
@click.option(
    "--worst",
    type=click.IntRange(min=0),
    default=10,
    show_default=True,
    metavar="N",
    help="Mistakes to list.",
)
@click.option("--time-limit", type=SECONDS, help="Leave out a position that takes longer to analyse.")
@move_time_option
@answer_pattern_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@reading_options
@solver_options
def command(
    agent: str,
    other: str | None,
    positions: str | None,
    split: str | None,
    relabel: bool,
    count: int,
    seed: int,
    min_ply: int | None,
    worst: int,
    time_limit: float | None,
    move_time: float | None,
    answer_pattern: str | None,
    as_json: bool,
    reading: Options,
    settings: Settings,
) -> None:
    """Grade an agent's moves against perfect play, or say which of two is better."""
    from marlin.cli.grades import show_comparison, show_report
    from marlin.grading import Comparison, compare, generate_suite, grade
    from marlin.grading.files import positions_of

    solver = settings.solver()
    suite: Given
    if positions is None:
        if split is not None or relabel:
            raise click.UsageError("--split and --relabel are about the file that --positions names.")
        suite = generate_suite(count, seed=seed, min_ply=min_ply, **settings.geometry.rules._asdict())
    else:
        source = click.get_current_context().get_parameter_source
        if any(source(name) is not ParameterSource.DEFAULT for name in ("count", "seed", "min_ply")):
            raise click.UsageError("--count, --seed and --min-ply shape the suite that --positions replaces.")
        runs = read_runs(positions, reading, solver)
        suite = positions_of("Standard input" if positions == "-" else positions, runs, split, relabel)
    timeouts: list[Answer] = []

    def on_answer(answer: Answer) -> None:
        if answer.fault == "timeout" and not timeouts:
            timeouts.append(answer)
            note_timeout(agent if other is None else "an agent", answer.detail)

    with JobProgress("Grading") as progress, running_agents():
        terms: dict[str, Any] = {
            "solver": solver,
            "time_limit": time_limit,
            "progress": progress,
            "move_time": move_time,
        }
        terms |= {
            "on_answer": on_answer,
            "zero_based": bool(reading.zero_based),
            "answer_pattern": answer_pattern,
        }
        found = grade(agent, suite, **terms) if other is None else compare(agent, other, suite, **terms)
    if as_json:
        print(json.dumps(found.to_dict(worst)))
    elif isinstance(found, Comparison):
        show_comparison(found, agent, str(other))
        for name, report in ((agent, found.a), (str(other), found.b)):
            warn_of_kaggle(name, report.kaggle_warnings)
    else:
        show_report(found, worst)
        warn_of_kaggle(agent, found.kaggle_warnings)
