"""``marlin grade``."""

import json

import click
from click.core import ParameterSource
from rich.table import Table
from rich.text import Text

from marlin.cli.agents import AGENT_HELP, move_time_option, note_timeout, running_agents, warn_of_kaggle
from marlin.cli.display import console
from marlin.cli.jobs import JobProgress
from marlin.cli.options import SECONDS, Notation, Settings, notation_options, solver_options
from marlin.errors import InputError
from marlin.game.geometry import Geometry
from marlin.game.score import describe
from marlin.grading import Answer, Rate, Report, generate_suite, grade
from marlin.position import Position, require_unfinished


@click.command(epilog=AGENT_HELP)
@click.argument("agent")
@click.option("--positions", metavar="FILE", help="Grade on these: any file that `marlin label` reads.")
@click.option("--field", metavar="NAME", help="The field of that file that holds the position.")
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
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@notation_options
@solver_options
def command(
    agent: str,
    positions: str | None,
    field: str | None,
    count: int,
    seed: int,
    min_ply: int | None,
    worst: int,
    time_limit: float | None,
    move_time: float | None,
    as_json: bool,
    notation: Notation,
    settings: Settings,
) -> None:
    """Grade an agent's moves against perfect play."""
    if positions is None:
        suite = generate_suite(count, seed=seed, min_ply=min_ply, **settings.geometry.rules._asdict())
    else:
        source = click.get_current_context().get_parameter_source
        if any(source(name) is not ParameterSource.DEFAULT for name in ("count", "seed", "min_ply")):
            raise click.UsageError("--count, --seed and --min-ply shape the suite that --positions replaces.")
        suite = _read_suite(positions, notation, settings.size, field)
    timeouts: list[Answer] = []

    def on_answer(answer: Answer) -> None:
        if answer.fault == "timeout" and not timeouts:
            timeouts.append(answer)
            note_timeout(agent, answer.detail)

    with JobProgress("Grading") as progress, running_agents():
        report = grade(
            agent,
            suite,
            solver=settings.solver(),
            time_limit=time_limit,
            progress=progress,
            move_time=move_time,
            on_answer=on_answer,
        )
    if as_json:
        print(json.dumps(report.to_dict(worst)))
    else:
        _show(report, worst)
        warn_of_kaggle(agent, report.kaggle_warnings)


def _read_suite(path: str, notation: Notation, size: Geometry | None, field: str | None) -> list[Position]:
    suite = []
    for place, _, reading in notation.read_file(path, size, field):
        try:
            if isinstance(reading, InputError):
                raise reading
            require_unfinished(reading.position)
        except InputError as error:
            raise InputError(f"{'Standard input' if path == '-' else path}: {place}: {error}") from None
        suite.append(reading.position)
    return suite


def _show(report: Report, worst: int) -> None:
    out = console()
    games = dict.fromkeys(answer.analysis.position.rules for answer in report.answers)
    has_variant = any(rules.is_variant for rules in games)
    if has_variant:
        out.print(f"Rules: {', '.join(map(str, games))}\n")
    table = Table("Phase", box=None, pad_edge=False)
    overall = report.overall
    faults = ["illegal", "errors", *(kind for kind in ("timeouts", "unreadable") if getattr(overall, kind))]
    for title in ("Positions", "Best move", "Outcome kept", *map(str.title, faults)):
        table.add_column(title, justify="right", no_wrap=True)
    for name, tally in (report.phases | {"all": overall}).items():
        if tally.positions or name == "all":
            rates = _rate(tally.best_move), _rate(tally.outcome_kept)
            table.add_row(name, str(tally.positions), *rates, *(str(getattr(tally, kind)) for kind in faults))
    out.print(table)
    out.print(
        f"\nOutcome kept is over the {overall.outcome_kept.total} positions where the choice matters."
        "\nIn brackets: 95% confidence intervals."
    )
    if report.unproven:
        out.print(f"Left out, as not proven in time: {report.unproven} positions.")
    for title, answers in (("Worst mistakes", report.mistakes), ("Faults", report.faults)):
        if answers and worst:
            out.print(Text(f"\n{title} ({min(worst, len(answers))} of {len(answers)})", "bold"))
            for answer in answers[:worst]:
                position = answer.analysis.position
                where = f" on {position.rules}" * (has_variant and len(games) > 1)
                out.print(f"  {position.moves or '(empty board)'}{where}\n    {_explain(answer)}")


def _rate(rate: Rate) -> str:
    if rate.value is None:
        return "-"
    low, high = rate.interval
    return f"{rate.value:.1%} ({100 * low:.0f}-{100 * high:.0f})"


def _explain(answer: Answer) -> str:
    if answer.column is None or answer.score is None:
        return f"The agent {answer.detail}"
    position = answer.analysis.position
    cells = position.width * position.height
    best = " or ".join(str(column + 1) for column in answer.analysis.best_moves)
    result, best_result = (describe(s, cells, position.ply) for s in (answer.score, answer.analysis.score))
    return (
        f"{'XO'[position.player - 1]} played {answer.column + 1}: {result}. Best was {best}: {best_result}."
    )
